/* The nearest word to each feature. */
#pragma once

#include "core/base/simd.h"
#include "core/words/matrix.h"

/* Words laid out for the search: in blocks of MOST_LANES words, each block column after column, and last a
 * column of −|w|² / 2. The nearest word to x is then the one with the largest product with (x, 1). */
typedef struct {
    const float *blocks;
    uint32_t block_count, columns;
} WordIndex;

WordIndex word_index(Matrix words, Arena *arena);

/* Writes one word for each row of `features`. */
SIMD_DECLARE(void, nearest_words, const WordIndex *index, Matrix features, uint32_t *nearest);
