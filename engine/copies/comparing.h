/* What changed from one shape to another. */
#pragma once

#include "core/match/compare.h"
#include "engine/engine.h"
#include "storage/spool.h"

/* A shape of the call's collection or, without an id, a file. */
typedef struct {
    const char *id;
    const Spool *file;
    double unit; /* the file's, as in ReadOptions */
} Compared;

json_t *shapes_compare(const Call *call, const Compared sides[2], CompareOptions options);
