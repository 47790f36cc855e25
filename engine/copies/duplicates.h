/* Groups of shapes that can stand in for each other.
 *
 * A task finds them in the whole collection. Any part of a group is a group too, so each reader sees the
 * stored groups less the shapes that are gone or outside its scope. */
#pragma once

#include "engine/engine.h"

/* The id of the task, or 0. Its result is {"total", "wasted_bytes"}. */
int64_t duplicates_find(const Call *call);

typedef struct {
    const Filter *filter;
    bool dismissed;     /* lists those alone */
    const char *cursor; /* optional */
    uint32_t limit;
} DuplicateListing;

/* {"groups", "next", "total", "wasted_bytes", "grouped_at"}, most wasted bytes first. */
json_t *duplicates_list(const Call *call, DuplicateListing listing);

/* A group stays dismissed until a shape joins it or one of its files changes. */
json_t *duplicates_dismiss(const Call *call, const char *id, bool dismissed);
