#include "server/import/source.h"

#include <fcntl.h>
#include <glib.h>

#include "storage/sha256.h"

#define SCHEME "file://"

enum { MACHINE_DIGITS = 12 };

static const struct {
    const char *name;
    size_t offset;
} FIELDS[] = {
    {"disk", offsetof(Source, disk)},     {"volume", offsetof(Source, volume)},
    {"stamp", offsetof(Source, stamp)},   {"identity", offsetof(Source, identity)},
    {"units", offsetof(Source, units)},   {"series", offsetof(Source, series)},
    {"sha256", offsetof(Source, sha256)}, {"retry", offsetof(Source, retry)},
};

const char *source_text(const Source *source, Arena *arena) {
    g_autoptr(GString) text = g_string_new(SCHEME);
    g_string_append_uri_escaped(g_string_append(text, source->machine), source->path, "/", true);
    for (size_t i = 0, given = 0; i < COUNT_OF(FIELDS); i++) {
        const char *value = G_STRUCT_MEMBER(const char *, source, FIELDS[i].offset);
        if (!*value)
            continue;
        g_string_append_printf(text, "%c%s=", given++ ? '&' : '?', FIELDS[i].name);
        g_string_append_uri_escaped(text, value, "/", true);
    }
    return arena_printf(arena, "%s", text->str);
}

/* Ends `text` at its first `mark`, and gives what followed. */
static char *cut(char *text, char mark) {
    char *rest = strchrnul(text, mark);
    if (*rest)
        *rest++ = '\0';
    return rest;
}

/* In place, since a collection may have a million sources. */
static const char *unescaped(char *text) {
    g_autofree char *plain = strchr(text, '%') ? g_uri_unescape_string(text, NULL) : NULL;
    return plain ? memcpy(text, plain, strlen(plain) + 1) : text;
}

bool source_parse(const char *text, Arena *arena, Source *out) {
    if (!text || !g_str_has_prefix(text, SCHEME) ||
        strspn(text + strlen(SCHEME), "0123456789abcdef") != MACHINE_DIGITS ||
        text[strlen(SCHEME) + MACHINE_DIGITS] != '/')
        return false;
    text += strlen(SCHEME);
    char *machine = arena_printf(arena, "%.*s %s", MACHINE_DIGITS, text, text + MACHINE_DIGITS),
         *path = cut(machine, ' '), *query = cut(path, '?');
    *out = (Source){machine, unescaped(path), "", "", "", "", "", "", "", ""};
    while (*query) {
        char *name = query;
        query = cut(name, '&');
        const char *value = unescaped(cut(name, '='));
        for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
            if (g_str_equal(name, FIELDS[i].name))
                G_STRUCT_MEMBER(const char *, out, FIELDS[i].offset) = value;
    }
    return true;
}

const char *this_machine(Arena *arena) {
    g_autofree char *id = NULL;
    g_file_get_contents("/etc/machine-id", &id, NULL, NULL);
    const char *salted = arena_printf(arena, "shapeseek %s", id ? g_strstrip(id) : "");
    return arena_printf(arena, "%.*s", MACHINE_DIGITS, sha256_of_text(salted).hex);
}

bool file_status(const char *path, struct statx *out) {
    return statx(AT_FDCWD, path, 0, STATX_BASIC_STATS | STATX_BTIME, out) == 0;
}

/* Programs that copy and unpack set the time of modification, so the time of change takes part. */
const char *stamp_of(const struct statx *status, Arena *arena) {
    return arena_printf(arena, "%llx-%llx.%x-%llx.%x", status->stx_size, status->stx_mtime.tv_sec,
                        status->stx_mtime.tv_nsec, status->stx_ctime.tv_sec, status->stx_ctime.tv_nsec);
}

/* The number of a deleted file goes to the next new one, so it counts only with the time of birth. */
const char *identity_of(const struct statx *status, Arena *arena) {
    if (!(status->stx_mask & STATX_BTIME) || !status->stx_btime.tv_sec)
        return "";
    return arena_printf(arena, "%llx-%llx.%x", status->stx_ino, status->stx_btime.tv_sec,
                        status->stx_btime.tv_nsec);
}

const char *folder_identity(const struct statx *folder, Arena *arena) {
    const char *identity = identity_of(folder, arena);
    return *identity ? identity : arena_printf(arena, "%llx", folder->stx_ino);
}

const char *inode_of(const struct statx *status, Arena *arena) {
    return arena_printf(arena, "%x:%x:%llx", status->stx_dev_major, status->stx_dev_minor, status->stx_ino);
}

bool path_within(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return length && strncmp(path, folder, length) == 0 &&
           (!path[length] || path[length] == '/' || folder[length - 1] == '/');
}
