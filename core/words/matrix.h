/* Rows of floats: features, words, axes. */
#pragma once

#include "core/base/arena.h"
#include "core/base/random.h"

typedef struct {
    float *values; /* row after row */
    uint32_t rows, columns;
} Matrix;

/* Zeroed. */
Matrix matrix_new(uint32_t rows, uint32_t columns, Arena *arena);

static inline float *matrix_row(Matrix matrix, size_t row) {
    return matrix.values + row * matrix.columns;
}

/* A view of `count` rows from `first` on, or of as many as are left. */
static inline Matrix matrix_slice(Matrix matrix, uint32_t first, uint32_t count) {
    uint32_t left = matrix.rows - first;
    return (Matrix){matrix_row(matrix, first), count < left ? count : left, matrix.columns};
}

/* A copy of `count` different rows, or of all where there are fewer, in random order. */
Matrix matrix_sample(Matrix matrix, uint32_t count, Random *random, Arena *arena);

/* a bᵀ: every row of `a` times every row of `b`, into `products`. */
void matrix_dot_rows(Matrix a, Matrix b, float *products);

/* Scales a vector to that length. Zero stays zero. */
void vector_set_length(float *values, uint32_t count, float length);
