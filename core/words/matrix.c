#include "core/words/matrix.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

Matrix matrix_new(uint32_t rows, uint32_t columns, Arena *arena) {
    return (Matrix){NEW(arena, float, (size_t)rows *columns), rows, columns};
}

Matrix matrix_sample(Matrix matrix, uint32_t count, Random *random, Arena *arena) {
    Matrix sample = matrix_new(count < matrix.rows ? count : matrix.rows, matrix.columns, arena);
    uint32_t *order = NEW_UNSET(arena, uint32_t, matrix.rows);
    random_permutation(random, order, matrix.rows);
    for (uint32_t r = 0; r < sample.rows; r++)
        memcpy(matrix_row(sample, r), matrix_row(matrix, order[r]), matrix.columns * sizeof(float));
    arena_free(arena, order);
    return sample;
}

void matrix_dot_rows(Matrix a, Matrix b, float *products) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, a.rows, b.rows, a.columns, 1, a.values, a.columns,
                b.values, b.columns, 0, products, b.rows);
}

void vector_set_length(float *values, uint32_t count, float length) {
    float square = cblas_sdot(count, values, 1, values, 1);
    if (square > 0)
        cblas_sscal(count, length / sqrtf(square), values, 1);
}
