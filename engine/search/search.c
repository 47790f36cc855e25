#include "engine/search/search.h"

#include <glib.h>

#include "engine/shapes.h"

static const struct {
    bool (*find)(Search *search);
    MethodSet signed_by; /* the query's signatures that it needs, as far as the collection has them */
} MODES[MODE_COUNT] = {
    [MODE_SIMILAR] = {find_similar, AUTO_METHODS},
    [MODE_COPY] = {find_copies, CODE_METHODS},
    [MODE_PART] = {find_parts, 0},
};

bool mode_is_offered(const Collection *collection, Mode mode, Error *error) {
    return collection->settings.modes >> mode & 1 ||
           FAIL(error, ERROR_DISABLED,
                "the collection %s leaves out the mode %s: add it to its setting \"modes\"", collection->name,
                MODE_NAMES[mode]);
}

/* Without `views`, auto is the strongest method that the collection has. */
static void choose_for_auto(Search *search) {
    static const MethodId STRONGEST[] = {METHOD_VIEWS, METHOD_HARMONIC, METHOD_SPECTRAL, METHOD_INTRINSIC};
    for (size_t i = 0; i < COUNT_OF(STRONGEST); i++) {
        MethodId id = STRONGEST[i];
        if (search->collection.current[id].id && search->collection.settings.methods & METHOD_BIT(id)) {
            search->method = id;
            search->measure = id == METHOD_VIEWS ? NULL : method_at(id)->measures;
            return;
        }
    }
}

/* Chooses the measure, and says which of the query's signatures are needed. */
static bool choose(Search *search, MethodSet *needed) {
    const SearchOptions *options = search->options;
    if (!mode_is_offered(&search->collection, options->mode, search->call->error))
        return false;
    if (options->method) {
        search->measure = measure_named(options->method, &search->method);
        if (!(search->collection.settings.methods & METHOD_BIT(search->method)))
            return FAIL(search->call->error, ERROR_DISABLED,
                        "the collection %s leaves out the method %s: add it to its setting \"methods\"",
                        search->collection.name, method_at(search->method)->name);
    } else if (options->mode == MODE_SIMILAR) {
        choose_for_auto(search);
    }
    *needed = search->measure ? METHOD_BIT(search->method) : MODES[options->mode].signed_by;
    if (search->measure && selection_count(&search->allowed) > MOST_SCANNED)
        *needed |= CODE_METHODS;
    return true;
}

static bool begin(Search *search, MethodSet *needed) {
    const Call *call = search->call;
    search->results = json_kept(json_array(), call->arena);
    search->seen = json_kept(json_object(), call->arena);
    return collection_select(call, search->options->filter, &search->collection, &search->allowed) &&
           choose(search, needed);
}

static bool load_query(Search *search, const char *id, MethodSet needed) {
    const Call *call = search->call;
    Db *db = store_read(call->engine->store);
    if (shape_load(db, call, search->collection.id, id, &search->shape)) {
        search->signatures =
            signatures_load(db, search->collection.current, needed, search->shape.row, call->arena);
        selection_drop(&search->allowed, search->shape.row);
        RowList parts =
            search->options->without_parts ? shapes_parts(db, &search->shape, call->arena) : (RowList){0};
        for (uint32_t i = 0; i < parts.count; i++)
            selection_drop(&search->allowed, parts.at[i]);
    }
    return store_done(db, call->error);
}

