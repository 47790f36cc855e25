#include "storage/attributes.h"

#include "core/base/json.h"

typedef struct {
    Db *db;
    int64_t collection, shape;
} Owner;

static Value value_of(const json_t *value) {
    switch (json_typeof(value)) {
    case JSON_STRING: return TEXT(json_string_value(value));
    case JSON_INTEGER: return INT(json_integer_value(value));
    case JSON_REAL: return REAL(json_real_value(value));
    case JSON_TRUE: return TEXT("true");
    case JSON_FALSE: return TEXT("false");
    case JSON_NULL: return BLOB(bytes_of("\2", 1));
    default: return BLOB(bytes_of(json_object_size(value) ? "\1" : "\0", 1));
    }
}

static void add(const Owner *owner, const char *path, json_t *value) {
    if (*path && !json_array_size(value))
        EXECUTE(owner->db, "INSERT INTO attributes VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
                INT(owner->shape), TEXT(path), value_of(value), INT(owner->collection));
    for (size_t i = 0; i < json_array_size(value); i++)
        add(owner, path, json_array_get(value, i));
    const char *name;
    json_t *member;
    json_object_foreach (value, name, member) {
        g_autofree char *longer = g_strconcat(path, ".", name, NULL);
        add(owner, longer, member);
    }
}

void attributes_set(Db *db, const Shape *shape, int64_t row) {
    SCOPED_ARENA(arena);
    Owner owner = {db, shape->collection, row};
    EXECUTE(db, "DELETE FROM attributes WHERE shape = ?", INT(row));
    add(&owner, "format", json_kept(json_text(shape->format), &arena));
    add(&owner, "", json_parsed(shape->metadata, &arena));
}
