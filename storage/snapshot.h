/* For storage/ alone: a data folder or a backup, seen from outside while a server may be using it. */
#pragma once

#include "storage/db.h"

#define BACKUP_FILE "backup.db" /* not DATABASE_FILE, so that no server takes a backup for its own */

/* A connection that reads, or NULL. Until `arena` is released, no file of the folder is removed. */
Db *snapshot_open(const char *folder, const char *database, Arena *arena, Error *error);

/* Reads a stored file to its end, and writes it to `copy` unless that is -1. Fails with ERROR_NO_FILE where
 * it is missing or is not what its name says. */
bool file_verify(const char *folder, const char *sha256, int copy, Error *error);
