#include "core/words/kmeans.h"

#include <string.h>

#include "core/words/nearest.h"

enum { USUAL_STEPS = 20 };

/* Moves each word to the mean of its members, and a word without any to a random feature. */
static void recentre(Matrix features, const uint32_t *owners, Matrix words, Random *random, Arena *arena) {
    double *sums = NEW(arena, double, (size_t)words.rows *words.columns);
    uint32_t *counts = NEW(arena, uint32_t, words.rows);
    for (uint32_t r = 0; r < features.rows; r++) {
        counts[owners[r]]++;
        for (uint32_t c = 0; c < words.columns; c++)
            sums[(size_t)owners[r] * words.columns + c] += matrix_row(features, r)[c];
    }
    for (uint32_t w = 0; w < words.rows; w++) {
        const float *spare = matrix_row(features, random_below(random, features.rows));
        for (uint32_t c = 0; c < words.columns; c++)
            matrix_row(words, w)[c] = counts[w] ? sums[(size_t)w * words.columns + c] / counts[w] : spare[c];
    }
}

Matrix kmeans(Matrix features, KMeansOptions options, Arena *arena) {
    Matrix words = matrix_new(options.words, features.columns, arena);
    ArenaMark scratch = arena_mark(arena);
    Random random = {0};
    Matrix starts = matrix_sample(features, words.rows, &random, arena);
    for (uint32_t w = 0; w < words.rows; w++)
        memcpy(matrix_row(words, w), matrix_row(starts, w % starts.rows), words.columns * sizeof(float));

    uint32_t *owners = NEW(arena, uint32_t, features.rows), *before = NEW(arena, uint32_t, features.rows);
    ArenaMark step_scratch = arena_mark(arena);
    for (uint32_t step = 0; step < (options.steps ? options.steps : USUAL_STEPS); step++) {
        WordIndex index = word_index(words, arena);
        SIMD(nearest_words)(&index, features, owners);
        if (step > 0 && memcmp(owners, before, features.rows * sizeof *owners) == 0)
            break;
        memcpy(before, owners, features.rows * sizeof *owners);
        recentre(features, owners, words, &random, arena);
        arena_release(arena, step_scratch);
    }
    arena_release(arena, scratch);
    return words;
}
