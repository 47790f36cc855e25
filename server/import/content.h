/* Looking into files without parsing them, which is for the server's confined helpers. On failure the reason
 * is in `errno`. */
#pragma once

#include "server/import/scan.h"

/* By its name and its first bytes. KIND_UNSEEN on failure. */
Kind file_kind(const File *file);

/* NULL on failure. */
const char *file_sha256(const char *path, Arena *arena);
