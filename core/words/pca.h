/* Principal components. */
#pragma once

#include "core/words/matrix.h"

typedef struct {
    float *mean;
    Matrix axes;      /* rows of unit length, the strongest first */
    float *variances; /* along each axis */
} Pca;

/* The `count` strongest axes of the rows, which it centres in place. `count` is below the number of rows,
 * and at most their length. */
Pca pca_learn(Matrix rows, uint32_t count, Arena *arena);
