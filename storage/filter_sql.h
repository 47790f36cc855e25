/* For storage/ alone: a filter as a condition in SQL. What the user wrote is only ever bound, never written.
 */
#pragma once

#include "storage/db.h"
#include "storage/filter.h"

/* Runs `before` filter `after`, in which ?1 and ?2 are the two values. */
typedef struct {
    const char *before, *after;
    Value first, second;
    bool on_attributes; /* the rows are those of `holders`, and the filter is one test of an attribute */
} FilterQuery;

Rows filter_query(Db *db, FilterQuery query, const Filter *filter, Arena *arena);
