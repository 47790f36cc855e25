/* The files that commands are given, and the folders that they work in. */
#pragma once

#include "core/base/arena.h"

/* Closed with the arena. -1 on failure, also for a folder, a pipe or a device. */
int plain_file_open(const char *path, Arena *arena, Error *error);

/* A text file, with \n for any end of a line. NULL on failure. */
char *text_file_read(const char *path, Arena *arena, Error *error);

/* A new, private folder among the temporary files, which goes with the arena. NULL on failure. */
const char *scratch_folder_new(Arena *arena, Error *error);
