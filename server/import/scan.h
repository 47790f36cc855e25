/* The files under the paths that were given: each once, however many links lead to it. None is opened. */
#pragma once

#include "core/base/table.h"
#include "server/import/source.h"

typedef struct Known Known;

typedef enum { KIND_UNSEEN, KIND_MODEL, KIND_ARCHIVE, KIND_OTHER } Kind;

typedef struct {
    Source source;
    const char *name; /* the end of the path: relative to its root */
    uint64_t bytes;
    bool is_root;
    /* Left for the plan to fill in: */
    Kind kind;
    const char *sha256; /* only where it decides something */
    Known *known;       /* what the collection has of it */
    bool unchanged;
    Error *error; /* why it cannot be imported */
} File;

typedef struct {
    const char *path;
    int number; /* of `errno` */
} Unreadable;

typedef struct {
    const char *first_root; /* NULL where none of the paths is there */
    GHashTable *roots;      /* their real paths */
    const char **excludes;
    File **files;
    uint32_t file_count;
    Unreadable *unreadable; /* roots and folders */
    uint32_t unreadable_count;
    GHashTable *by_path; /* the files, also by the paths of their other links */
    GHashTable *passed;  /* the paths that were not looked into */
} Scan;

/* `excludes` is ended by NULL. */
Scan scan_paths(char **paths, uint32_t count, const char **excludes, Arena *arena);

/* The nearest root at or above `path`, or NULL. */
const char *scan_root_of(const Scan *scan, const char *path);

/* Whether the scan would have found a file at `path`, had there been one. */
bool scan_covers(const Scan *scan, const char *path);
