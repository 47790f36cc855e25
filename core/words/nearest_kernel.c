/* A matrix product that keeps only each row's maximum, so that the products never leave the registers. */
#include "core/words/nearest.h"

#include "core/base/lanes.h"

enum { ROWS = LANES == 16 ? 12 : LANES == 8 ? 6 : 3, VECTORS = MOST_LANES / LANES };

void SIMD(nearest_words)(const WordIndex *index, Matrix features, uint32_t *nearest) {
    for (uint32_t first = 0; first < features.rows; first += ROWS) {
        const float *rows[ROWS];
        Floats best[ROWS];
        Ints best_word[ROWS];
        for (uint32_t r = 0; r < ROWS; r++) {
            rows[r] = matrix_row(features, first + r < features.rows ? first + r : first);
            best[r] = lanes_all(-INFINITY);
            best_word[r] = (Ints){0};
        }

        const Floats *column = (const Floats *)index->blocks;
        for (uint32_t block = 0; block < index->block_count; block++, column += VECTORS) {
            Floats sums[ROWS][VECTORS] = {0};
            for (uint32_t c = 0; c < index->columns; c++, column += VECTORS)
                for (int r = 0; r < ROWS; r++)
                    for (int v = 0; v < VECTORS; v++)
                        sums[r][v] += rows[r][c] * column[v];
            for (int r = 0; r < ROWS; r++)
                for (int v = 0; v < VECTORS; v++) {
                    Floats product = sums[r][v] + column[v];
                    Ints word = lanes_index() + (int32_t)(block * MOST_LANES + v * LANES);
                    best_word[r] = lanes_select_ints(product > best[r], word, best_word[r]);
                    best[r] = lanes_max(product, best[r]);
                }
        }

        for (uint32_t r = 0; r < ROWS && first + r < features.rows; r++)
            nearest[first + r] = best_word[r][__builtin_ctz(lanes_bits(best[r] == lanes_largest(best[r])))];
    }
}
