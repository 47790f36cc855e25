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

typedef struct {
    GString *text;
    bool in_string;
} Printer;

/* jansson writes 0.1 as 0.10000000000000001, and each piece of its output in a call of its own. */
static int append_piece(const char *piece, size_t size, void *context) {
    Printer *printer = context;
    bool in_string = printer->in_string;
    printer->in_string ^= size == 1 && *piece == '"';
    char digits[G_ASCII_DTOSTR_BUF_SIZE] = {0};
    if (!in_string && size < sizeof digits && memchr(piece, '.', size)) {
        double value = g_ascii_strtod(memcpy(digits, piece, size), NULL);
        g_ascii_formatd(digits, sizeof digits, "%.15g", value);
        if (g_ascii_strtod(digits, NULL) == value && strpbrk(digits, ".e"))
            size = strlen(piece = digits);
    }
    g_string_append_len(printer->text, piece, size);
    return 0;
}

const char *json_printed(const json_t *value, Arena *arena) {
    if (!value)
        return NULL;
    Printer printer = {g_string_new(""), false};
    json_dump_callback(value, append_piece, &printer, JSON_COMPACT | JSON_ENCODE_ANY);
    char *text = g_string_free(printer.text, false);
    arena_defer(arena, g_free, text);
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

json_t *json_small_numbers(const int8_t *values, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(values[i]));
    return array;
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
