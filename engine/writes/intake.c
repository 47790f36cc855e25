#include "engine/writes/intake.h"

#include <glib.h>

#include "engine/collection.h"
#include "engine/shapes.h"
#include "engine/threads.h"
#include "engine/writes/edits.h"
#include "storage/files.h"
#include "storage/signatures.h"

enum { PARENT_IN_PART_ID = 180, HASH_IN_PART_ID = 12 };

/* A piece that is ready to be written. */
typedef struct {
    const Piece *piece;
    Spool *mesh;
    Signing signings[2 * METHOD_COUNT];
} Prepared;

typedef struct {
    const Call *call;
    const Intake *file;
    Collection collection;
    Digest digest;
    /* Also by the generation that is being built, so that its builder need not chase new shapes. */
    Signing wanted[2 * METHOD_COUNT];
    uint32_t wanted_count;
    Prepared *prepared;
} Arrival;

static bool look_at_collection(Arrival *arrival) {
    const Call *call = arrival->call;
    Collection *collection = &arrival->collection;
    Db *db = store_read(call->engine->store);
    collection_load(db, call->collection, call->arena, collection);
    arrival->wanted_count = 0;
    for (MethodId id = 0; id < METHOD_COUNT; id++) {
        if (collection->current[id].id)
            arrival->wanted[arrival->wanted_count++] =
                codebook_signing(db, &collection->current[id], call->arena);
        if (collection->next[id].id)
            arrival->wanted[arrival->wanted_count++] =
                codebook_signing(db, &collection->next[id], call->arena);
    }
    return store_done(db, call->error);
}

static bool prepare(void *context, uint32_t index, Arena *arena, Error *error) {
    const Arrival *arrival = context;
    Prepared *prepared = &arrival->prepared[index];
    const Piece *piece = prepared->piece = &arrival->digest.pieces[index];
    memcpy(prepared->signings, arrival->wanted, sizeof arrival->wanted);
    if (!sign(arrival->call->ticket, &piece->geometry, prepared->signings, arrival->wanted_count, arena,
              error))
        return false;
    prepared->mesh = spool_new(arrival->call->engine->store, SPOOL_DERIVED, arena, error);
    if (!prepared->mesh || !spool_write(prepared->mesh, piece->geometry.mesh, error))
        return false;
    spool_end(prepared->mesh);
    return files_sync(prepared->mesh, error);
}

static bool same_codebooks(const Collection *a, const Collection *b) {
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (a->current[id].id != b->current[id].id || a->next[id].id != b->next[id].id)
            return false;
    return true;
}

static void write_piece(Db *db, const Arrival *arrival, const Prepared *prepared, Shape *shape) {
    shape->mesh = prepared->mesh->sha256.hex;
    shape->mesh_error = prepared->piece->geometry.error;
    shape->measures = prepared->piece->measures;
    shape->count = prepared->piece->count;
    shape->row = shapes_add(db, shape);
    const Codebook *current = arrival->collection.current;
    Signatures coded = {
        0}; /* the next generation's count only while the index is of no use to the current one */
    for (const Signing *each = prepared->signings; each < prepared->signings + arrival->wanted_count;
         each++) {
        signatures_put(db, each->codebook.id, shape->row, each->signature);
        if (each->codebook.id == current[each->codebook.method].id || !current[METHOD_VIEWS].id)
            coded.of[each->codebook.method] = each->signature;
    }
    index_enter(db, shape->collection, shape->row, &coded);
}

/* A part keeps its id for as long as it keeps its name, whatever else changes in the file. */
static const char *free_part_id(Db *db, const Shape *whole, const char *name, Arena *arena) {
    for (uint32_t namesakes = 0;; namesakes++) {
        const char *text = arena_printf(arena, "%s/%u/%s", whole->id, namesakes, name);
        const char *id = arena_printf(arena, "%.*s~%.*s", PARENT_IN_PART_ID, whole->id, HASH_IN_PART_ID,
                                      sha256_of_text(text).hex);
        if (!shapes_find(db, whole->collection, id, arena, &(Shape){0}))
            return id;
    }
}

