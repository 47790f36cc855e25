#include "server/config.h"

#include <glib.h>
#include <ini.h>

#include "server/files.h"

typedef struct {
    ConfigSetter *set;
    void *context;
    Error fault;
} Reading;

/* Ends `text` at its comment: a # or ; after a space. One that starts a value, as in a key, is part of it. */
static char *without_comment(char *text) {
    for (char *c = text; *c; c++)
        if (strchr("#;", *c) && (c == text ? !c[1] || g_ascii_isspace(c[1]) : g_ascii_isspace(c[-1]))) {
            *c = '\0';
            break;
        }
    return g_strchomp(text);
}

/* What stands in quotes is taken as it is, which is why inih may not cut comments off itself. */
static const char *value_in(const char *written, Arena *arena) {
    const char *close = *written && strchr("\"'", *written) ? strchr(written + 1, *written) : NULL;
    if (close && !*without_comment(arena_printf(arena, "%s", close + 1)))
        return arena_printf(arena, "%.*s", (int)(close - written - 1), written + 1);
    return without_comment(arena_printf(arena, "%s", written));
}

static int read_line(void *context, const char *section, const char *name, const char *value) {
    SCOPED_ARENA(arena);
    Reading *reading = context;
    g_autofree char *flag = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
    if (*section)
        return FAIL(&reading->fault, ERROR_INVALID_SETTING, "the file has no sections: remove [%s]", section);
    return reading->set(reading->context, flag, value_in(value, &arena)) ||
           FAIL(&reading->fault, ERROR_INVALID_SETTING, "there is no setting %s", name);
}

bool config_read(const char *path, ConfigSetter *set, void *context, Error *error) {
    SCOPED_ARENA(arena);
    const char *text = text_file_read(path, &arena, error);
    if (!text)
        return false;
    ini_allow_multiline = ini_allow_inline_comments = ini_use_stack = false;
    ini_stop_on_first_error = true;
    ini_initial_alloc = strlen(text) + sizeof "\n"; /* room for any line */
    Reading reading = {set, context, {.message = "expected NAME = VALUE"}};
    int line = ini_parse_string(text, read_line, &reading);
    return !line || FAIL(error, ERROR_INVALID_SETTING, "%s, line %d: %s", path, line, reading.fault.message);
}
