#include "core/formats/unpack.h"

#include <archive_entry.h>

#include "core/formats/binary.h"
#include "core/formats/limits.h"

bool within_expansion(uint64_t packed, uint64_t unpacked, Error *error) {
    return unpacked <= FREE_EXPANSION + MOST_EXPANSION * packed ||
           FAIL(error, ERROR_MESH_TOO_LARGE,
                "the file expands past the limit of %d MB and %d times its size, as a zip bomb does",
                FREE_EXPANSION >> 20, MOST_EXPANSION);
}

bool is_compressed(Bytes file) {
    return STARTS_WITH(file, "\x1f\x8b\x08") || STARTS_WITH(file, "\xfd\x37zXZ\0") ||
           STARTS_WITH(file, "\x28\xb5\x2f\xfd") ||
           (STARTS_WITH(file, "BZh") && bytes_have_at(file, 4, "1AY&SY", 6));
}

static void free_reader(void *reader) {
    archive_read_free(reader);
}

struct archive *unpack_reader(Arena *arena) {
    struct archive *reader = archive_read_new();
    if (!reader)
        arena_exhausted(arena);
    arena_defer(arena, free_reader, reader);
    /* By name: some of the other filters start programs. */
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    return reader;
}

bool unpack_failed(struct archive *reader, Error *error) {
    const char *reason = archive_error_string(reader);
    /* By its words: archive_read_has_encrypted_entries crashes on a reader that found no format. */
    if (reason && (strcasestr(reason, "encrypt") || strcasestr(reason, "passphrase")))
        return FAIL(error, ERROR_UNSUPPORTED, "the archive is encrypted: unpack it with its password first");
    if (reason && strcasestr(reason, "support"))
        return FAIL(error, ERROR_UNSUPPORTED, "the archive cannot be unpacked here: %s", reason);
    return FAIL(error, ERROR_MESH_TRUNCATED, "the compressed data is cut off or damaged%s%s",
                reason ? ": " : "", reason ? reason : "");
}

bool within_file_limit(uint64_t size, Error *error) {
    return size <= MOST_FILE_BYTES ||
           FAIL(error, ERROR_MESH_TOO_LARGE, "the file unpacks to more than the limit of %d GB",
                (int)(MOST_FILE_BYTES >> 30));
}

bool unpack_entry(struct archive *reader, uint64_t expected, Expansion *expansion, Arena *arena, Bytes *out,
                  Error *error) {
    enum { STEP = 1 << 20 };
    if (!within_file_limit(expected, error))
        return false;
    /* Memory follows what has come out, and not what the file says will. */
    size_t size = 0, room = expected && expected < STEP ? expected + 1 : STEP;
    uint8_t *data = NEW_UNSET(arena, uint8_t, room);
    for (la_ssize_t got;
         (got = archive_read_data(reader, data + size, room - size < STEP ? room - size : STEP));) {
        if (got < 0)
            return unpack_failed(reader, error);
        size += got;
        expansion->unpacked += got;
        expansion->exceeded =
            !within_expansion(archive_filter_bytes(expansion->outermost, -1), expansion->unpacked, error);
        if (expansion->exceeded || !within_file_limit(size, error))
            return false;
        if (size == room) {
            room += room / 4 + STEP;
            room = expected >= size && expected < room ? expected + 1 : room;
            data = arena_resize(arena, data, room, 1);
        }
    }
    *out = bytes_of(arena_resize(arena, data, size, 1), size);
    return true;
}

static bool open_raw(struct archive *reader, Bytes file) {
    struct archive_entry *entry;
    archive_read_support_format_raw(reader);
    archive_read_support_format_empty(reader);
    return archive_read_open_memory(reader, file.data, file.size) == ARCHIVE_OK &&
           archive_read_next_header(reader, &entry) >= ARCHIVE_OK;
}

bool unpack_file(Bytes file, Arena *arena, Bytes *out, Error *error) {
    struct archive *reader = unpack_reader(arena);
    if (!open_raw(reader, file))
        return unpack_failed(reader, error);
    if (archive_format(reader) == ARCHIVE_FORMAT_EMPTY)
        return FAIL(error, ERROR_MESH_EMPTY, "the compressed file is empty");
    return unpack_entry(reader, 0, &(Expansion){.outermost = reader}, arena, out, error);
}

Bytes unpack_head(Bytes file, size_t most, Arena *arena) {
    struct archive *reader = unpack_reader(arena);
    uint8_t *head = NEW_UNSET(arena, uint8_t, most);
    bool has_data = open_raw(reader, file) && archive_format(reader) != ARCHIVE_FORMAT_EMPTY;
    la_ssize_t size = has_data ? archive_read_data(reader, head, most) : 0;
    return bytes_of(head, size > 0 ? size : 0);
}
