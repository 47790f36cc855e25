/* Cosines between vectors that are kept in a few bits. */
#pragma once

#include <math.h>
#include <stdint.h>

#include "core/base/simd.h"

/* Of two directions in bytes; 0 where either is zero. */
SIMD_DECLARE(float, cosine_of_bytes, const int8_t *a, const int8_t *b, uint32_t count);

/* `size` bytes, a multiple of 64. */
SIMD_DECLARE(uint32_t, differing_bits, const uint8_t *a, const uint8_t *b, uint32_t size);

/* Of two scrambled vectors, from their signs: each differs with a chance of angle / π (Charikar 2002). */
static inline float cosine_of_signs(const uint8_t *a, const uint8_t *b, uint32_t size) {
    return cosf((float)M_PI * SIMD(differing_bits)(a, b, size) / (8 * size));
}
