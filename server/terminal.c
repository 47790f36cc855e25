#include "server/terminal.h"

#include <glib.h>
#include <stdio.h>

static bool turns_direction(gunichar c) {
    return (c >= 0x202a && c <= 0x202e) || (c >= 0x2066 && c <= 0x2069);
}

const char *printable(const char *text, Arena *arena) {
    g_autoptr(GString) shown = g_string_new("");
    while (*text) {
        gunichar c = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(c)) {
            g_string_append_printf(shown, "\\x%02x", (unsigned char)*text++);
            continue;
        }
        if (g_unichar_iscntrl(c) || turns_direction(c))
            g_string_append_printf(shown, "\\u%04x", c);
        else
            g_string_append_unichar(shown, c);
        text = g_utf8_next_char(text);
    }
    return arena_printf(arena, "%s", shown->str);
}

void complain(const char *subject, const char *message) {
    SCOPED_ARENA(arena);
    fprintf(stderr, "shapeseek: %s%s%s\n", subject ? printable(subject, &arena) : "", subject ? ": " : "",
            printable(message, &arena));
}
