/* Keys. Only the hash of a key's secret is kept. */
#pragma once

#include "storage/store.h"

typedef struct {
    const char *id, *name, *role;
    bool geometry;
    const char *collections; /* a JSON list; NULL: all */
    const char *filter;
    double rate;
    const char *created_at, *expires_at, *revoked_at;
    bool expired;
} KeyRecord;

void keys_add(Db *db, const KeyRecord *key, const char *hash);

/* By its id or by its hash. */
bool keys_find(Db *db, const char *id, const char *hash, Arena *arena, KeyRecord *out);
KeyRecord *keys_list(Db *db, Arena *arena, uint32_t *count);
void keys_revoke(Db *db, const char *id);

/* Revoked keys count: revoking the last one must not open the server. */
bool keys_exist(Db *db);
