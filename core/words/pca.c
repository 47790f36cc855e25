#include "core/words/pca.h"

#include <cblas.h>
#include <lapacke.h>
#include <math.h>

static float *centre(Matrix rows, Arena *arena) {
    float *mean = NEW(arena, float, rows.columns);
    for (uint32_t r = 0; r < rows.rows; r++)
        cblas_saxpy(rows.columns, 1.0f / rows.rows, matrix_row(rows, r), 1, mean, 1);
    for (uint32_t r = 0; r < rows.rows; r++)
        cblas_saxpy(rows.columns, -1, mean, 1, matrix_row(rows, r), 1);
    return mean;
}

Pca pca_learn(Matrix rows, uint32_t count, Arena *arena) {
    Pca pca = {centre(rows, arena), matrix_new(count, rows.columns, arena), NEW(arena, float, count)};
    ArenaMark scratch = arena_mark(arena);

    /* Xᵀ X and X Xᵀ have the same eigenvalues, and Xᵀ carries the vectors of one to the other: take the
     * smaller. */
    bool wide = rows.columns > rows.rows;
    uint32_t side = wide ? rows.rows : rows.columns;
    Matrix square = matrix_new(side, side, arena), vectors = matrix_new(count, side, arena);
    cblas_ssyrk(CblasRowMajor, CblasLower, wide ? CblasNoTrans : CblasTrans, side,
                wide ? rows.columns : rows.rows, -1.0f / rows.rows, rows.values, rows.columns, 0,
                square.values, side);
    float *values = NEW(arena, float, side); /* negated above, so that the strongest come first */
    lapack_int found, *support = NEW(arena, lapack_int, 2 * side);
    LAPACKE_ssyevr(LAPACK_COL_MAJOR, 'V', 'I', 'U', side, square.values, side, 0, 0, 1, count, 0, &found,
                   values, vectors.values, side, support);
    if (wide)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, rows.columns, side, 1, vectors.values,
                    side, rows.values, rows.columns, 0, pca.axes.values, rows.columns);
    else
        cblas_scopy(count * side, vectors.values, 1, pca.axes.values, 1);

    for (uint32_t a = 0; a < count; a++) {
        float *axis = matrix_row(pca.axes, a), length = cblas_snrm2(rows.columns, axis, 1);
        /* LAPACK's signs are arbitrary, so the largest value is made positive. */
        float largest = axis[cblas_isamax(rows.columns, axis, 1)];
        cblas_sscal(rows.columns, length > 0 ? copysignf(1 / length, largest) : 0, axis, 1);
        pca.variances[a] = fmaxf(-values[a], 0);
    }
    arena_release(arena, scratch);
    return pca;
}
