#include "api/csv.h"

#include <glib.h>

static void append_text(GString *csv, const char *text) {
    g_string_append_c(csv, '"');
    bool may_start_cell = true; /* also after what spreadsheets of other countries split cells by */
    for (const char *c = text; *c; c++) {
        if (may_start_cell && strchr("=+-@", *c))
            g_string_append_c(csv, '\'');
        if (*c == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *c);
        may_start_cell = strchr(";\t\r\n", *c) || (may_start_cell && strchr(" \"", *c));
    }
    g_string_append_c(csv, '"');
}

static void append_cell(GString *csv, const json_t *value, TextFilter *filter) {
    SCOPED_ARENA(arena);
    const char *text = json_string_value(value);
    if (text)
        append_text(csv, filter ? filter(text, &arena) : text);
    else if (json_is_integer(value))
        g_string_append_printf(csv, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
}

const char *csv_of_groups(const json_t *groups, const char *const *members, TextFilter *filter,
                          Arena *arena) {
    g_autoptr(GString) csv = g_string_new("group,relation");
    for (const char *const *member = members; *member; member++)
        g_string_append_printf(csv, ",%s", *member);
    const json_t *group, *shape;
    size_t g, s;
    json_array_foreach (groups, g, group)
        json_array_foreach (json_object_get(group, "shapes"), s, shape) {
            append_cell(g_string_append(csv, "\r\n"), json_object_get(group, "id"), filter);
            append_cell(g_string_append_c(csv, ','), json_object_get(group, "relation"), filter);
            for (const char *const *member = members; *member; member++)
                append_cell(g_string_append_c(csv, ','), json_object_get(shape, *member), filter);
        }
    return arena_printf(arena, "%s\r\n", csv->str);
}
