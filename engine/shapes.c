#include "engine/shapes.h"

#include <glib.h>

#include "engine/collection.h"
#include "storage/files.h"

static json_t *sides(const double values[3]) {
    return json_pack("[ooo]", json_finite(values[0]), json_finite(values[1]), json_finite(values[2]));
}

json_t *shape_show(const Shape *shape) {
    const Measures *m = &shape->measures;
    json_t *shown = json_pack(
        "{ss so so sI ss sI sI so so so so so ss}", "id", shape->id, "name", json_text(shape->name), "format",
        json_text(shape->format), "bytes", (json_int_t)shape->bytes, "sha256", shape->sha256, "vertices",
        (json_int_t)m->vertices, "triangles", (json_int_t)m->triangles, "area", json_finite(m->area),
        "volume", json_finite(m->volume), "size", sides(m->size), "extent", sides(m->extent), "metadata",
        json_loads(shape->metadata, 0, NULL), "created_at", shape->created_at);
    if (shape->parent)
        json_object_update_new(
            shown, json_pack("{ss sI}", "parent", shape->parent, "count", (json_int_t)shape->count));
    if (shape->warning)
        json_object_set_new(shown, "warning", json_text(shape->warning));
    return shown;
}

bool shape_open(const Call *call, const char *id, Shape *out) {
    Collection collection;
    Db *db = store_read(call->engine->store);
    collection_load(db, call->collection, call->arena, &collection);
    shape_load(db, call, collection.id, id, out);
    return store_done(db, call->error);
}

int shape_file(const Call *call, const Shape *shape) {
    if (shape->file)
        return files_open(call->engine->store, shape->file, call->arena, call->error);
    if (shape->parent)
        error_set(call->error, ERROR_NO_FILE, "this shape is a part of the file of %s", shape->parent);
    else
        error_set(call->error, ERROR_NO_FILE,
                  "this shape was uploaded with originals=discard, so its file was not kept");
    return -1;
}

json_t *shape_signatures(const Call *call, const char *id) {
    Collection collection;
    Shape shape = {0};
    Db *db = store_read(call->engine->store);
    collection_load(db, call->collection, call->arena, &collection);
    shape_load(db, call, collection.id, id, &shape);
    MethodSet methods = collection.settings.methods & settings_signed(&collection.settings);
    Signatures signatures = signatures_load(db, collection.current, methods, shape.row, call->arena);
    return store_done(db, call->error) ? json_kept(signatures_show(&signatures, methods), call->arena) : NULL;
}

json_t *shape_list(const Call *call, ShapeListing listing) {
    Collection collection;
    Selection selection;
    if (!collection_select(call, listing.filter, &collection, &selection))
        return NULL;
    RowList rows = selection_rows(&selection, listing.after, listing.limit + 1, call->arena);
    json_t *shapes = json_kept(json_array(), call->arena);
    Db *db = store_read(call->engine->store);
    for (uint32_t i = 0; i < MIN(rows.count, listing.limit); i++) {
        SCOPED_ARENA(scratch);
        Shape shape;
        if (shapes_at(db, rows.at[i], &scratch, &shape))
            json_array_append_new(shapes, listing.show(&shape));
    }
    if (!store_done(db, call->error))
        return NULL;
    const char *next =
        rows.count > listing.limit ? arena_printf(call->arena, "%ld", rows.at[listing.limit - 1]) : NULL;
    return json_kept(json_pack("{sO ss? sI}", "shapes", shapes, "next", next, "total",
                               (json_int_t)selection_count(&selection)),
                     call->arena);
}
