/* Binomial filters, in loops that the compiler turns into vector code. */
#include "core/methods/views/pyramid.h"

static const float BACKGROUND[IMAGE_SIZE];

static inline const float *row_of(const float *image, int size, int y) {
    return y < 0 || y >= size ? BACKGROUND : image + y * size;
}

/* By 1 2 1 along both axes. */
static inline void blur(const float *image, int size, PyramidLevel level) {
    float sums[IMAGE_SIZE + 2] = {0};
    for (int y = 0; y < size; y++) {
        const float *a = row_of(image, size, y - 1), *b = row_of(image, size, y),
                    *c = row_of(image, size, y + 1);
        for (int x = 0; x < size; x++)
            sums[x + 1] = a[x] + 2 * b[x] + c[x];
        uint32_t *restrict pairs = level.pairs + (y + PYRAMID_BORDER) * level.side + PYRAMID_BORDER;
        uint32_t *restrict before = pairs - level.side;
        for (int x = 0; x < size; x++) {
            uint32_t pixel = (int32_t)((sums[x] + 2 * sums[x + 1] + sums[x + 2]) * (PYRAMID_WHITE / 16.0f));
            pairs[x] = pixel;
            before[x] = (before[x] & 0xffff) | pixel << 16;
        }
    }
}

/* By 1 3 3 1, in place: a row of the result ends before any row that is still to be read. */
static inline void halve(float *image, int size) {
    float sums[IMAGE_SIZE + 2] = {0};
    for (int y = 0; y < size; y += 2) {
        const float *a = row_of(image, size, y - 1), *b = row_of(image, size, y);
        const float *c = row_of(image, size, y + 1), *d = row_of(image, size, y + 2);
        for (int x = 0; x < size; x++)
            sums[x + 1] = a[x] + 3 * (b[x] + c[x]) + d[x];
        float *halved = image + y / 2 * (size / 2);
        for (int x = 0; x < size / 2; x++)
            halved[x] = (sums[2 * x] + 3 * (sums[2 * x + 1] + sums[2 * x + 2]) + sums[2 * x + 3]) / 64;
    }
}

void SIMD(pyramid_fill)(Pyramid *pyramid, float *image) {
#pragma GCC unroll 8
    for (int l = 0; l < PYRAMID_LEVELS; l++) {
        blur(image, IMAGE_SIZE >> l, pyramid->levels[l]);
        halve(image, IMAGE_SIZE >> l);
    }
}
