#include "storage/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/folders.h"
#include "storage/state.h"

enum { COLLECTED_AT_ONCE = 200 };

static const char *shelf_path(const char *folder, uint32_t shelf, Arena *arena) {
    return arena_printf(arena, "%s/files/%02x", folder, shelf);
}

bool files_prepare(const char *folder, Error *error) {
    SCOPED_ARENA(arena);
    const char *spool = arena_printf(&arena, "%s/" SPOOL_FOLDER, folder);
    folder_remove(spool);
    if (mkdir(spool, 0700) != 0)
        return disk_failure(error);
    bool made = false;
    for (uint32_t shelf = 0; shelf < FILE_SHELVES; shelf++) {
        const char *path = shelf_path(folder, shelf, &arena);
        made |= access(path, F_OK) != 0;
        if (made && g_mkdir_with_parents(path, 0700) != 0)
            return disk_failure(error);
    }
    return !made || (path_sync(arena_printf(&arena, "%s/files", folder)) && path_sync(folder)) ||
           disk_failure(error);
}

bool files_exist(const char *folder) {
    SCOPED_ARENA(arena);
    for (uint32_t shelf = 0; shelf < FILE_SHELVES; shelf++) {
        g_autoptr(GDir) entries = g_dir_open(shelf_path(folder, shelf, &arena), 0, NULL);
        if (entries && g_dir_read_name(entries))
            return true;
    }
    return false;
}

bool files_lock_folder(const char *folder, int operation, Arena *arena) {
    int fd = fd_kept(open(arena_printf(arena, "%s/files", folder), O_RDONLY | O_CLOEXEC), arena);
    return fd >= 0 && flock(fd, operation) == 0;
}

void files_hold(Store *store) {
    pthread_rwlock_rdlock(&store->files_lock);
}

void files_let_go(Store *store) {
    pthread_rwlock_unlock(&store->files_lock);
}

const char *files_path(const char *folder, const char *sha256, Arena *arena) {
    return arena_printf(arena, "%s/files/%.2s/%s", folder, sha256, sha256);
}

bool files_sync(const Spool *spool, Error *error) {
    return !spool->path || path_sync(spool->path) || disk_failure(error);
}

bool files_keep(Spool *spool, Error *error) {
    SCOPED_ARENA(arena);
    const char *path = files_path(spool->store->folder, spool->sha256.hex, &arena);
    if (!spool->path)
        return access(path, F_OK) == 0 || disk_failure(error);
    /* Over a file of the same name too: that mends one that was damaged. */
    if (rename(spool->path, path) != 0)
        return disk_failure(error);
    spool->path = NULL;
    g_autofree char *shelf = g_path_get_dirname(path);
    return path_sync(shelf) || disk_failure(error);
}

int files_open(const Store *store, const char *sha256, Arena *arena, Error *error) {
    int fd = fd_kept(open(files_path(store->folder, sha256, arena), O_RDONLY | O_CLOEXEC), arena);
    if (fd < 0)
        error_set(error, errno == ENOENT ? ERROR_NO_FILE : ERROR_STORAGE, "cannot open the file %s: %m",
                  sha256);
    return fd;
}

bool files_read(const Store *store, const char *sha256, Arena *arena, Bytes *out, Error *error) {
    SCOPED_ARENA(scratch);
    int fd = files_open(store, sha256, &scratch, error);
    if (fd < 0)
        return false;
    size_t size = fd_size(fd);
    uint8_t *data = NEW_UNSET(arena, uint8_t, size);
    *out = bytes_of(data, size);
    return read(fd, data, size) == (ssize_t)size ||
           FAIL(error, ERROR_STORAGE, "cannot read the file %s: %m", sha256);
}

static bool is_used(Db *db, const char *name) {
    return INTEGER_OF(db, "SELECT EXISTS (SELECT 1 FROM used_files WHERE file = ?)", TEXT(name)) ||
           db->error.code;
}

FileNames files_unused(Db *db, const char *folder, uint32_t shelf, Arena *arena) {
    g_autoptr(GDir) entries = g_dir_open(shelf_path(folder, shelf, arena), 0, NULL);
    FileNames names = {0};
    for (const char *name; entries && (name = g_dir_read_name(entries));)
        if (is_sha256(name) && !is_used(db, name))
            *APPEND(arena, names.at, names.count) = arena_printf(arena, "%s", name);
    return names;
}

/* Looks again with the files' lock to itself, when nobody is about to name one. */
static bool remove_unused(Store *store, FileNames names, Error *error) {
    SCOPED_ARENA(arena);
    pthread_rwlock_wrlock(&store->files_lock);
    Db *db = store_read(store);
    for (uint32_t i = 0; i < names.count; i++)
        if (!is_used(db, names.at[i]))
            unlink(files_path(store->folder, names.at[i], &arena));
    pthread_rwlock_unlock(&store->files_lock);
    return store_done(db, error);
}

bool files_collect(Store *store, bool *more, Error *error) {
    SCOPED_ARENA(arena);
    *more = false;
    if (!files_lock_folder(store->folder, LOCK_EX | LOCK_NB, &arena))
        return true; /* a backup is under way */
    FileNames names = {0};
    Db *db = store_read(store);
    for (Rows rows = QUERY(db, "SELECT file FROM released_files LIMIT ?", INT(COLLECTED_AT_ONCE));
         rows_next(rows);)
        *APPEND(&arena, names.at, names.count) = row_text(rows, 0, &arena);
    if (!store_done(db, error))
        return false;
    if (!names.count)
        return true;

    /* Struck off first, so that a file that loses its last row from now on is listed again. */
    db = store_write(store);
    for (uint32_t i = 0; i < names.count; i++)
        EXECUTE(db, "DELETE FROM released_files WHERE file = ?", TEXT(names.at[i]));
    bool struck = store_commit(db, error);
    *more = struck && names.count == COLLECTED_AT_ONCE;
    return remove_unused(store, names, error) && struck;
}

bool files_sweep(Store *store, uint32_t shelf, Error *error) {
    SCOPED_ARENA(arena);
    if (!files_lock_folder(store->folder, LOCK_EX | LOCK_NB, &arena))
        return true;
    Db *db = store_read(store);
    FileNames names = files_unused(db, store->folder, shelf, &arena);
    return store_done(db, error) && (!names.count || remove_unused(store, names, error));
}
