#include "server/import/content.h"

#include <fcntl.h>
#include <unistd.h>

#include "core/formats/archive.h"
#include "core/formats/unpack.h"
#include "storage/folders.h"
#include "storage/sha256.h"

enum { CHUNK_BYTES = 256 << 10 };

/* Office documents and many CAD projects are zip files too, and would be sent in vain by every import. */
static bool is_named_as_archive(const char *path) {
    static const char *const ENDINGS[] = {".zip", ".7z", ".rar", ".tar", ".tgz", ".tbz", ".tbz2",
                                          ".txz", ".gz", ".bz2", ".xz",  ".zst", NULL};
    const char *dot = strrchr(strrchr(path, '/'), '.');
    g_autofree char *ending = dot ? g_ascii_strdown(dot, -1) : NULL;
    return !ending || g_strv_contains(ENDINGS, ending);
}

static int open_file(const char *path, Arena *arena) {
    return fd_kept(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), arena);
}

Kind file_kind(const File *file) {
    SCOPED_ARENA(arena);
    const char *path = file->source.path;
    uint8_t *start = NEW_UNSET(&arena, uint8_t, MODEL_HEAD_SIZE);
    int fd = open_file(path, &arena);
    ssize_t size = fd < 0 ? -1 : read(fd, start, MODEL_HEAD_SIZE);
    if (size < 0)
        return KIND_UNSEEN;
    /* In this order, neither `is_archive` nor `looks_like_model` comes to unpack anything. */
    Bytes head = bytes_of(start, size);
    bool named_as_model = looks_like_model(bytes_of("", 0), path);
    if (!named_as_model && (is_compressed(head) || (size > 2 && !memcmp(start, "PK", 2)) || is_archive(head)))
        return file->is_root || is_named_as_archive(path) ? KIND_ARCHIVE : KIND_OTHER;
    return looks_like_model(head, path) ? KIND_MODEL : KIND_OTHER;
}

const char *file_sha256(const char *path, Arena *arena) {
    SCOPED_ARENA(scratch);
    int fd = open_file(path, &scratch);
    Hasher *hasher = hasher_new(&scratch);
    uint8_t *chunk = NEW_UNSET(&scratch, uint8_t, CHUNK_BYTES);
    ssize_t size = -1;
    while (fd >= 0 && (size = read(fd, chunk, CHUNK_BYTES)) > 0)
        hasher_add(hasher, bytes_of(chunk, size));
    return size < 0 ? NULL : arena_printf(arena, "%s", hasher_end(hasher).hex);
}
