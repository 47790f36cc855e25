#include "core/words/projection.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "core/base/share.h"
#include "core/words/pca.h"

enum { LARGEST_NIBBLE = 7, AXES_A_CHORE = 64, STRETCHES_A_CHORE = 20 };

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

/* A vector, and a number for each axis. */
typedef struct {
    const Projection *projection;
    float *vector, *of_axes;
} Product;

static void measure_along_axes(void *context, uint32_t chore, G_GNUC_UNUSED Arena *arena) {
    const Product *product = context;
    const Projection *projection = product->projection;
    uint32_t count = projection->columns / STRETCH_VALUES;
    for (uint32_t a = chore * AXES_A_CHORE; a < MIN((chore + 1) * AXES_A_CHORE, projection->axes); a++)
        product->of_axes[a] = SIMD(stretches_dot)(projection->stretches + a * count, count, product->vector);
}

void projection_apply(const Projection *projection, float *vector, float *coordinates, Arena *arena) {
    for (uint32_t c = 0; c < projection->columns; c++)
        vector[c] -= projection->mean[c];
    share_out((projection->axes + AXES_A_CHORE - 1) / AXES_A_CHORE, measure_along_axes,
              &(Product){projection, vector, coordinates}, arena);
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

static void move_along_axes(void *context, uint32_t chore, G_GNUC_UNUSED Arena *arena) {
    const Product *product = context;
    const Projection *projection = product->projection;
    uint32_t count = projection->columns / STRETCH_VALUES, first = chore * STRETCHES_A_CHORE;
    uint32_t taken = MIN(count - first, STRETCHES_A_CHORE);
    float *part = product->vector + first * STRETCH_VALUES;
    for (uint32_t a = 0; a < projection->axes; a++) {
        const Stretch *stretches = projection->stretches + a * count + first;
        SIMD(stretches_add)(stretches, taken, product->of_axes[a], part);
    }
}

void projection_flatten(const Projection *projection, const float *coordinates, float whitening,
                        float *vector, Arena *arena) {
    float *changes = NEW_UNSET(arena, float, projection->axes);
    for (uint32_t a = 0; a < projection->axes; a++)
        changes[a] = coordinates[a] * (shrinkage(projection, a, whitening) - 1);
    share_out((projection->columns / STRETCH_VALUES + STRETCHES_A_CHORE - 1) / STRETCHES_A_CHORE,
              move_along_axes, &(Product){projection, vector, changes}, arena);
}
