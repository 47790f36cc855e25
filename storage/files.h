/* The folder of uploads and working meshes: files/ab/abcdef…, each named by its SHA-256.
 *
 * A file is synced, with its folder, before a row names it, and goes some time after its last row. */
#pragma once

#include "storage/spool.h"

enum { FILE_SHELVES = 256 }; /* the subfolders */

/* Between these two, no file is removed. They enclose `files_keep` and the commit that names the file. */
void files_hold(Store *store);
void files_let_go(Store *store);

/* Puts an ended upload on disk for good. Slow, and best done before `files_hold`. */
bool files_sync(const Spool *spool, Error *error);

/* Gives a synced upload its place. */
bool files_keep(Spool *spool, Error *error);

/* Where a file lies under a data folder, or a backup of one. */
const char *files_path(const char *folder, const char *sha256, Arena *arena);

/* A descriptor for reading, closed with the arena; -1 on failure. ERROR_NO_FILE means that the file has gone,
 * as when its shape was deleted a moment ago. */
int files_open(const Store *store, const char *sha256, Arena *arena, Error *error);
bool files_read(const Store *store, const char *sha256, Arena *arena, Bytes *out, Error *error);

/* Removes some of the files that have lost their last row. Sets `more` where others are left. */
bool files_collect(Store *store, bool *more, Error *error);

/* Removes the files of one shelf that a crash left without a row. */
bool files_sweep(Store *store, uint32_t shelf, Error *error);

/* The rest is for storage/ alone. */

/* Makes the folders of a data folder or a backup, and empties its spool. */
bool files_prepare(const char *folder, Error *error);

bool files_exist(const char *folder);

/* Takes a flock that other processes see, until `arena` is released: exclusive to remove files, and shared to
 * keep them from being removed. */
bool files_lock_folder(const char *folder, int operation, Arena *arena);

typedef struct {
    const char **at;
    uint32_t count;
} FileNames;

/* Those of a shelf that no row names. */
FileNames files_unused(Db *db, const char *folder, uint32_t shelf, Arena *arena);
