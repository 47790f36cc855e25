/* The signature: a histogram of words, and one of the pairs of words on neighbouring patches (Lavoué 2012,
 * section 5.2). Each sums to BAG_MASS, so their L1 distance is twice what they do not share. */
#pragma once

#include <stdint.h>

#include "core/base/simd.h"

enum { BAG_MASS = UINT16_MAX, BAG_PADDING = 2 * MOST_LANES };

typedef struct {
    uint32_t words, pair_words;
    /* The standard bag, then the spatial one: the lower triangle of the symmetric matrix, row after row.
     * Zeros pad each to a multiple of BAG_PADDING. */
    uint16_t bins[];
} Bags;

static inline uint32_t bag_padded(uint32_t bins) {
    return (bins + BAG_PADDING - 1) / BAG_PADDING * BAG_PADDING;
}

static inline uint32_t pair_bin(uint32_t a, uint32_t b) {
    return a > b ? a * (a + 1) / 2 + b : b * (b + 1) / 2 + a;
}

static inline uint32_t standard_bins(const Bags *bags) {
    return bag_padded(bags->words);
}

static inline uint32_t spatial_bins(const Bags *bags) {
    return bag_padded(pair_bin(bags->pair_words, 0));
}

/* Σ min(a, b), from 0 to BAG_MASS. */
SIMD_DECLARE(uint32_t, shared_mass, const uint16_t *a, const uint16_t *b, uint32_t bins);
