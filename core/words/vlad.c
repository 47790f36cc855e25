#include "core/words/vlad.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/words/kmeans.h"
#include "core/words/pca.h"

enum { BATCH = 384 }; /* features at a time, so that they stay in the cache */

void vlad_learn(VladShape shape, Matrix sample, float *vocabulary, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    Pca pca = pca_learn(sample, shape.axes, arena);
    for (uint32_t a = 0; shape.whitened && a < shape.axes; a++)
        cblas_sscal(shape.columns, 1 / sqrtf(pca.variances[a]), matrix_row(pca.axes, a), 1);

    /* The words are moved to where the mean lies, so that encoding need not centre the features. */
    Matrix reduced = matrix_new(sample.rows, shape.axes, arena), mean = matrix_new(1, shape.axes, arena);
    matrix_dot_rows(sample, pca.axes, reduced.values);
    matrix_dot_rows((Matrix){pca.mean, 1, shape.columns}, pca.axes, mean.values);
    Matrix words = kmeans(reduced, (KMeansOptions){.words = shape.words}, arena);
    for (uint32_t w = 0; w < shape.words; w++)
        cblas_saxpy(shape.axes, 1, mean.values, 1, matrix_row(words, w), 1);

    memcpy(vocabulary, pca.axes.values, sizeof(float) * shape.axes * shape.columns);
    memcpy(vocabulary + shape.axes * shape.columns, words.values, sizeof(float) * shape.words * shape.axes);
    arena_release(arena, scratch);
}

Vlad vlad_load(VladShape shape, const float *vocabulary, Arena *arena) {
    Matrix axes = {(float *)vocabulary, shape.axes, shape.columns};
    Matrix words = {matrix_row(axes, shape.axes), shape.words, shape.axes};
    return (Vlad){axes, words, word_index(words, arena)};
}

void vlad_sum(const Vlad *vlad, Matrix features, float *out, Arena *arena) {
    Matrix sums = {out, vlad->words.rows, vlad->words.columns};
    memset(out, 0, sizeof(float) * sums.rows * sums.columns);
    float *room = NEW_UNSET(arena, float, BATCH *sums.columns);
    for (uint32_t first = 0; first < features.rows; first += BATCH) {
        Matrix batch = matrix_slice(features, first, BATCH), reduced = {room, batch.rows, sums.columns};
        uint32_t nearest[BATCH];
        matrix_dot_rows(batch, vlad->axes, reduced.values);
        SIMD(nearest_words)(&vlad->index, reduced, nearest);
        SIMD(vlad_add)(reduced, nearest, vlad->words, sums);
    }
    arena_free(arena, room);
}

void vlad_scale(const Vlad *vlad, float length, float *sums) {
    Matrix rows = {sums, vlad->words.rows, vlad->words.columns};
    for (uint32_t w = 0; w < rows.rows; w++)
        vector_set_length(matrix_row(rows, w), rows.columns, 1);
    vector_set_length(sums, rows.rows * rows.columns, length);
}

void vlad_encode(const Vlad *vlad, Matrix features, float length, float *out, Arena *arena) {
    vlad_sum(vlad, features, out, arena);
    vlad_scale(vlad, length, out);
}
