#include "storage/keys.h"

#include "storage/db.h"

#define SELECT_KEYS                                                                                    \
    "SELECT id, name, role, geometry, collections, filter, rate, created_at, expires_at, revoked_at, " \
    "expires_at <= " SQL_NOW " FROM keys "

static KeyRecord key_in(Rows rows, Arena *arena) {
    return (KeyRecord){row_text(rows, 0, arena), row_text(rows, 1, arena), row_text(rows, 2, arena),
                       row_int(rows, 3),         row_text(rows, 4, arena), row_text(rows, 5, arena),
                       row_real(rows, 6),        row_text(rows, 7, arena), row_text(rows, 8, arena),
                       row_text(rows, 9, arena), row_int(rows, 10)};
}

void keys_add(Db *db, const KeyRecord *key, const char *hash) {
    EXECUTE(db,
            "INSERT INTO keys (id, hash, name, role, geometry, collections, filter, rate, expires_at, "
            "created_at) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, " SQL_NOW ")",
            TEXT(key->id), TEXT(hash), TEXT(key->name), TEXT(key->role), INT(key->geometry),
            TEXT(key->collections), TEXT(key->filter), REAL(key->rate), TEXT(key->expires_at));
}

bool keys_find(Db *db, const char *id, const char *hash, Arena *arena, KeyRecord *out) {
    Rows rows = QUERY(db, SELECT_KEYS "WHERE id = ? OR hash = ?", TEXT(id), TEXT(hash));
    if (!rows_next(rows))
        return false;
    *out = key_in(rows, arena);
    return true;
}

KeyRecord *keys_list(Db *db, Arena *arena, uint32_t *count) {
    KeyRecord *list = NULL;
    *count = 0;
    for (Rows rows = QUERY(db, SELECT_KEYS "ORDER BY rowid"); rows_next(rows);)
        *APPEND(arena, list, *count) = key_in(rows, arena);
    return list;
}

void keys_revoke(Db *db, const char *id) {
    EXECUTE(db, "UPDATE keys SET revoked_at = " SQL_NOW " WHERE id = ? AND revoked_at IS NULL", TEXT(id));
}

bool keys_exist(Db *db) {
    return INTEGER_OF(db, "SELECT 1 FROM keys");
}
