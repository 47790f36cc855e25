/* Keys: who may do what. */
#pragma once

#include "engine/engine.h"

typedef enum { ROLE_NONE, ROLE_SEARCH, ROLE_WRITE, ROLE_ADMIN } Role;

const char *role_name(Role role); /* of any but the first */

typedef struct {
    const char *id;
    Role role;
    bool geometry;       /* it may have the surfaces themselves */
    json_t *collections; /* a list of the names that it reaches; NULL: all */
    const Filter *scope;
    double rate; /* requests a second; 0: any number */
} Key;

/* Fails, as unauthorized, for a secret that is unknown, revoked or past its date. */
bool key_check(const Call *call, const char *secret, Key *out);

/* Whether a key has ever been made. */
bool keys_in_use(const Call *call, bool *out);

/* The result is the only place where the secret, "key", ever stands. */
json_t *key_create(const Call *call, json_t *wishes);
json_t *key_list(const Call *call);
json_t *key_revoke(const Call *call, const char *id);

/* 256 random bits as text. */
const char *secret_new(Arena *arena);

/* 1 to 200 of A-Z a-z 0-9 - _ . ~, not starting with a dot: what shapes and collections may be called. */
bool id_is_valid(const char *id);
