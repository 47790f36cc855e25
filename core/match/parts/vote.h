/* Voting over the inverted file, with Hamming embedding and weak geometric consistency (Jégou, Douze and
 * Schmid 2008): each query key's nearest postings vote for a shape and a difference of steps, which is the
 * scale.
 *
 * Departure from the paper: a vote weighs by how much nearer its posting is than the key's sixteenth nearest,
 * not by the rarity of its word. So flat and round places, which are near everything, count for nothing. */
#pragma once

#include "core/match/parts/postings.h"
#include "core/match/parts/query.h"

/* Plain data. */
typedef struct {
    int64_t row;
    int16_t shift; /* the shape is 2^(shift / STEPS_AN_OCTAVE) times as large as the query */
    uint16_t piece;
    float votes;
} Candidate;

typedef struct {
    Candidate *at;
    uint32_t count;
} Candidates;

/* The best hundred for the whole query, and fewer for each other piece, with each shape's together. A shape
 * may enter at the query's size and at one other. */
Candidates vote(QueryKeys keys, Segments segments, Arena *arena);

enum { MOST_NEAR_CODES = 48 };

typedef struct {
    uint32_t count;
    uint32_t places[MOST_NEAR_CODES];
    int distances[MOST_NEAR_CODES];
} NearCodes;

/* Lists the codes from `from` on that differ from `code` in fewer than `bound` bits. Returns where it
 * stopped: at `end`, or with a list that is nearly full. */
SIMD_DECLARE(uint32_t, find_near_codes, const uint64_t *codes, uint32_t from, uint32_t end, uint64_t code,
             int bound, NearCodes *out);
