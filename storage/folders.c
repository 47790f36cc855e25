#include "storage/folders.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void close_at(void *fd) {
    close(*(int *)fd);
}

int fd_kept(int fd, Arena *arena) {
    if (fd >= 0)
        arena_defer(arena, close_at, NEW_COPY(arena, int, 1, &fd));
    return fd;
}

uint64_t fd_size(int fd) {
    struct stat status;
    return fstat(fd, &status) == 0 ? status.st_size : 0;
}

bool fd_write(int fd, Bytes bytes) {
    for (ssize_t written; bytes.size; bytes = bytes_of(bytes.data + written, bytes.size - written))
        if ((written = write(fd, bytes.data, bytes.size)) < 0)
            return false;
    return true;
}

bool path_sync(const char *path) {
    SCOPED_ARENA(arena);
    int fd = fd_kept(open(path, O_RDONLY | O_CLOEXEC), &arena);
    return fd >= 0 && fsync(fd) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
