#include "core/methods/spectral/bags.h"

#include <stddef.h>

/* No sum passes BAG_MASS, so the compiler's vectors can stay 16 bits wide throughout. */
uint32_t SIMD(shared_mass)(const uint16_t *a, const uint16_t *b, uint32_t bins) {
    uint16_t sum = 0;
    for (size_t i = 0; i < (size_t)bins / BAG_PADDING * BAG_PADDING; i++)
        sum += a[i] < b[i] ? a[i] : b[i];
    return sum;
}
