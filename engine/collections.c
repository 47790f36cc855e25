#include "engine/collections.h"

#include <glib.h>

#include "engine/collection.h"
#include "engine/queue.h"
#include "storage/tasks.h"

json_t *collection_get(const Call *call) {
    Collection collection;
    Selection shapes;
    Db *db = store_read(call->engine->store);
    collection_load(db, call->collection, call->arena, &collection);
    TaskQuery own = {.status = "queued", .name = call->collection, .key = call->key, .limit = UINT32_MAX};
    uint32_t pending =
        call->scope ? tasks_list(db, &own, call->arena).count : tasks_queued(db, collection.id);
    /* After the tasks, so that a shape that arrives meanwhile is counted twice, and not left out. */
    if (!store_done(db, call->error) ||
        !selection_new(call->engine->indexes, collection.id, call->arena, &shapes, call->error) ||
        !selection_filter(&shapes, call->scope, call->error))
        return NULL;
    Origin origin = ORIGIN_BUILT_IN;
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        origin = MAX(origin, collection.current[id].origin);
    return json_kept(json_pack("{ss sI sI ss so}", "name", collection.name, "shapes",
                               (json_int_t)selection_count(&shapes), "pending", (json_int_t)pending,
                               "vocabulary", ORIGIN_NAMES[origin], "settings",
                               settings_show(&collection.settings)),
                     call->arena);
}

json_t *collection_list(const Call *call) {
    uint32_t count;
    Db *db = store_read(call->engine->store);
    const CollectionRecord *records = collections_list(db, call->arena, &count);
    if (!store_done(db, call->error))
        return NULL;
    json_t *list = json_kept(json_array(), call->arena);
    for (uint32_t i = 0; i < count; i++) {
        Call one = *call;
        one.collection = records[i].name;
        json_t *collection = collection_get(&one);
        if (!collection && call->error->code != ERROR_NO_COLLECTION)
            return NULL;
        json_array_append(list, collection);
    }
    return list;
}

json_t *collection_delete(const Call *call) {
    Error deleted = {ERROR_CANCELED, "the collection was deleted"};
    Collection collection;
    Db *db = store_write(call->engine->store);
    collection_load(db, call->collection, call->arena, &collection);
    tasks_end_all(db, collection.id, "canceled",
                  json_printed(json_kept(json_error(&deleted), call->arena), call->arena));
    collections_drop(db, collection.id);
    if (!store_commit(db, call->error))
        return NULL;
    queue_abandon(call->engine->queue, collection.id);
    return json_kept(json_pack("{ss sb}", "name", call->collection, "deleted", true), call->arena);
}
