/* Sorting by integer keys in linear time. */
#pragma once

#include "core/base/arena.h"

/* The numbers below `count` by rising key, and those of equal keys in their own order. */
uint32_t *order_by_keys(const uint32_t *keys, uint32_t count, Arena *arena);

/* A key that rises with a float that is not negative. */
static inline uint32_t key_of_float(float value) {
    union {
        float value;
        uint32_t bits;
    } both = {value};
    return both.bits;
}
