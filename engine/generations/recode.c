/* The task that makes every code again from the current signatures, after a swap has changed what they hold.
 */
#include "engine/collection.h"
#include "engine/queue.h"

static void recode(void *context, Db *db, int64_t row, Arena *arena) {
    const Collection *collection = context;
    Signatures signatures = signatures_load(db, collection->current, CODE_METHODS, row, arena);
    if (shapes_exist(db, row))
        index_enter(db, collection->id, row, &signatures);
}

static json_t *run_recode(Run *run) {
    const Call *call = &run->call;
    Collection collection;
    Selection all;
    bool done = collection_select(call, NULL, &collection, &all) &&
                run_change_each(run, selection_rows(&all, 0, UINT32_MAX, call->arena), recode, &collection);
    return done ? json_kept(json_object(), call->arena) : NULL;
}

const TaskKind RECODE_TASK = {"index", .run = run_recode};
