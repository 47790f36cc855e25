#include "api/handlers.h"
#include "engine/keys.h"

bool get_livez(Request *request) {
    return reply_json(
        request, MHD_HTTP_OK,
        json_kept(json_pack("{ss ss}", "status", "ok", "version", SHAPESEEK_VERSION), &request->arena));
}

/* A full disk or queue leaves the server ready, since searches go on. */
bool get_readyz(Request *request) {
    if (request->api->draining)
        return FAIL(&request->error, ERROR_SHUTTING_DOWN, "the server is shutting down");
    return keys_in_use(&request->call, &(bool){0}) /* the database answers */ && get_livez(request);
}