static bool sign_query(Search *search, MethodSet needed) {
    const Call *call = search->call;
    Signing signings[METHOD_COUNT];
    uint32_t count = 0;
    Db *db = store_read(call->engine->store);
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (needed & METHOD_BIT(id) && search->collection.current[id].id)
            signings[count++] = codebook_signing(db, &search->collection.current[id], call->arena);
    if (!store_done(db, call->error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (signings[i].codebook.origin != ORIGIN_BUILT_IN && !signings[i].words.size)
            return true; /* purged after a swap, so the search will start again */
    if (!sign(call->ticket, &search->geometry, signings, count, call->arena, call->error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        search->signatures.of[signings[i].codebook.method] = signings[i].signature;
    return true;
}

/* `query` has the geometry of a file, or else `id` names a shape. */
static json_t *run_search(const Search *query, const char *id) {
    const Call *call = query->call;
    for (;;) {
        Search search = *query;
        MethodSet needed;
        if (!begin(&search, &needed) || !(id ? load_query(&search, id, needed) : sign_query(&search, needed)))
            return NULL;
        if (search.options->sized)
            selection_size_within(&search.allowed, search.shape.measures.extent, search.options->size_within);
        Collection after;
        if (!MODES[search.options->mode].find(&search) || !collection_open(call, &after))
            return NULL;
        /* A generation that was swapped out meanwhile may have lost signatures under our hands. */
        if (after.id == search.collection.id && after.generation == search.collection.generation)
            return search.results;
    }
}

json_t *search_by_shape(const Call *call, const char *id, const SearchOptions *options) {
    return run_search(&(Search){.call = call, .options = options}, id);
}

json_t *search_by_file(const Call *call, const Spool *file, double unit, const SearchOptions *options) {
    Search query = {.call = call, .options = options};
    bool with_extent = options->mode != MODE_SIMILAR || options->sized;
    Digest digest;
    /* The collection comes first, so that a mistake is refused before a large file is read. */
    if (!collection_open(call, &query.collection) ||
        !mode_is_offered(&query.collection, options->mode, call->error) ||
        !digest_query(call->ticket, file->fd, unit, with_extent, call->arena, &digest, call->error))
        return NULL;
    query.geometry = digest.pieces[0].geometry;
    query.shape = (Shape){.sha256 = file->sha256.hex,
                          .unit = unit,
                          .mesh_error = query.geometry.error,
                          .measures = digest.pieces[0].measures};
    return run_search(&query, NULL);
}

const Geometry *search_geometry(Search *search) {
    const Call *call = search->call;
    bool at_hand =
        search->geometry.mesh.size || geometry_load(call->ticket, call->engine->store, &search->shape, false,
                                                    call->arena, &search->geometry, call->error);
    return at_hand ? &search->geometry : NULL;
}

/* A shape that lacks the value is always distinct. */
static bool is_distinct(Search *search, const Shape *shape, Arena *arena) {
    json_t *value = json_kept(shape_show(shape), arena);
    g_auto(GStrv) path = g_strsplit(search->options->distinct, ".", 0);
    for (char **name = path; *name; name++)
        value = json_object_get(value, *name);
    if (!value || json_is_null(value))
        return true;
    if (json_is_real(value) && fabs(json_real_value(value)) < 0x1p63 && fmod(json_real_value(value), 1) == 0)
        value = json_kept(json_integer((json_int_t)json_real_value(value)), arena); /* 5.0 is 5 */
    const char *text = json_printed(value, arena);
    return !json_object_get(search->seen, text) && json_object_set(search->seen, text, json_null()) == 0;
}

static json_t *share(float value) {
    return json_real(isnan(value) ? 0 : round(1e6 * CLAMP(value, 0, 1)) / 1e6);
}

json_t *result_show(const Shape *shape, float score, float similarity, json_t *match) {
    return json_pack("{ss so so so so ss* sO*}", "id", shape->id, "name", json_text(shape->name), "score",
                     share(score), "similarity", share(similarity), "metadata",
                     json_loads(shape->metadata, 0, NULL), "parent", shape->parent, "match", match);
}

bool search_offer(Search *search, Db *db, int64_t row, float score, float similarity, json_t *match) {
    SCOPED_ARENA(arena);
    json_kept(match, &arena);
    const SearchOptions *options = search->options;
    json_t *shown = json_kept(share(similarity), &arena);
    Shape shape;
    if (json_array_size(search->results) < options->limit &&
        json_real_value(shown) >= options->min_similarity && shapes_at(db, row, &arena, &shape) &&
        (!options->distinct || is_distinct(search, &shape, &arena)))
        json_array_append_new(search->results, result_show(&shape, score, similarity, match));
    return json_array_size(search->results) < options->limit;
}
