/* Archives made in memory, for the tests and the fuzzer of 3MF and of archives. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "core/base/arena.h"

typedef struct {
    const char *name;
    Bytes content;
} Member;

static inline Bytes bytes_of_text(const char *text) {
    return bytes_of(text, strlen(text));
}

/* `kind` is a file name whose extension libarchive knows, such as "a.tar.gz". */
static inline Bytes archive_of(const char *kind, const char *options, const Member *members, size_t count,
                               Arena *arena) {
    enum { ROOM_A_MEMBER = 2048 };
    size_t room = 16 * ROOM_A_MEMBER, size = 0;
    for (size_t m = 0; m < count; m++)
        room += members[m].content.size + members[m].content.size / 8 + ROOM_A_MEMBER;
    uint8_t *file = NEW_UNSET(arena, uint8_t, room);
    struct archive *writer = archive_write_new();
    archive_write_set_format_filter_by_ext(writer, kind);
    archive_write_set_options(writer, options);
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open_memory(writer, file, room, &size);
    for (size_t m = 0; m < count; m++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[m].name);
        archive_entry_set_mode(entry, AE_IFREG | 0644);
        archive_entry_set_size(entry, (la_int64_t)members[m].content.size);
        archive_write_header(writer, entry);
        archive_write_data(writer, members[m].content.data, members[m].content.size);
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes_of(arena_resize(arena, file, size, 1), size);
}
