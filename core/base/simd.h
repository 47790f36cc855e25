/* One binary for every processor: each file of `kernel_sources` is compiled once for each level.
 *
 *     SIMD_DECLARE(float, dot, const float *a, const float *b, size_t count);    in a header
 *     float SIMD(dot)(const float *a, const float *b, size_t count) { … }        in a kernel file
 *     SIMD(dot)(a, b, count)                                                     anywhere
 *
 * Kernel files take their types from lanes.h, and all else in them is static. */
#pragma once

typedef enum {
    SIMD_BASE,   /* SSE2 or NEON */
    SIMD_AVX2,   /* x86-64-v3 */
    SIMD_AVX512, /* x86-64-v4 with VNNI and VPOPCNTDQ: Ice Lake, Zen 4 and later */
} SimdLevel;

/* The most floats in a vector at any level. Pad to this what a kernel reads in whole vectors. */
enum { MOST_LANES = 16 };

/* The best level that this processor has, or a lower one named by SHAPESEEK_SIMD. */
SimdLevel simd_level(void);

#define SIMD_DECLARE(type, name, ...) \
    type name##_base(__VA_ARGS__);    \
    type name##_avx2(__VA_ARGS__);    \
    type name##_avx512(__VA_ARGS__)

#if defined(SIMD_SUFFIX)
#define SIMD_PASTE(name, suffix) name##suffix
#define SIMD_EXPAND(name, suffix) SIMD_PASTE(name, suffix)
#define SIMD(name) SIMD_EXPAND(name, SIMD_SUFFIX)
#elif defined(__x86_64__)
#define SIMD(name) \
    (simd_level() == SIMD_AVX512 ? name##_avx512 : simd_level() == SIMD_AVX2 ? name##_avx2 : name##_base)
#else
#define SIMD(name) name##_base
#endif
