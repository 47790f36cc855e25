/* The scan behind tests on a number. */
#pragma once

#include <stdint.h>

#include "core/base/simd.h"

/* Clears the bit of each value that is not from `low` to `high`. There are 64 values for each word. */
SIMD_DECLARE(void, keep_between, const double *values, double low, double high, uint64_t *bits,
             uint32_t words);
