#include "core/methods/harmonic/histograms_kernel.h"

#include <stdlib.h>

/* Compilers know this loop, and make one instruction of each vector of it. */
uint32_t SIMD(sum_of_differences)(const uint8_t *a, const uint8_t *b, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += abs(a[i] - b[i]);
    return sum;
}
