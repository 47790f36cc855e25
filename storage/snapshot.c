#include "storage/snapshot.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "storage/files.h"
#include "storage/folders.h"
#include "storage/schema.h"

enum { CHUNK_BYTES = 1 << 20 };

Db *snapshot_open(const char *folder, const char *database, Arena *arena, Error *error) {
    const char *path = arena_printf(arena, "%s/%s", folder, database);
    if (access(path, R_OK) != 0 || !files_lock_folder(folder, LOCK_SH, arena)) {
        error_set(error, ERROR_STORAGE, "cannot read %s: %m", path);
        return NULL;
    }
    Db *db = db_open_kept(path, arena);
    schema_check(db);
    *error = db->error;
    return error->code ? NULL : db;
}

bool file_verify(const char *folder, const char *sha256, int copy, Error *error) {
    SCOPED_ARENA(arena);
    const char *path = files_path(folder, sha256, &arena);
    int fd = fd_kept(open(path, O_RDONLY | O_CLOEXEC), &arena);
    Hasher *hasher = hasher_new(&arena);
    uint8_t *chunk = NEW_UNSET(&arena, uint8_t, CHUNK_BYTES);
    ssize_t size = -1;
    while (fd >= 0 && (size = read(fd, chunk, CHUNK_BYTES)) > 0) {
        hasher_add(hasher, bytes_of(chunk, size));
        if (copy >= 0 && !fd_write(copy, bytes_of(chunk, size)))
            return FAIL(error, ERROR_STORAGE, "cannot write the copy of %s: %m", path);
    }
    if (size < 0)
        return FAIL(error, ERROR_NO_FILE, "cannot read %s: %m", path);
    return g_str_equal(hasher_end(hasher).hex, sha256) ||
           FAIL(error, ERROR_NO_FILE, "%s is damaged: its SHA-256 is not its name", path);
}
