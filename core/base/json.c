#include "core/base/json.h"

#include <glib.h>
#include <math.h>

static void release(void *value) {
    json_decref(value);
}

json_t *json_kept(json_t *value, Arena *arena) {
    arena_defer(arena, release, value);
    return value;
}

json_t *json_parsed(const char *text, Arena *arena) {
    return text ? json_kept(json_loads(text, JSON_DECODE_ANY, NULL), arena) : NULL;
}

const char *json_printed(const json_t *value, Arena *arena) {
    char *text = value ? json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY) : NULL;
    arena_defer(arena, free, text);
    return text;
}

json_t *json_text(const char *text) {
    if (!text)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return json_string(valid);
}

json_t *json_finite(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_error(const Error *error) {
    return json_pack("{ss so}", "code", error_name(error->code), "message", json_text(error->message));
}

json_t *json_patched(const json_t *target, json_t *patch) {
    if (!json_is_object(patch))
        return json_deep_copy(patch);
    json_t *patched = json_is_object(target) ? json_deep_copy(target) : json_object(), *value;
    const char *name;
    json_object_foreach (patch, name, value) {
        if (json_is_null(value))
            json_object_del(patched, name);
        else
            json_object_set_new(patched, name, json_patched(json_object_get(target, name), value));
    }
    return patched;
}
