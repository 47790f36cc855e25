#include "tests/unit/unit.h"

#include "core/words/kmeans.h"
#include "core/words/nearest.h"
#include "core/words/pca.h"

static Matrix noise(uint32_t rows, uint32_t columns, uint64_t seed, Arena *arena) {
    Matrix matrix = matrix_new(rows, columns, arena);
    Random random = {seed};
    for (uint32_t i = 0; i < rows * columns; i++)
        matrix.values[i] = random_normal(&random);
    return matrix;
}

TEST(the_nearest_word_is_the_one_that_a_plain_search_finds) {
    SCOPED_ARENA(arena);
    Matrix words = noise(37, 11, 1, &arena), features = noise(101, 11, 2, &arena);
    WordIndex index = word_index(words, &arena);
    uint32_t nearest[101];
    SIMD(nearest_words)(&index, features, nearest);
    for (uint32_t r = 0; r < features.rows; r++) {
        double squares[37] = {0};
        for (uint32_t w = 0; w < words.rows; w++)
            for (uint32_t c = 0; c < words.columns; c++)
                squares[w] += pow(matrix_row(features, r)[c] - matrix_row(words, w)[c], 2);
        for (uint32_t w = 0; w < words.rows; w++)
            assert_true(squares[nearest[r]] <= squares[w]);
    }
}

TEST(kmeans_finds_the_centres_of_two_clouds) {
    SCOPED_ARENA(arena);
    Matrix features = noise(2000, 3, 3, &arena);
    for (uint32_t r = 0; r < features.rows; r++)
        matrix_row(features, r)[0] += r % 2 ? 10 : -10;
    Matrix words = kmeans(features, (KMeansOptions){.words = 2}, &arena);
    assert_near(matrix_row(words, 0)[0] * matrix_row(words, 1)[0], -100, 2);
}

TEST(pca_finds_a_stretched_axis_in_tall_and_in_wide_data) {
    SCOPED_ARENA(arena);
    for (uint32_t columns = 10; columns <= 1000; columns *= 100) {
        Matrix rows = noise(400, columns, 4, &arena);
        for (uint32_t r = 0; r < rows.rows; r++)
            matrix_row(rows, r)[7] = r % 2 ? 35 : -25;
        Pca pca = pca_learn(rows, 2, &arena);
        assert_near(pca.mean[7], 5, 1e-3);
        assert_near(pca.axes.values[7], 1, 0.01);
        assert_near(pca.variances[0], 900, 5);
    }
}

RUN_TESTS(cmocka_unit_test(the_nearest_word_is_the_one_that_a_plain_search_finds),
          cmocka_unit_test(kmeans_finds_the_centres_of_two_clouds),
          cmocka_unit_test(pca_finds_a_stretched_axis_in_tall_and_in_wide_data))
