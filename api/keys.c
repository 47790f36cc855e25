#include "api/handlers.h"

bool get_keys(Request *request) {
    json_t *keys = key_list(&request->call);
    return keys &&
           reply_json(request, MHD_HTTP_OK, json_kept(json_pack("{sO}", "keys", keys), &request->arena));
}

bool post_keys(Request *request) {
    return reply_json(request, MHD_HTTP_CREATED, key_create(&request->call, request->json));
}

bool delete_key(Request *request) {
    return reply_json(request, MHD_HTTP_OK, key_revoke(&request->call, request->id));
}

/* What the caller may do, and for a writer how much will fit: so that clients can say so beforehand. */
bool get_access(Request *request) {
    const Key *key = &request->key;
    json_t *access = json_pack("{ss sb sO? sb}", "role", role_name(key->role), "geometry", key->geometry,
                               "collections", key->collections, "filtered", key->scope != NULL);
    if (key->role >= ROLE_WRITE)
        json_object_update_new(
            access, json_pack("{sI sI sI}", "disk_room", (json_int_t)spool_room(request->api->engine->store),
                              "max_body", (json_int_t)request->api->options.most_body, "workers",
                              (json_int_t)request->api->engine->options.workers));
    return reply_json(request, MHD_HTTP_OK, json_kept(access, &request->arena));
}
