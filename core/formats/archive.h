/* Files that hold files: zip, 7z, RAR and tar, also inside one another. */
#pragma once

#include "core/formats/formats.h"

/* True also for tar inside gzip, bzip2, xz or zstd. False for 3MF, and for one compressed model. It wants the
 * whole file, and reads little of it. */
bool is_archive(Bytes file);

typedef struct {
    const char *path;   /* "parts.zip/lid/top.stl" for a nested one. The archive's own word: never open it */
    Bytes content;      /* empty where there is an error */
    const Error *error; /* why this file could not be unpacked, or NULL */
} ArchiveEntry;

/* The entry, and whatever the visitor takes from the walk's arena, last until it returns. False ends the
 * walk. */
typedef bool ArchiveVisitor(void *context, const ArchiveEntry *entry, Error *error);

/* Visits each regular file. Past a limit on nesting, entries or expansion, it fails before the first visit.
 * It also fails, maybe after some visits, where the visitor does and where the outermost archive is damaged.
 *
 * libarchive gives names in the encoding of the locale, so the program sets LC_CTYPE to C.UTF-8 first. */
bool archive_walk(Bytes file, ArchiveVisitor *visit, void *context, Arena *arena, Error *error);
