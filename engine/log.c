#include "engine/log.h"

#include <glib.h>
#include <stdio.h>
#include <time.h>

#include "core/base/json.h"

const char *const LOG_LEVEL_NAMES[] = {"debug", "info", "warning", "error", "off", NULL};

static void append_json(GString *line, const json_t *value) {
    char *text =
        json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(7));
    g_string_append(line, text);
    free(text);
}

void log_event(Log log, LogLevel level, const char *message, json_t *fields) {
    SCOPED_ARENA(arena);
    json_kept(fields, &arena);
    if (level < log.level)
        return;
    struct timespec now;
    struct tm calendar;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%FT%T", gmtime_r(&now.tv_sec, &calendar));
    const char *time = arena_printf(&arena, "%s.%03ldZ", seconds, now.tv_nsec / 1000000);

    g_autoptr(GString) line = g_string_new("");
    if (log.json) {
        json_t *event =
            json_pack("{ss ss ss}", "time", time, "level", LOG_LEVEL_NAMES[level], "message", message);
        json_object_update(event, fields);
        append_json(line, json_kept(event, &arena));
    } else {
        g_string_printf(line, "%s %s %s", time, LOG_LEVEL_NAMES[level], message);
        const char *name;
        json_t *value;
        json_object_foreach (fields, name, value) {
            g_string_append_printf(line, " %s=", name);
            append_json(line, value);
        }
    }
    fputs(g_string_append_c(line, '\n')->str, stderr);
}
