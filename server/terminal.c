#include "server/terminal.h"

#include <glib.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { STANDARD_COLUMNS = 80, MINUTE = 60, HOUR = 3600 };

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

void print_json(const json_t *value) {
    SCOPED_ARENA(arena);
    puts(printable(json_printed(value, &arena), &arena));
}

void print_json_error(const Error *error) {
    SCOPED_ARENA(arena);
    print_json(json_kept(json_pack("{so}", "error", json_error(error)), &arena));
}

bool terminal_is_live(int fd) {
    return isatty(fd) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

int terminal_columns(int fd) {
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : STANDARD_COLUMNS;
}

const char *shown_time(double seconds, Arena *arena) {
    unsigned whole = MIN(seconds, UINT32_MAX);
    if (whole >= HOUR)
        return arena_printf(arena, "%u h %02u min", whole / HOUR, whole % HOUR / MINUTE);
    if (whole >= MINUTE)
        return arena_printf(arena, "%u min %02u s", whole / MINUTE, whole % MINUTE);
    return arena_printf(arena, "%.*f s", whole < 10, seconds);
}

const char *shown_bytes(uint64_t bytes, Arena *arena) {
    static const char *const UNITS[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = bytes;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(UNITS); unit++)
        amount /= 1000;
    return arena_printf(arena, "%.*f %s", unit > 0, amount, UNITS[unit]);
}

void complain(const char *subject, const char *message) {
    SCOPED_ARENA(arena);
    fprintf(stderr, "%sshapeseek: %s%s%s\n", terminal_is_live(STDERR_FILENO) ? ERASE_LINE : "",
            subject ? printable(subject, &arena) : "", subject ? ": " : "", printable(message, &arena));
}
