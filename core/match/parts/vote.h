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

/* The best hundred for the whole query, and fewer for each other piece, by rising row. A shape may enter at
 * the query's size and at one other. */
Candidates vote(QueryKeys keys, Segments segments, Arena *arena);

/* The first of the codes from `from` on that differs from `code` in fewer than `bound` bits, or `end`. */
SIMD_DECLARE(uint32_t, next_near_code, const uint64_t *codes, uint32_t from, uint32_t end, uint64_t code,
             int bound);
