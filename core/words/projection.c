#include "core/words/projection.h"

#include <math.h>
#include <string.h>

#include "core/words/pca.h"

enum { LARGEST_NIBBLE = 7 };

static Stretch stretch_of(const float *values) {
    Stretch stretch = {0};
    for (int i = 0; i < STRETCH_VALUES; i++)
        stretch.step = fmaxf(stretch.step, fabsf(values[i]) / LARGEST_NIBBLE);
    for (int i = 0; stretch.step > 0 && i < STRETCH_VALUES; i++) {
        uint32_t *word = &stretch.words[i % MOST_LANES];
        *word = *word << 4 | (lrintf(values[i] / stretch.step) & 15);
    }
    return stretch;
}

void projection_learn(Matrix rows, uint32_t axes, void *stored, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    Pca pca = pca_learn(rows, axes, arena);
    float *mean = stored, *variances = mean + rows.columns;
    Stretch *stretches = (Stretch *)(variances + axes);
    memcpy(mean, pca.mean, sizeof(float) * rows.columns);
    memcpy(variances, pca.variances, sizeof(float) * axes);
    for (size_t s = 0; s < (size_t)axes * rows.columns / STRETCH_VALUES; s++)
        stretches[s] = stretch_of(pca.axes.values + s * STRETCH_VALUES);
    arena_release(arena, scratch);
}

Projection projection_load(uint32_t axes, uint32_t columns, const void *stored) {
    const float *mean = stored, *variances = mean + columns;
    return (Projection){mean, variances, (const Stretch *)(variances + axes), axes, columns};
}

void projection_apply(const Projection *projection, float *vector, float *coordinates) {
    uint32_t count = projection->columns / STRETCH_VALUES;
    for (uint32_t c = 0; c < projection->columns; c++)
        vector[c] -= projection->mean[c];
    for (uint32_t a = 0; a < projection->axes; a++)
        coordinates[a] = SIMD(stretches_dot)(projection->stretches + a * count, count, vector);
}

static float shrinkage(const Projection *projection, uint32_t axis, float whitening) {
    return powf(projection->variances[projection->axes - 1] / projection->variances[axis], whitening / 2);
}

void projection_direction(const Projection *projection, const float *coordinates, float whitening,
                          int8_t *out) {
    float largest = 1e-30f;
    for (uint32_t a = 0; a < projection->axes; a++)
        largest = fmaxf(largest, fabsf(coordinates[a] * shrinkage(projection, a, whitening)));
    for (uint32_t a = 0; a < projection->axes; a++)
        out[a] = lrintf(coordinates[a] * shrinkage(projection, a, whitening) / largest * INT8_MAX);
}

void projection_flatten(const Projection *projection, const float *coordinates, float whitening,
                        float *vector) {
    uint32_t count = projection->columns / STRETCH_VALUES;
    for (uint32_t a = 0; a < projection->axes; a++) {
        float change = coordinates[a] * (shrinkage(projection, a, whitening) - 1);
        SIMD(stretches_add)(projection->stretches + a * count, count, change, vector);
    }
}