static json_t *write_parts(Db *db, const Arrival *arrival, const Shape *whole) {
    Arena *arena = arrival->call->arena;
    json_t *ids = json_array();
    for (uint32_t i = 1; i < arrival->digest.piece_count; i++) {
        const Prepared *prepared = &arrival->prepared[i];
        json_t *name =
            json_kept(json_text(prepared->piece->name ? prepared->piece->name : whole->name), arena);
        Shape part = {.collection = whole->collection,
                      .id = free_part_id(db, whole, json_string_value(name), arena),
                      .name = json_string_value(name),
                      .format = whole->format,
                      .sha256 = prepared->mesh->sha256.hex,
                      .parent = whole->id,
                      .metadata = whole->metadata};
        write_piece(db, arrival, prepared, &part);
        json_array_append_new(ids, json_string(part.id));
    }
    return ids;
}

static json_t *write_all(Db *db, const Arrival *arrival) {
    const Call *call = arrival->call;
    const Intake *file = arrival->file;
    Shape old = {.name = file->id, .metadata = "{}"};
    bool there = shapes_find(db, arrival->collection.id, file->id, call->arena, &old);
    if (there && !filter_passes(db, call->scope, old.row))
        store_refuse(db, ERROR_FORBIDDEN, "this key may not write to the id %s", file->id);
    if (there && !file->replaces)
        return json_kept(shape_show(&old), call->arena);
    if (there)
        shapes_remove(db, &old);

    Shape shape = {.collection = arrival->collection.id,
                   .id = file->id,
                   .name = file->name ? file->name : old.name,
                   .format = arrival->digest.format,
                   .bytes = file->bytes,
                   .sha256 = file->sha256,
                   .file = arrival->collection.settings.discard_originals ? NULL : file->sha256,
                   .unit = file->unit,
                   .created_at = old.created_at,
                   .warning = arrival->digest.warning,
                   .source = file->source,
                   .metadata = file->metadata ? file->metadata : old.metadata};
    write_piece(db, arrival, &arrival->prepared[0], &shape);
    refuse_outside_scope(db, call, shape.row);
    if (!shapes_at(db, shape.row, call->arena, &shape))
        return NULL;
    json_t *shown = json_kept(shape_show(&shape), call->arena);
    json_object_set_new(shown, "replaced", json_boolean(there));
    if (arrival->digest.piece_count > 1)
        json_object_set_new(shown, "parts", write_parts(db, arrival, &shape));
    return shown;
}

static bool keep_files(const Arrival *arrival) {
    Error *error = arrival->call->error;
    Spool *upload = arrival->collection.settings.discard_originals ? NULL : arrival->file->spool;
    bool kept = !upload || (files_sync(upload, error) && files_keep(upload, error));
    for (uint32_t i = 0; kept && i < arrival->digest.piece_count; i++)
        kept = files_keep(arrival->prepared[i].mesh, error);
    return kept;
}

/* Sets `outdated`, and writes nothing, where the codebooks have changed since the signing. */
static json_t *commit(Run *run, const Arrival *arrival, bool *outdated) {
    const Call *call = arrival->call;
    Collection now;
    Db *db = run_write(run);
    *outdated = collection_load(db, call->collection, call->arena, &now) &&
                !same_codebooks(&now, &arrival->collection);
    json_t *shape = *outdated ? NULL : write_all(db, arrival);
    if (arrival->file->ends_run && !*outdated)
        return run_commit(run, db, shape);
    return store_commit(db, call->error) ? shape : NULL;
}

json_t *intake(Run *run, const Call *call, const Intake *file) {
    Arrival arrival = {.call = call, .file = file};
    if (!look_at_collection(&arrival))
        return NULL;
    ReadOptions options = {.unit = file->unit, .split = arrival.collection.settings.split_parts};
    if (!digest_file(call->ticket, file->fd, options, call->arena, &arrival.digest, call->error))
        return NULL;
    arrival.prepared = NEW(call->arena, Prepared, arrival.digest.piece_count);
    while (parallel_each(arrival.digest.piece_count, call->engine->options.workers, prepare, &arrival,
                         call->arena, call->error)) {
        bool outdated = false;
        files_hold(call->engine->store);
        json_t *shape = keep_files(&arrival) ? commit(run, &arrival, &outdated) : NULL;
        files_let_go(call->engine->store);
        if (!outdated || !look_at_collection(&arrival))
            return shape;
    }
    return NULL;
}

Intake intake_of(const Run *run, Arena *arena) {
    return (Intake){.metadata = json_printed(json_object_get(run->input, "metadata"), arena),
                    .unit = json_number_value(json_object_get(run->input, "unit"))};
}
