/* JSON values that live as long as an arena. */
#pragma once

#include <jansson.h>

#include "core/base/arena.h"

/* Hands the caller's reference to the arena. Accepts NULL. */
json_t *json_kept(json_t *value, Arena *arena);

/* NULL where `text` is NULL or not JSON. */
json_t *json_parsed(const char *text, Arena *arena);

/* Compact, with no more digits than its numbers need. NULL for NULL. */
const char *json_printed(const json_t *value, Arena *arena);

/* A new string from any bytes, with U+FFFD for what is not UTF-8; null for NULL. */
json_t *json_text(const char *text);

/* A new number; null for what is not finite. */
json_t *json_finite(double value);

/* A new array of small numbers. */
json_t *json_small_numbers(const int8_t *values, size_t count);

/* A new {"code", "message"}. */
json_t *json_error(const Error *error);

/* A new value: `target`, which may be NULL, changed by a merge patch (RFC 7396). */
json_t *json_patched(const json_t *target, json_t *patch);

/* A member that is a string, or NULL. */
static inline const char *json_text_at(const json_t *object, const char *name) {
    return json_string_value(json_object_get(object, name));
}

/* A member that is a number, or 0. */
static inline double json_number_at(const json_t *object, const char *name) {
    return json_number_value(json_object_get(object, name));
}
