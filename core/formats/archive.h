/* Files that hold files: zip, 7z, RAR and tar, also inside one another. */
#pragma once

#include "core/base/arena.h"

/* True also for tar inside gzip, bzip2, xz or zstd. False for 3MF, and for one compressed model. It wants the
 * whole file, and reads little of it. */
bool is_archive(Bytes file);

/* Whether a file in a folder or an archive is meant as a model, by its name or else its content. The others
 * (pictures, texts, G-code) are to be skipped; one of these that cannot be read has failed. The first
 * MODEL_HEAD_SIZE bytes will do. `name` may be a path, or NULL. */
bool looks_like_model(Bytes head, const char *name);

enum { MODEL_HEAD_SIZE = 1 << 16 };

typedef struct {
    const char *path;   /* "parts.zip/lid/top.stl" for a nested one. The archive's own word: never open it */
    Bytes content;      /* empty where there is an error */
    const Error *error; /* why this file could not be unpacked, or NULL */
} ArchiveEntry;

/* The entry, and whatever the visitor takes from the walk's arena, last until it returns. False ends the
 * walk. */
typedef bool ArchiveVisitor(void *context, const ArchiveEntry *entry, Error *error);

/* Visits each regular file. It fails, maybe after some visits, where the visitor does, where the outermost
 * archive is damaged, and past a limit on nesting, entries or expansion.
 *
 * libarchive gives names in the encoding of the locale, so the program sets LC_CTYPE to C.UTF-8 first. */
bool archive_walk(Bytes file, ArchiveVisitor *visit, void *context, Arena *arena, Error *error);
