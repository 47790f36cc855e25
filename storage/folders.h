/* Small steps on files and folders. Those that fail leave the reason in `errno`. */
#pragma once

#include "core/base/arena.h"

/* Closes `fd` with the arena, and returns it. Accepts -1. */
int fd_kept(int fd, Arena *arena);

uint64_t fd_size(int fd);
bool fd_write(int fd, Bytes bytes);

/* Puts a file, or a folder's list of names, on disk. */
bool path_sync(const char *path);

/* Removes a folder with all that is in it, and follows no link. */
void folder_remove(const char *path);
