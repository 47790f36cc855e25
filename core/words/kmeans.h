/* k-means (Lloyd 1982), from random starts that are the same every time. */
#pragma once

#include "core/words/matrix.h"

typedef struct {
    uint32_t words;
    uint32_t steps; /* at most; 0: 20 */
} KMeansOptions;

/* The words, as rows. `features` needs one row at least; where it has fewer than words, some words repeat. */
Matrix kmeans(Matrix features, KMeansOptions options, Arena *arena);
