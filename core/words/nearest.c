#include "core/words/nearest.h"

#include <math.h>

WordIndex word_index(Matrix words, Arena *arena) {
    uint32_t block_count = (words.rows + MOST_LANES - 1) / MOST_LANES;
    size_t block_size = (size_t)(words.columns + 1) * MOST_LANES;
    float *blocks = NEW(arena, float, block_count *block_size);
    for (uint32_t w = 0; w < block_count * MOST_LANES; w++) {
        float *lane = blocks + w / MOST_LANES * block_size + w % MOST_LANES;
        float square = w < words.rows ? 0 : INFINITY; /* padding is never the nearest */
        for (uint32_t c = 0; w < words.rows && c < words.columns; c++) {
            float value = lane[c * MOST_LANES] = matrix_row(words, w)[c];
            square += value * value;
        }
        lane[words.columns * MOST_LANES] = -square / 2;
    }
    return (WordIndex){blocks, block_count, words.columns};
}
