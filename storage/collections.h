/* Collections, and the codebooks of each. */
#pragma once

#include "storage/store.h"

typedef struct {
    int64_t id;
    const char *name;
    const char *settings;
    int64_t generation;
} CollectionRecord;

bool collections_find(Db *db, const char *name, Arena *arena, CollectionRecord *out);
CollectionRecord *collections_list(Db *db, Arena *arena, uint32_t *count); /* by name */
int64_t collections_add(Db *db, const char *name);

/* Frees the name at once. The rows go by `collections_purge`. */
void collections_drop(Db *db, int64_t collection);

/* Removes some of what dropped collections and retired codebooks have left, and says whether more is left. */
bool collections_purge(Db *db);

typedef struct {
    int64_t id;
    bool next; /* it belongs to the generation that is being built */
    const char *method;
    uint32_t version;
    const char *settings;
    const char *origin;
} CodebookRecord;

/* The current ones and the next ones. */
CodebookRecord *codebooks_list(Db *db, int64_t collection, Arena *arena, uint32_t *count);

/* No `words` stands for the built-in ones. */
int64_t codebooks_add(Db *db, int64_t collection, const CodebookRecord *codebook, Bytes words);
Bytes codebooks_words(Db *db, int64_t codebook, Arena *arena);

void codebooks_retire(Db *db, int64_t codebook);

/* Retires the next codebooks of each collection that has no task in `lane` left to finish them. */
void codebooks_abandon_next(Db *db, const char *lane);

/* Makes the next codebooks current, with these settings, as a new generation. */
void codebooks_swap(Db *db, int64_t collection, const char *settings);
