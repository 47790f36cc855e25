/* The principal axes of long vectors, at 4 bits a value, so that they are small enough to build in. */
#pragma once

#include "core/base/simd.h"
#include "core/words/matrix.h"

enum { NIBBLES_A_WORD = 8, STRETCH_VALUES = NIBBLES_A_WORD * MOST_LANES };

/* A stretch of an axis. Value k × MOST_LANES + i is `step` times the signed nibble k of word i, from the top.
 */
typedef struct {
    uint32_t words[MOST_LANES];
    float step;
} Stretch;

/* It is stored as its three arrays, one after another. */
typedef struct {
    const float *mean;
    const float *variances; /* the strongest first */
    const Stretch *stretches;
    uint32_t axes, columns;
} Projection;

#define PROJECTION_BYTES(axes, columns) \
    (sizeof(float) * ((axes) + (columns)) + sizeof(Stretch) * (axes) * ((columns) / STRETCH_VALUES))

/* Fills `stored`, which is aligned as a float. The rows are spoilt; their length is a multiple of
 * STRETCH_VALUES. */
void projection_learn(Matrix rows, uint32_t axes, void *stored, Arena *arena);

Projection projection_load(uint32_t axes, uint32_t columns, const void *stored);

/* Takes the mean from `vector`, and writes where that leaves it along each axis. */
void projection_apply(const Projection *projection, float *vector, float *coordinates, Arena *arena);

/* The coordinates, each times its variance^(−whitening / 2), as a direction in bytes. */
void projection_direction(const Projection *projection, const float *coordinates, float whitening,
                          int8_t *out);

/* Shrinks a centred vector along each axis by (the last axis's variance / this one's)^(whitening / 2). All
 * that lies outside the axes is kept. */
void projection_flatten(const Projection *projection, const float *coordinates, float whitening,
                        float *vector, Arena *arena);

SIMD_DECLARE(float, stretches_dot, const Stretch *stretches, uint32_t count, const float *vector);
SIMD_DECLARE(void, stretches_add, const Stretch *stretches, uint32_t count, float factor, float *vector);
