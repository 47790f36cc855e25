#include "core/words/vlad.h"

#include "core/base/lanes.h"

void SIMD(vlad_add)(Matrix features, const uint32_t *nearest, Matrix words, Matrix sums) {
    for (uint32_t r = 0; r < features.rows; r++) {
        const Floats *feature = (Floats *)matrix_row(features, r),
                     *word = (Floats *)matrix_row(words, nearest[r]);
        Floats *sum = (Floats *)matrix_row(sums, nearest[r]), squares = {0};
        for (uint32_t v = 0; v < words.columns / LANES; v++)
            squares += (feature[v] - word[v]) * (feature[v] - word[v]);
        float inverse = 1 / sqrtf(lanes_sum(squares) + 1e-12f);
        for (uint32_t v = 0; v < words.columns / LANES; v++)
            sum[v] += (feature[v] - word[v]) * inverse;
    }
}
