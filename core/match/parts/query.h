/* The keypoints of a query. They are denser than stored ones and on every step of the ladder, so that some
 * fall close to a stored key, at a radius that misses an unknown scale by 9% at most. */
#pragma once

#include "core/match/parts/lexicon.h"

enum { MOST_PIECES = 33, PROBED_WORDS = 4 };

/* What is searched for, each on its own: first the whole query, and then its largest connected components,
 * since neighbours on a plate and supports spoil a part's spin images. */
typedef struct {
    Mesh *at;
    uint32_t count;
} Pieces;

Pieces query_pieces(const Mesh *query, Arena *arena);

/* Plain data. */
typedef struct {
    Oriented at; /* in the query's coordinates */
    int16_t step;
    uint16_t piece;
    float spacing; /* of the words about the vector: how close a match must be to mean something */
    float vector[KEY_DIMENSIONS];
    uint64_t codes[PROBED_WORDS];
    uint16_t words[PROBED_WORDS];
} QueryKey;

/* By piece, and then by step. */
typedef struct {
    const QueryKey *at;
    uint32_t count;
} QueryKeys;

QueryKeys query_keys(Pieces pieces, const Lexicon *lexicon, Arena *arena);
