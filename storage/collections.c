#include "storage/collections.h"

#include "storage/db.h"

enum { PURGED_AT_ONCE = 500 };

#define SELECT_COLLECTIONS "SELECT id, name, settings, generation FROM collections "

static CollectionRecord collection_in(Rows rows, Arena *arena) {
    return (CollectionRecord){row_int(rows, 0), row_text(rows, 1, arena), row_text(rows, 2, arena),
                              row_int(rows, 3)};
}

bool collections_find(Db *db, const char *name, Arena *arena, CollectionRecord *out) {
    Rows rows = QUERY(db, SELECT_COLLECTIONS "WHERE name = ?", TEXT(name));
    if (!rows_next(rows))
        return false;
    *out = collection_in(rows, arena);
    return true;
}

CollectionRecord *collections_list(Db *db, Arena *arena, uint32_t *count) {
    CollectionRecord *list = NULL;
    *count = 0;
    for (Rows rows = QUERY(db, SELECT_COLLECTIONS "WHERE name IS NOT NULL ORDER BY name"); rows_next(rows);)
        *APPEND(arena, list, *count) = collection_in(rows, arena);
    return list;
}

int64_t collections_add(Db *db, const char *name) {
    return INTEGER_OF(db, "INSERT INTO collections (name, settings) VALUES (?, '{}') RETURNING id",
                      TEXT(name));
}

void collections_drop(Db *db, int64_t collection) {
    EXECUTE(db, "UPDATE collections SET name = NULL WHERE id = ?", INT(collection));
}

bool collections_purge(Db *db) {
    int64_t codebook = INTEGER_OF(db, "SELECT id FROM codebooks WHERE state = 'retired'");
    if (codebook && !EXECUTE(db,
                             "DELETE FROM signatures WHERE rowid IN "
                             "(SELECT rowid FROM signatures WHERE codebook = ? LIMIT ?)",
                             INT(codebook), INT(PURGED_AT_ONCE)))
        EXECUTE(db, "DELETE FROM codebooks WHERE id = ?", INT(codebook));

    int64_t collection = INTEGER_OF(db, "SELECT id FROM collections WHERE name IS NULL");
    if (collection &&
        !EXECUTE(db, "DELETE FROM shapes WHERE row IN (SELECT row FROM shapes WHERE collection = ? LIMIT ?)",
                 INT(collection), INT(PURGED_AT_ONCE))) {
        EXECUTE(db, "DELETE FROM codebooks WHERE collection = ?", INT(collection));
        EXECUTE(db, "DELETE FROM collections WHERE id = ?", INT(collection));
    }
    return codebook || collection;
}

CodebookRecord *codebooks_list(Db *db, int64_t collection, Arena *arena, uint32_t *count) {
    CodebookRecord *list = NULL;
    *count = 0;
    for (Rows rows = QUERY(db,
                           "SELECT id, state = 'next', method, version, settings, origin FROM codebooks "
                           "WHERE collection = ? AND state != 'retired'",
                           INT(collection));
         rows_next(rows);)
        *APPEND(arena, list, *count) =
            (CodebookRecord){row_int(rows, 0), row_int(rows, 1),         row_text(rows, 2, arena),
                             row_int(rows, 3), row_text(rows, 4, arena), row_text(rows, 5, arena)};
    return list;
}

int64_t codebooks_add(Db *db, int64_t collection, const CodebookRecord *codebook, Bytes words) {
    return INTEGER_OF(db,
                      "INSERT INTO codebooks (collection, state, method, version, settings, origin, words) "
                      "VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id",
                      INT(collection), TEXT(codebook->next ? "next" : "current"), TEXT(codebook->method),
                      INT(codebook->version), TEXT(codebook->settings), TEXT(codebook->origin), BLOB(words));
}

Bytes codebooks_words(Db *db, int64_t codebook, Arena *arena) {
    Rows rows = QUERY(db, "SELECT words FROM codebooks WHERE id = ?", INT(codebook));
    return rows_next(rows) ? row_blob(rows, 0, arena) : (Bytes){0};
}

void codebooks_retire(Db *db, int64_t codebook) {
    EXECUTE(db, "UPDATE codebooks SET state = 'retired' WHERE id = ?", INT(codebook));
}

void codebooks_abandon_next(Db *db, const char *lane) {
    EXECUTE(
        db,
        "UPDATE codebooks SET state = 'retired' WHERE state = 'next' AND NOT EXISTS "
        "(SELECT 1 FROM tasks WHERE status = 'queued' AND collection = codebooks.collection AND lane = ?)",
        TEXT(lane));
}

void codebooks_swap(Db *db, int64_t collection, const char *settings) {
    EXECUTE(db, "UPDATE codebooks SET state = 'current' WHERE collection = ? AND state = 'next'",
            INT(collection));
    EXECUTE(db, "UPDATE collections SET settings = ?, generation = generation + 1 WHERE id = ?",
            TEXT(settings), INT(collection));
}
