/* The folder of inverted files: postings/CODEBOOK-AFTER-LAST-SERIAL, each a segment that never changes.
 *
 * They are a cache of the database's signatures. No row names them, and any may be removed while no server
 * runs. */
#pragma once

#include "storage/spool.h"

#define SEGMENTS_FOLDER "postings"

typedef struct {
    int64_t codebook;
    int64_t after, last; /* it covers the shapes whose rows are past one, and up to the other */
    int64_t serial;      /* the latest change when it was written */
} SegmentName;

/* By codebook, then by `after`, and the longest first. Makes the folder where there is none. */
bool segments_list(const Store *store, Arena *arena, SegmentName **names, uint32_t *count, Error *error);

/* Puts an ended upload on disk for good, under that name. */
bool segments_keep(Spool *spool, SegmentName name, Error *error);

/* The file in memory, for as long as `arena`, even once it is removed. Empty on failure. */
Bytes segments_map(const Store *store, SegmentName name, Arena *arena);

void segments_remove(const Store *store, SegmentName name);
