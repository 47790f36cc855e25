/* A collection as one transaction sees it: its settings and its codebooks. */
#pragma once

#include "engine/engine.h"
#include "engine/search/index.h"
#include "engine/settings.h"
#include "engine/signing.h"
#include "storage/collections.h"

typedef struct {
    int64_t id, generation;
    const char *name;
    json_t *given; /* the settings that differ from the defaults */
    Settings settings;
    /* A method has none where its codebook's id is 0. */
    Codebook current[METHOD_COUNT];
    Codebook next[METHOD_COUNT];     /* while a generation is being built */
    Codebook outdated[METHOD_COUNT]; /* current, but of another version of the method, so of no use */
} Collection;

/* Indexed by Origin, and ended by NULL. */
extern const char *const ORIGIN_NAMES[];

/* Fails the transaction where there is none of that name. */
bool collection_load(Db *db, const char *name, Arena *arena, Collection *out);

/* The call's collection, in a transaction of its own. */
bool collection_open(const Call *call, Collection *out);

/* Also selects the shapes that pass the call's scope and `filter`, which may be NULL. */
bool collection_select(const Call *call, const Filter *filter, Collection *out, Selection *shapes);

/* Makes one with the default settings, where there is none of that name. */
void collection_ensure(Db *db, const char *name);

/* Stores a codebook, and gives it its id. */
void codebook_store(Db *db, int64_t collection, Codebook *codebook, Bytes words, bool next);

/* With its words. */
Signing codebook_signing(Db *db, const Codebook *codebook, Arena *arena);

/* Those of a shape's signatures that are in `methods`, by an array of codebooks such as `current`. */
Signatures signatures_load(Db *db, const Codebook *codebooks, MethodSet methods, int64_t row, Arena *arena);

/* Fails the transaction where there is no such shape in the call's scope. */
bool shape_load(Db *db, const Call *call, int64_t collection, const char *id, Shape *out);
