/* Where an imported shape came from. The server keeps this on the shape as an opaque text, so that import
 * needs no state of its own:
 *
 *     file://MACHINE/nas/models/lid.stl?stamp=…&identity=…
 */
#pragma once

#include <sys/stat.h>

#include "core/base/arena.h"

/* No text is NULL: an empty one is not known, or does not apply. */
typedef struct {
    const char *machine;  /* a path means nothing on another one */
    const char *path;     /* absolute; any bytes */
    const char *disk;     /* the folder that would be empty if the file's disk were not mounted */
    const char *volume;   /* tells that folder from another in its place */
    const char *stamp;    /* differs whenever the content may differ */
    const char *identity; /* stays the same when the file is renamed, or edited in place */
    const char *units;
    /* Of an archive's entry: */
    const char *series; /* shared by the archive's entries, through moves and edits */
    const char *sha256; /* of the archive */
    const char *retry;  /* not empty where some of the archive is not in yet */
} Source;

const char *source_text(const Source *source, Arena *arena);

/* False for NULL, and for a text that import did not write. */
bool source_parse(const char *text, Arena *arena, Source *out);

/* A hash of the machine's id. Containers, which have none, all share one. */
const char *this_machine(Arena *arena);

/* Follows links. On failure the reason is in `errno`. */
bool file_status(const char *path, struct statx *out);

const char *stamp_of(const struct statx *status, Arena *arena);
const char *identity_of(const struct statx *status, Arena *arena);

const char *folder_identity(const struct statx *folder, Arena *arena);

/* The same for all the links to one file, and for no other file. */
const char *inode_of(const struct statx *status, Arena *arena);

/* Whether `path` is `folder`, or lies somewhere below it. */
bool path_within(const char *path, const char *folder);
