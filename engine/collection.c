#include "engine/collection.h"

#include "storage/signatures.h"

const char *const ORIGIN_NAMES[] = {"built-in", "procedural", "collection", NULL};

static void place_codebook(const CodebookRecord *record, Collection *collection, Arena *arena) {
    MethodId id = method_named(record->method);
    if (id == METHOD_COUNT)
        return;
    Codebook codebook = {
        .id = record->id, .method = id, .origin = choice_named(ORIGIN_NAMES, record->origin)};
    bool usable = record->version == method_at(id)->version &&
                  method_settings_parse(method_at(id), json_parsed(record->settings, arena),
                                        &codebook.settings, &(Error){0});
    if (usable)
        (record->next ? collection->next : collection->current)[id] = codebook;
    else if (!record->next)
        collection->outdated[id] = codebook;
}

bool collection_load(Db *db, const char *name, Arena *arena, Collection *out) {
    CollectionRecord record;
    *out = (Collection){0};
    if (!collections_find(db, name, arena, &record)) {
        store_refuse(db, ERROR_NO_COLLECTION, "there is no collection %s: the first upload makes one", name);
        return false;
    }
    *out = (Collection){.id = record.id,
                        .generation = record.generation,
                        .name = record.name,
                        .given = json_parsed(record.settings, arena)};
    Error error;
    if (!settings_parse(out->given, &out->settings, &error)) {
        store_refuse(db, ERROR_STORAGE, "the stored settings of %s are not valid: %s", name, error.message);
        return false;
    }
    uint32_t count;
    const CodebookRecord *codebooks = codebooks_list(db, record.id, arena, &count);
    for (uint32_t i = 0; i < count; i++)
        place_codebook(&codebooks[i], out, arena);
    return true;
}

bool collection_open(const Call *call, Collection *out) {
    Db *db = store_read(call->engine->store);
    collection_load(db, call->collection, call->arena, out);
    return store_done(db, call->error);
}

bool collection_select(const Call *call, const Filter *filter, Collection *out, Selection *shapes) {
    return collection_open(call, out) &&
           selection_new(call->engine->indexes, out->id, call->arena, shapes, call->error) &&
           selection_filter(shapes, call->scope, call->error) &&
           selection_filter(shapes, filter, call->error);
}

void collection_ensure(Db *db, const char *name) {
    SCOPED_ARENA(arena);
    if (collections_find(db, name, &arena, &(CollectionRecord){0}))
        return;
    int64_t collection = collections_add(db, name);
    Settings settings;
    settings_parse(NULL, &settings, &(Error){0});
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (settings_signed(&settings) & METHOD_BIT(id))
            codebook_store(db, collection, &(Codebook){.method = id, .settings = settings.of[id]}, (Bytes){0},
                           false);
}

void codebook_store(Db *db, int64_t collection, Codebook *codebook, Bytes words, bool next) {
    SCOPED_ARENA(arena);
    const Method *method = method_at(codebook->method);
    CodebookRecord record = {
        .next = next,
        .method = method->name,
        .version = method->version,
        .settings =
            json_printed(json_kept(method_settings_show(method, &codebook->settings), &arena), &arena),
        .origin = ORIGIN_NAMES[codebook->origin],
    };
    codebook->id = codebooks_add(db, collection, &record, words);
}

Signing codebook_signing(Db *db, const Codebook *codebook, Arena *arena) {
    return (Signing){.codebook = *codebook, .words = codebooks_words(db, codebook->id, arena)};
}

Signatures signatures_load(Db *db, const Codebook *codebooks, MethodSet methods, int64_t row, Arena *arena) {
    Signatures signatures = {0};
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (methods & METHOD_BIT(id) && codebooks[id].id)
            signatures.of[id] = signatures_get(db, codebooks[id].id, row, arena);
    return signatures;
}

bool shape_load(Db *db, const Call *call, int64_t collection, const char *id, Shape *out) {
    if (shapes_find(db, collection, id, call->arena, out) && filter_passes(db, call->scope, out->row))
        return true;
    store_refuse(db, ERROR_NO_SHAPE, "there is no shape %s in the collection %s", id, call->collection);
    return false;
}
