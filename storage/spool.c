#include "storage/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "storage/folders.h"
#include "storage/state.h"

enum { ROOM_CHECKED_EVERY = 8 << 20 };

bool disk_failure(Error *error) {
    if (errno == ENOSPC || errno == EDQUOT)
        return FAIL(error, ERROR_DISK_FULL, "the disk of the data folder is full");
    return FAIL(error, ERROR_STORAGE, "cannot write to the data folder: %m");
}

static uint64_t free_bytes(const Store *store) {
    struct statvfs disk;
    return statvfs(store->folder, &disk) == 0 ? disk.f_bavail * disk.f_frsize : 0;
}

uint64_t spool_room(const Store *store) {
    uint64_t available = free_bytes(store);
    return available > store->reserve ? available - store->reserve : 0;
}

bool spool_has_room(const Store *store, SpoolKind kind, uint64_t bytes, Error *error) {
    uint64_t needed = bytes + (kind == SPOOL_UPLOAD ? store->reserve : store->reserve / 2);
    return kind == SPOOL_MEMORY || free_bytes(store) > needed ||
           FAIL(error, ERROR_DISK_FULL,
                "the disk of the data folder is nearly full: this needs more than %lu MB free",
                needed / 1000000);
}

const char *spool_folder(const Store *store, Arena *arena) {
    return arena_printf(arena, "%s/" SPOOL_FOLDER, store->folder);
}

static void discard(void *resource) {
    Spool *spool = resource;
    if (spool->fd >= 0)
        close(spool->fd);
    if (spool->path)
        unlink(spool->path);
}

Spool *spool_new(Store *store, SpoolKind kind, Arena *arena, Error *error) {
    if (kind != SPOOL_SCRATCH && !spool_has_room(store, kind, 0, error))
        return NULL;
    char *path = arena_printf(arena, "%s/XXXXXX", spool_folder(store, arena));
    Spool *spool = NEW(arena, Spool, 1);
    spool->fd = kind == SPOOL_MEMORY ? memfd_create("spool", MFD_CLOEXEC) : mkostemp(path, O_CLOEXEC);
    if (spool->fd < 0) {
        disk_failure(error);
        return NULL;
    }
    if (kind == SPOOL_SCRATCH)
        unlink(path);
    spool->store = store;
    spool->kind = kind;
    spool->path = kind <= SPOOL_DERIVED ? path : NULL;
    spool->hasher = hasher_new(arena);
    arena_defer(arena, discard, spool);
    return spool;
}

bool spool_write(Spool *spool, Bytes bytes, Error *error) {
    bool due = (spool->size + bytes.size) / ROOM_CHECKED_EVERY > spool->size / ROOM_CHECKED_EVERY;
    if (due && !spool_has_room(spool->store, spool->kind, bytes.size, error))
        return false;
    hasher_add(spool->hasher, bytes);
    spool->size += bytes.size;
    return fd_write(spool->fd, bytes) || disk_failure(error);
}

void spool_end(Spool *spool) {
    spool->sha256 = hasher_end(spool->hasher);
    if (spool->path) {
        close(spool->fd);
        spool->fd = -1;
    }
}

int spool_reopen(const Spool *spool, Arena *arena, Error *error) {
    int fd = fd_kept(open(spool->path, O_RDONLY | O_CLOEXEC), arena);
    if (fd < 0)
        disk_failure(error);
    return fd;
}
