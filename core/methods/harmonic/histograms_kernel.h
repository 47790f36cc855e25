#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/base/simd.h"

/* Σ |a − b| */
SIMD_DECLARE(uint32_t, sum_of_differences, const uint8_t *a, const uint8_t *b, size_t count);
