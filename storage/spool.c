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

uint64_t spool_room(const Store *store) {
    struct statvfs disk;
    uint64_t available = statvfs(store->folder, &disk) == 0 ? disk.f_bavail * disk.f_frsize : 0;
    return available > store->reserve ? available - store->reserve : 0;
}

bool spool_has_room(const Store *store, uint64_t bytes, Error *error) {
    return spool_room(store) > bytes ||
           FAIL(error, ERROR_DISK_FULL,
                "the disk of the data folder is nearly full: uploads resume when more than %lu MB are free",
                (store->reserve + bytes) >> 20);
}

const char *spool_folder(const Store *store, Arena *arena) {
    return arena_printf(arena, "%s/spool", store->folder);
}

static void discard(void *resource) {
    Spool *spool = resource;
    if (spool->fd >= 0)
        close(spool->fd);
    if (spool->path)
        unlink(spool->path);
}

Spool *spool_new(Store *store, SpoolKind kind, Arena *arena, Error *error) {
    if (kind == SPOOL_UPLOAD && !spool_has_room(store, 0, error))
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
    spool->path = kind == SPOOL_UPLOAD ? path : NULL;
    spool->hasher = hasher_new(arena);
    arena_defer(arena, discard, spool);
    return spool;
}

bool spool_write(Spool *spool, Bytes bytes, Error *error) {
    bool due = (spool->size + bytes.size) / ROOM_CHECKED_EVERY > spool->size / ROOM_CHECKED_EVERY;
    if (due && spool->kind == SPOOL_UPLOAD && !spool_has_room(spool->store, bytes.size, error))
        return false;
    hasher_add(spool->hasher, bytes);
    spool->size += bytes.size;
    return fd_write(spool->fd, bytes) || disk_failure(error);
}

void spool_end(Spool *spool) {
    spool->sha256 = hasher_end(spool->hasher);
    if (spool->kind == SPOOL_UPLOAD) {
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
