/* Adding shapes. Each gives the id of its task, or 0. */
#pragma once

#include "engine/engine.h"
#include "storage/spool.h"

typedef struct {
    const char *name; /* optional for `shape_put` */
    Spool *spool;     /* ended */
} Upload;

typedef struct {
    json_t *metadata;   /* optional, and checked */
    const char *source; /* optional */
    const char *series; /* optional, for `shapes_post` */
    double unit;        /* as in ReadOptions */
    uint32_t checks;    /* a bit for each Mode in which to search with the new shape */
} UploadOptions;

/* The result is the shape, with "replaced" and, after checks, its "matches". */
int64_t shape_put(const Call *call, const char *id, Upload upload, UploadOptions options);

/* Stores each mesh, and each mesh of each archive, under an id made from its name and content. The result is
 * {"files": an outcome for each}, with the number of each outcome.
 *
 * The uploads of a series are states of one archive. There an id is made from the series and the entry's
 * path, and an entry that has changed replaces its shape, which keeps its metadata. */
int64_t shapes_post(const Call *call, const Upload *uploads, uint32_t count, UploadOptions options);
