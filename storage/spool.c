#include "storage/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "storage/folders.h"
#include "storage/state.h"

enum { ROOM_CHECKED_EVERY = 8 << 20 };

static Sha256 hex_of(const uint8_t digest[32]) {
    Sha256 hash;
    for (size_t i = 0; i < 32; i++)
        snprintf(hash.hex + 2 * i, 3, "%02x", digest[i]);
    return hash;
}

Sha256 sha256_of(Bytes bytes) {
    uint8_t digest[32];
    EVP_Digest(bytes.data, bytes.size, digest, NULL, EVP_sha256(), NULL);
    return hex_of(digest);
}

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
    EVP_MD_CTX_free(spool->hashing);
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
    spool->hashing = EVP_MD_CTX_new();
    EVP_DigestInit(spool->hashing, EVP_sha256());
    arena_defer(arena, discard, spool);
    return spool;
}

bool spool_write(Spool *spool, Bytes bytes, Error *error) {
    bool due = (spool->size + bytes.size) / ROOM_CHECKED_EVERY > spool->size / ROOM_CHECKED_EVERY;
    if (due && spool->kind == SPOOL_UPLOAD && !spool_has_room(spool->store, bytes.size, error))
        return false;
    EVP_DigestUpdate(spool->hashing, bytes.data, bytes.size);
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(spool->fd, bytes.data + done, bytes.size - done);
        if (written < 0)
            return disk_failure(error);
        done += written;
    }
    spool->size += bytes.size;
    return true;
}

void spool_end(Spool *spool) {
    uint8_t digest[32];
    EVP_DigestFinal(spool->hashing, digest, NULL);
    spool->sha256 = hex_of(digest);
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
