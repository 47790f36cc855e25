/* Spectral amplitudes of many small banded problems at once, one in each vector lane.
 *
 * The amplitude c_k is the length of (h_k · x, h_k · y, h_k · z), for the kth eigenvector h_k of a symmetric
 * matrix. No eigenvector is formed. Plane rotations make the matrix tridiagonal (Schwarz 1968), and turn x, y
 * and z along with it; bisection on Sturm counts finds the lowest eigenvalues; and a twisted factorisation
 * (Parlett and Dhillon 1997) gives the three products for each. */
#pragma once

#include "core/base/arena.h"
#include "core/base/simd.h"
#include "core/base/vec3.h"

typedef struct {
    uint16_t row, column; /* row > column */
    float value;
} BandEntry;

typedef struct {
    float diagonal;
    Vec3 signal; /* x, y, z */
} BandRow;

/* A matrix without negative eigenvalues, whose entries lie within `width` of the diagonal. Eigenvalues are
 * told apart down to 4 millionths of the largest; closer ones get the same amplitude. */
typedef struct {
    uint32_t size, width, entry_count;
    const BandRow *rows;
    const BandEntry *entries;
    float *amplitudes; /* receives c_1, c_2, …; those that a small matrix lacks are 0 */
} Band;

/* Neighbours in `bands` share a vector and cost as much as the largest of them: sort by size first. */
SIMD_DECLARE(void, band_amplitudes, const Band *bands, uint32_t band_count, uint32_t amplitude_count,
             Arena *arena);
