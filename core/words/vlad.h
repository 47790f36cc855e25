/* VLAD (Jégou et al. 2010): many features become one vector, the sum for each word of how the features
 * nearest to it differ from it.
 *
 * Departure from the paper: each difference, and then each word's sum, is given unit length (Delhumeau et al.
 * 2013; Arandjelović and Zisserman 2013), so that no common kind of feature drowns the rest. */
#pragma once

#include "core/words/nearest.h"

typedef struct {
    uint32_t columns; /* of a feature */
    uint32_t axes;    /* that a PCA reduces it to; a multiple of MOST_LANES */
    uint32_t words;
    bool whitened; /* the axes are scaled to equal variances */
} VladShape;

/* A vocabulary is this many floats: the axes, then the words. */
#define VLAD_VOCABULARY_FLOATS(columns, axes, words) ((axes) * ((columns) + (words)))

/* Fills `vocabulary`. `sample` is spoilt. */
void vlad_learn(VladShape shape, Matrix sample, float *vocabulary, Arena *arena);

typedef struct {
    Matrix axes, words;
    WordIndex index;
} Vlad;

/* The result points into `vocabulary`. */
Vlad vlad_load(VladShape shape, const float *vocabulary, Arena *arena);

/* Writes words × axes values, of length `length` together. */
void vlad_encode(const Vlad *vlad, Matrix features, float length, float *out, Arena *arena);

/* Its two halves: the plain sums, which add up over sets of features, and their scaling in place. */
void vlad_sum(const Vlad *vlad, Matrix features, float *out, Arena *arena);
void vlad_scale(const Vlad *vlad, float length, float *sums);

/* Adds to a row of `sums` the direction from each feature's nearest word to it. */
SIMD_DECLARE(void, vlad_add, Matrix features, const uint32_t *nearest, Matrix words, Matrix sums);
