#include "api/input.h"

#include <glib.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

char *input_text(Bytes given, const char *what, ErrorCode code, Arena *arena, Error *error) {
    if (memchr(given.data, '\0', given.size)) {
        error_set(error, code, "%s is not UTF-8 text: if it was saved as UTF-16, save it as UTF-8", what);
        return NULL;
    }
    char *text = memcpy(NEW(arena, char, given.size + 1), given.data, given.size);
    return text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

json_t *input_json(Bytes given, const char *what, ErrorCode code, Arena *arena, Error *error) {
    const char *text = input_text(given, what, code, arena, error);
    if (!text)
        return NULL;
    json_error_t fault;
    json_t *json = json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &fault);
    if (!json)
        error_set(error, code, "%s is not JSON in UTF-8: line %d, column %d: %s", what, fault.line,
                  fault.column, fault.text);
    return json_kept(json, arena);
}

bool input_error(const json_t *holder, Error *out) {
    const json_t *given = json_object_get(holder, "error");
    const char *code = json_text_at(given, "code"), *message = json_text_at(given, "message");
    if (code && message)
        error_set(out, error_named(code), "%s", message);
    return code && message;
}
