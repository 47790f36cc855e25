/* The segments on disk that are in use, mapped into memory. Those of one codebook make a chain, in which each
 * covers the rows after those of the one before. Any thread may call these. */
#pragma once

#include <glib.h>

#include "core/match/parts/postings.h"
#include "storage/segments.h"

typedef struct Chains Chains;

/* Maps the segments that fit the database, and removes the others. NULL on failure. */
Chains *chains_open(Store *store, Error *error);
void chains_close(Chains *chains);

/* A chain as it is now. It stays mapped for as long as its arena, whatever replaces it. */
typedef struct {
    Segments segments;
    SegmentName *names;
    int64_t last; /* the row up to which it reaches */
} Chain;

Chain chains_get(Chains *chains, int64_t codebook, Arena *arena);

/* Makes an ended upload the segment of that name: in place of those whose rows it covers, or else at the end
 * of its chain. */
bool chains_put(Chains *chains, Spool *spool, SegmentName name, Error *error);

/* Removes the chains of all codebooks but those in a set of int64_t. */
void chains_keep_only(Chains *chains, GHashTable *codebooks);
