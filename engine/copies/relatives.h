/* The copies and variants of one shape: candidates from the index, verified by the helpers. */
#pragma once

#include "engine/collection.h"
#include "engine/copies/judging.h"
#include "engine/search/index.h"
#include "storage/duplicates.h"

/* Two exports of one surface differ in their extents by less than this share. */
static const double SAME_EXTENT = 0.03;

typedef struct {
    const Collection *collection;
    const Subject *subject;
    const Signatures *signatures; /* the subject's */
    uint32_t wanted;
    bool thrifty; /* only candidates that look much alike are verified */
} RelativesQuery;

/* Best first; there may be more than were wanted. Those that it has looked at leave `allowed`. */
bool relatives_find(const Call *call, const RelativesQuery *query, Selection *allowed, Relatives *out);
