#include "engine/collections.h"

#include "api/access.h"
#include "api/handlers.h"
#include "engine/generations/generations.h"

bool get_collections(Request *request) {
    const json_t *all = collection_list(&request->call);
    json_t *reached = json_kept(json_array(), &request->arena);
    for (size_t i = 0; i < json_array_size(all); i++)
        if (access_reaches(request, json_text_at(json_array_get(all, i), "name")))
            json_array_append(reached, json_array_get(all, i));
    return all && reply_json(request, MHD_HTTP_OK,
                             json_kept(json_pack("{sO}", "collections", reached), &request->arena));
}

bool get_collection(Request *request) {
    return reply_json(request, MHD_HTTP_OK, collection_get(&request->call));
}

/* The body is the settings, or a collection as GET gives it. */
static json_t *settings_in(Request *request) {
    static const char *const SHOWN_ONLY[] = {"name", "shapes", "pending", "vocabulary"};
    json_t *settings = json_object_get(request->json, "settings");
    if (!settings)
        return request->json;
    for (size_t i = 0; i < COUNT_OF(SHOWN_ONLY); i++)
        json_object_del(request->json, SHOWN_ONLY[i]);
    if (json_is_object(settings) && json_object_size(request->json) == 1)
        return settings;
    return REFUSE(&request->call, ERROR_INVALID_SETTING,
                  "the body takes all its settings in one object: {\"settings\": {…}}");
}

static unsigned created(const json_t *collection) {
    (void)collection;
    return MHD_HTTP_CREATED;
}

bool put_collection(Request *request) {
    json_t *settings = settings_in(request);
    double wait;
    if (!settings || !parameter_wait(request, &wait))
        return false;
    bool there = collection_get(&request->call);
    return reply_task(request, collection_configure(&request->call, settings), wait, there ? NULL : created);
}

bool delete_collection(Request *request) {
    return parameter_wait(request, &(double){0}) &&
           reply_json(request, MHD_HTTP_OK, collection_delete(&request->call));
}

bool post_train(Request *request) {
    double wait;
    return parameter_wait(request, &wait) &&
           reply_task(request, collection_train(&request->call), wait, NULL);
}
