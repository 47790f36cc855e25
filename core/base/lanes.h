/* The vectors of kernel files (see simd.h), as wide as the level being compiled.
 *
 * Arithmetic and comparisons are the compiler's own; a comparison gives a mask of Ints, −1 where it holds.
 * This is the one place for what vector extensions cannot say. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

#include "core/base/simd.h"

#if defined(__AVX512F__)
#define LANES 16
#define X86(operation) _mm512_##operation
#elif defined(__AVX2__)
#define LANES 8
#define X86(operation) _mm256_##operation
#elif defined(__SSE2__)
#define LANES 4
#define X86(operation) _mm_##operation
#else
#define LANES 4
#endif

#ifdef X86
#include <immintrin.h>
#endif

/* They may stand at any address of their element, so `*(Floats *)&array[i]` is a load or a store. */
typedef float Floats __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
typedef int32_t Ints __attribute__((vector_size(4 * LANES), aligned(4), may_alias));

#define EACH_LANE(lane) for (int lane = 0; (lane) < LANES; (lane)++)

static inline Floats lanes_load(const float *from) {
    return *(const Floats *)from;
}

static inline void lanes_store(float *to, Floats value) {
    *(Floats *)to = value;
}

static inline Floats lanes_all(float value) {
    return value - (Floats){0};
}

/* 0, 1, 2, … */
static inline Ints lanes_index(void) {
    static const int32_t INDEX[MOST_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const Ints *)INDEX;
}

static inline Floats lanes_to_floats(Ints value) {
    return __builtin_convertvector(value, Floats);
}

/* Rounds towards zero. */
static inline Ints lanes_to_ints(Floats value) {
    return __builtin_convertvector(value, Ints);
}

static inline Ints lanes_select_ints(Ints mask, Ints yes, Ints no) {
    return (mask & yes) | (~mask & no);
}

static inline Floats lanes_select(Ints mask, Floats yes, Floats no) {
    return (Floats)lanes_select_ints(mask, (Ints)yes, (Ints)no);
}

static inline Floats lanes_abs(Floats value) {
    return (Floats)((Ints)value & INT32_MAX);
}

static inline Floats lanes_min(Floats a, Floats b) {
#ifdef X86
    return X86(min_ps)(a, b);
#else
    return lanes_select(a < b, a, b);
#endif
}

static inline Floats lanes_max(Floats a, Floats b) {
#ifdef X86
    return X86(max_ps)(a, b);
#else
    return lanes_select(a > b, a, b);
#endif
}

static inline Floats lanes_sqrt(Floats value) {
#ifdef X86
    return X86(sqrt_ps)(value);
#else
    EACH_LANE (lane)
        value[lane] = sqrtf(value[lane]);
    return value;
#endif
}

/* One bit for each lane of a mask. */
static inline uint32_t lanes_bits(Ints mask) {
#if LANES == 16
    return _mm512_movepi32_mask((__m512i)mask);
#elif defined(X86)
    return X86(movemask_ps)((Floats)mask);
#else
    uint32_t bits = 0;
    EACH_LANE (lane)
        bits |= (mask[lane] & 1) << lane;
    return bits;
#endif
}

static inline float lanes_sum(Floats value) {
#if LANES == 16
    return _mm512_reduce_add_ps(value);
#else
    float sum = 0;
    for (int lane = 0; lane < LANES; lane += 4)
        sum += (value[lane] + value[lane + 2]) + (value[lane + 1] + value[lane + 3]);
    return sum;
#endif
}

static inline float lanes_largest(Floats value) {
#if LANES == 16
    return _mm512_reduce_max_ps(value);
#else
    float largest = value[0];
    EACH_LANE (lane)
        largest = value[lane] > largest ? value[lane] : largest;
    return largest;
#endif
}

static inline Ints lanes_gather(const int32_t *table, Ints index) {
    Ints value;
    EACH_LANE (lane)
        value[lane] = table[index[lane]];
    return value;
}
