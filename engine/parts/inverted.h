/* The inverted files of part search, one for each keypoint codebook.
 *
 * Each is a chain of segments on disk that covers the shapes up to some row. The few shapes past it are read
 * from the database by every search. So writers know nothing of it, and whatever has been committed is found.
 */
#pragma once

#include <stdatomic.h>

#include "core/match/parts/postings.h"
#include "engine/search/index.h"

typedef struct Inverted Inverted;

/* Maps the segments that fit the database, and removes the others. Comes before any write. Long work ends
 * early once `interrupted` is set. NULL on failure. */
Inverted *inverted_open(Store *store, Indexes *indexes, const atomic_bool *interrupted, Error *error);
void inverted_close(Inverted *inverted);

/* For one thread, now and then: writes segments for new shapes, merges small ones, and removes what is of no
 * more use. Unless `thorough`, it looks only where shapes have changed since the last time. */
bool inverted_follow(Inverted *inverted, bool thorough, Error *error);

/* All of a codebook's shapes, for as long as `arena`. */
bool inverted_segments(Inverted *inverted, int64_t codebook, Arena *arena, Segments *out, Error *error);

/* Sets `wanted` in each. */
void segments_want(Segments segments, const Selection *selection, Arena *arena);
