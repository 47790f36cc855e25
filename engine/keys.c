#include "engine/keys.h"

#include <glib.h>
#include <openssl/rand.h>

#include "engine/settings.h"
#include "storage/keys.h"
#include "storage/sha256.h"

enum { MOST_ID_BYTES = 200, KEY_ID_DIGITS = 16, MOST_KEY_NAME_BYTES = 200 };

/* From ROLE_SEARCH on. */
static const char *const ROLES[] = {"search", "write", "admin", NULL};

const char *role_name(Role role) {
    return ROLES[role - ROLE_SEARCH];
}

bool id_is_valid(const char *id) {
    size_t length = strspn(id, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.~");
    return length && length <= MOST_ID_BYTES && !id[length] && *id != '.';
}

const char *secret_new(Arena *arena) {
    uint8_t random[32];
    if (RAND_bytes(random, sizeof random) != 1)
        g_error("the system gives no random numbers");
    return arena_printf(arena, "%s", sha256_of(bytes_of(random, sizeof random)).hex);
}

/* Secrets are random, so a fast hash without salt hides them as well as a slow one would. */
bool key_check(const Call *call, const char *secret, Key *out) {
    KeyRecord record;
    Sha256 hash = sha256_of_text(secret);
    Db *db = store_read(call->engine->store);
    bool known = keys_find(db, NULL, hash.hex, call->arena, &record);
    if (!store_done(db, call->error))
        return false;
    if (!known || record.revoked_at || record.expired)
        return FAIL(call->error, ERROR_UNAUTHORIZED, "this key %s",
                    !known              ? "is not known"
                    : record.revoked_at ? "has been revoked"
                                        : "has expired");
    *out = (Key){record.id,
                 ROLE_SEARCH + choice_named(ROLES, record.role),
                 record.geometry,
                 json_parsed(record.collections, call->arena),
                 record.filter ? filter_parse(record.filter, call->arena, call->error) : NULL,
                 record.rate};
    return !record.filter || out->scope;
}

bool keys_in_use(const Call *call, bool *out) {
    Db *db = store_read(call->engine->store);
    *out = keys_exist(db);
    return store_done(db, call->error);
}

static json_t *show(const KeyRecord *key, Arena *arena) {
    return json_kept(json_pack("{ss ss ss sb sO? ss? so ss ss? ss?}", "id", key->id, "name", key->name,
                               "role", key->role, "geometry", key->geometry, "collections",
                               json_parsed(key->collections, arena), "filter", key->filter, "rate",
                               key->rate ? json_real(key->rate) : json_null(), "created_at", key->created_at,
                               "expires_at", key->expires_at, "revoked_at", key->revoked_at),
                     arena);
}

static bool are_names(const json_t *list) {
    bool fine = json_array_size(list);
    for (size_t i = 0; fine && i < json_array_size(list); i++)
        fine = json_is_string(json_array_get(list, i)) &&
               id_is_valid(json_string_value(json_array_get(list, i)));
    return fine;
}

static bool read_wishes(const Call *call, json_t *wishes, KeyRecord *key) {
    json_t *collections = NULL,
           *given = json_kept(json_patched(NULL, wishes), call->arena); /* without nulls */
    int geometry = -1;
    const char *ends = NULL;
    json_error_t fault;
    if (json_unpack_ex(given, &fault, JSON_STRICT, "{ss s?s s?b s?o s?s s?F s?s}", "role", &key->role, "name",
                       &key->name, "geometry", &geometry, "collections", &collections, "filter", &key->filter,
                       "rate", &key->rate, "expires_at", &ends) != 0)
        return FAIL(
            call->error, ERROR_INVALID_PARAMETER,
            "a key takes role and, if wanted, name, geometry, collections, filter, rate and expires_at (%s)",
            fault.text);
    int role = ROLE_SEARCH + choice_named(ROLES, key->role);
    key->geometry = geometry < 0 ? role == ROLE_ADMIN : geometry;
    key->collections = json_printed(collections, call->arena);
    key->expires_at = ends ? time_parse(ends, call->arena) : NULL;
    const char *problem = role == ROLE_NONE                         ? "role takes search, write or admin"
                          : strlen(key->name) > MOST_KEY_NAME_BYTES ? "name takes 200 bytes at most"
                          : collections && !are_names(collections)
                              ? "collections takes a list of one name or more"
                          : key->rate < 0            ? "rate takes a number of requests a second"
                          : ends && !key->expires_at ? "expires_at takes a date, such as 2030-01-31T12:00:00Z"
                                                     : NULL;
    if (problem)
        return FAIL(call->error, ERROR_INVALID_PARAMETER, "%s", problem);
    return !key->filter || filter_parse(key->filter, call->arena, call->error);
}

/* Ends a write with the key as it then stands. */
static json_t *commit_and_show(Db *db, const Call *call, const char *id) {
    KeyRecord key = {0};
    if (!keys_find(db, id, NULL, call->arena, &key))
        store_refuse(db, ERROR_NO_KEY, "there is no key with the id %s", id);
    return store_commit(db, call->error) ? show(&key, call->arena) : NULL;
}

json_t *key_create(const Call *call, json_t *wishes) {
    KeyRecord key = {.id = arena_printf(call->arena, "%.*s", KEY_ID_DIGITS, secret_new(call->arena)),
                     .name = ""};
    if (!read_wishes(call, wishes, &key))
        return NULL;
    const char *secret = arena_printf(call->arena, "ssk_%s", secret_new(call->arena));
    Sha256 hash = sha256_of_text(secret);
    Db *db = store_write(call->engine->store);
    keys_add(db, &key, hash.hex);
    json_t *shown = commit_and_show(db, call, key.id);
    json_object_set_new(shown, "key", json_string(secret));
    return shown;
}

json_t *key_list(const Call *call) {
    uint32_t count;
    Db *db = store_read(call->engine->store);
    const KeyRecord *keys = keys_list(db, call->arena, &count);
    json_t *list = json_kept(json_array(), call->arena);
    for (uint32_t i = 0; i < count; i++)
        json_array_append(list, show(&keys[i], call->arena));
    return store_done(db, call->error) ? list : NULL;
}

json_t *key_revoke(const Call *call, const char *id) {
    Db *db = store_write(call->engine->store);
    keys_revoke(db, id);
    return commit_and_show(db, call, id);
}
