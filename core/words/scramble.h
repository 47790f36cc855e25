/* A fixed rotation that looks random, in n log n steps (Ailon and Chazelle 2006). It keeps all cosines, and
 * leaves the values about normally distributed with one variance, which suits rounding them to a few bits. */
#pragma once

#include <stdint.h>

/* `count` is a power of two, or a small multiple of a large one. `spare` has room for as many values. */
void scramble(float *values, float *spare, uint32_t count);
