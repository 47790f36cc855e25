#include "api/csv.h"

#include <stdbool.h>
#include <string.h>

void csv_append(GString *csv, const json_t *value) {
    if (!json_is_string(value)) {
        g_string_append_printf(csv, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return;
    }
    g_string_append_c(csv, '"');
    bool may_start_cell = true; /* also after what spreadsheets of other countries split cells by */
    for (const char *c = json_string_value(value); *c; c++) {
        if (may_start_cell && strchr("=+-@", *c))
            g_string_append_c(csv, '\'');
        if (*c == '"')
            g_string_append_c(csv, '"');
        g_string_append_c(csv, *c);
        may_start_cell = strchr(";\t\r\n", *c) || (may_start_cell && strchr(" \"", *c));
    }
    g_string_append_c(csv, '"');
}
