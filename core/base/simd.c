#include "core/base/simd.h"

#include <stdlib.h>
#include <string.h>

static SimdLevel chosen; /* written once, before main */

static SimdLevel best_level(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512vnni") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2"))
        return SIMD_AVX2;
#endif
    return SIMD_BASE;
}

__attribute__((constructor)) static void choose_level(void) {
    static const char *const NAMES[] = {"base", "avx2", "avx512"};
    const char *wanted = getenv("SHAPESEEK_SIMD");
    chosen = best_level();
    for (SimdLevel level = SIMD_BASE; wanted && level < chosen; level++)
        if (strcmp(wanted, NAMES[level]) == 0)
            chosen = level;
}

SimdLevel simd_level(void) {
    return chosen;
}
