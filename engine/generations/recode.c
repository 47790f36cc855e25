/* The task that makes every code again from the current signatures, after a swap has changed what they hold.
 */
#include <glib.h>

#include "engine/collection.h"
#include "engine/queue.h"
#include "engine/search/index.h"

enum { RECODED_AT_ONCE = 200 };

static json_t *run_recode(Run *run) {
    const Call *call = &run->call;
    Collection collection;
    Selection all;
    if (!collection_open(call, &collection) ||
        !selection_new(call->engine->indexes, collection.id, NULL, call->arena, &all, call->error))
        return NULL;
    RowList rows = selection_rows(&all, 0, UINT32_MAX, call->arena);
    for (uint32_t first = 0; first < rows.count; first += RECODED_AT_ONCE) {
        SCOPED_ARENA(arena);
        Db *db = run_write(run);
        for (uint32_t i = first; i < MIN(first + RECODED_AT_ONCE, rows.count); i++) {
            Shape shape;
            Signatures signatures = signatures_load(db, collection.current, CODE_METHODS, rows.at[i], &arena);
            if (shapes_at(db, rows.at[i], &arena, &shape))
                index_enter(db, collection.id, shape.row, &signatures, &shape.measures);
        }
        if (!store_commit(db, call->error))
            return NULL;
        run->progress = (float)first / rows.count;
    }
    return json_kept(json_object(), call->arena);
}

const TaskKind RECODE_TASK = {"index", .run = run_recode};
