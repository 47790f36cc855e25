#include "engine/writes/edits.h"

#include <glib.h>

#include "engine/collection.h"
#include "engine/queue.h"
#include "engine/shapes.h"
#include "storage/tasks.h"

enum { MOST_METADATA_DEPTH = 16, MOST_SPELT_OUT = 256 << 10, BYTES_A_VALUE = 16 };

/* Filters store each value with its whole path, so this adds those up. Too deep a value counts as too many
 * bytes. */
static size_t spelt_out(json_t *value, size_t depth, size_t path) {
    size_t bytes = depth > MOST_METADATA_DEPTH ? MOST_SPELT_OUT + 1 : path + BYTES_A_VALUE;
    for (size_t i = 0; bytes <= MOST_SPELT_OUT && i < json_array_size(value); i++)
        bytes += spelt_out(json_array_get(value, i), depth + 1, path);
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member)
        bytes += bytes <= MOST_SPELT_OUT ? spelt_out(member, depth + 1, path + strlen(name) + 1) : 0;
    return bytes;
}

bool metadata_check(json_t *metadata, Error *error) {
    if (!json_is_object(metadata))
        return FAIL(error, ERROR_INVALID_PARAMETER,
                    "metadata must be a JSON object, such as {\"owner\": \"ada\"}");
    SCOPED_ARENA(arena);
    if (strlen(json_printed(metadata, &arena)) > MOST_METADATA_BYTES)
        return FAIL(error, ERROR_INVALID_PARAMETER, "metadata may take %d bytes at most",
                    MOST_METADATA_BYTES);
    return spelt_out(metadata, 0, 0) <= MOST_SPELT_OUT ||
           FAIL(error, ERROR_INVALID_PARAMETER,
                "metadata may nest %d deep, and have some thousands of values, at most", MOST_METADATA_DEPTH);
}

void refuse_outside_scope(Db *db, const Call *call, int64_t row) {
    if (!filter_passes(db, call->scope, row))
        store_refuse(db, ERROR_FORBIDDEN, "this key may only write shapes that pass its filter: %s",
                     call->scope->text);
}

static bool load(Db *db, const Call *call, json_t *input, Shape *shape) {
    Collection collection;
    return collection_load(db, call->collection, call->arena, &collection) &&
           shape_load(db, call, collection.id, json_text_at(input, "id"), shape);
}

static void patch_metadata(Db *db, Shape *shape, json_t *patch, Arena *arena) {
    json_t *metadata =
        json_is_null(patch) ? json_object() : json_patched(json_parsed(shape->metadata, arena), patch);
    Error error;
    if (!metadata_check(json_kept(metadata, arena), &error))
        store_refuse(db, error.code, "%s", error.message);
    shape->metadata = json_printed(metadata, arena);
}

static json_t *apply_patch(Db *db, const Call *call, json_t *input) {
    Shape shape;
    if (!load(db, call, input, &shape))
        return NULL;
    json_t *changes = json_object_get(input, "changes"), *metadata = json_object_get(changes, "metadata");
    if (json_text_at(changes, "name"))
        shape.name = json_text_at(changes, "name");
    if (json_object_get(changes, "source"))
        shape.source = json_text_at(changes, "source");
    if (metadata) {
        patch_metadata(db, &shape, metadata, call->arena);
        /* Parts follow, or a key's filter could still see those of a shape that it has lost. */
        RowList parts = shapes_parts(db, &shape, call->arena);
        Shape part;
        for (uint32_t i = 0; i < parts.count && shapes_at(db, parts.at[i], call->arena, &part); i++) {
            patch_metadata(db, &part, metadata, call->arena);
            shapes_relabel(db, &part);
        }
    }
    shapes_relabel(db, &shape);
    refuse_outside_scope(db, call, shape.row);
    return json_kept(shape_show(&shape), call->arena);
}

const TaskKind PATCH_TASK = {"patch", .apply = apply_patch};

int64_t shape_patch(const Call *call, const char *id, json_t *changes) {
    return task_submit(call,
                       (Order){&PATCH_TASK, id, .input = json_pack("{ss sO}", "id", id, "changes", changes)});
}

static json_t *apply_delete(Db *db, const Call *call, json_t *input) {
    Shape shape;
    if (!load(db, call, input, &shape))
        return NULL;
    shapes_remove(db, &shape);
    return json_kept(json_pack("{ss sb}", "id", shape.id, "deleted", true), call->arena);
}

const TaskKind DELETE_TASK = {"delete", .apply = apply_delete};

int64_t shape_delete(const Call *call, const char *id) {
    return task_submit(call, (Order){&DELETE_TASK, id, .input = json_pack("{ss}", "id", id)});
}

typedef struct {
    const Filter *filter, *scope;
    json_int_t deleted;
} Pruning;

/* Tests the shape again, since it may have changed meanwhile. */
static void prune(void *context, Db *db, int64_t row, Arena *arena) {
    Pruning *pruning = context;
    Shape shape;
    if (filter_passes(db, pruning->filter, row) && filter_passes(db, pruning->scope, row) &&
        shapes_at(db, row, arena, &shape))
        pruning->deleted += shapes_remove(db, &shape);
}

static json_t *run_prune(Run *run) {
    const Call *call = &run->call;
    Pruning pruning = {filter_parse(json_text_at(run->input, "filter"), call->arena, call->error),
                       call->scope, 0};
    Collection collection;
    Selection selection;
    bool done = pruning.filter && collection_select(call, pruning.filter, &collection, &selection) &&
                run_change_each(run, selection_rows(&selection, 0, UINT32_MAX, call->arena), prune, &pruning);
    return done ? json_kept(json_pack("{sI}", "deleted", pruning.deleted), call->arena) : NULL;
}

const TaskKind PRUNE_TASK = {"delete-by-filter", .run = run_prune};

int64_t shapes_prune(const Call *call, const Filter *filter) {
    return task_submit(call, (Order){&PRUNE_TASK, LANE_OF_ALL,
                                     .input = json_pack("{so}", "filter", json_text(filter->text))});
}
