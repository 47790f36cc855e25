/* From features to a few bits: VLAD, projections, scrambling and cosines. */
#include "core/words/cosines.h"
#include "core/words/projection.h"
#include "core/words/scramble.h"
#include "core/words/vlad.h"
#include "tests/unit/unit.h"

static double dot(const float *a, const float *b, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (double)a[i] * b[i];
    return sum;
}

TEST(vlad_counts_directions_from_the_nearest_word_and_every_word_alike) {
    SCOPED_ARENA(arena);
    Matrix vocabulary = matrix_new(16 + 3, 16, &arena), features = matrix_new(1000, 16, &arena);
    for (int a = 0; a < 16; a++)
        matrix_row(vocabulary, a)[a] = 1;
    matrix_row(vocabulary, 16 + 1)[0] = 100;
    matrix_row(vocabulary, 16 + 2)[0] = -100; /* which no feature is near */
    for (uint32_t r = 0; r < 700; r++) {
        float *feature = matrix_row(features, r);
        feature[r < 300 ? 1 : 2] = r < 300 ? 9 : -0.1f;
    }
    matrix_row(features, 999)[0] = 101; /* the rest lie on word 0 */

    Vlad vlad = vlad_load((VladShape){16, 16, 3, false}, vocabulary.values, &arena);
    float sums[3 * 16], expected[3 * 16] = {[1] = 0.6f, [2] = -0.8f, [16] = 1};
    vlad_encode(&vlad, features, M_SQRT2, sums, &arena);
    for (int i = 0; i < 3 * 16; i++)
        assert_near(sums[i], expected[i], 1e-5);
}

TEST(a_projection_finds_the_strongest_axes_and_flattens_them) {
    SCOPED_ARENA(arena);
    enum { COLUMNS = 256, ROWS = 200 };
    Random random = {1};
    Matrix axes = matrix_new(3, COLUMNS, &arena), rows = matrix_new(ROWS, COLUMNS, &arena);
    for (int c = 0; c < COLUMNS; c++)
        matrix_row(axes, c % 3)[c] = random_normal(&random);
    for (int a = 0; a < 3; a++)
        vector_set_length(matrix_row(axes, a), COLUMNS, 1);
    const float *strong = matrix_row(axes, 0), *weak = matrix_row(axes, 1), *unseen = matrix_row(axes, 2);
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLUMNS; c++)
            matrix_row(rows, r)[c] = 5 + (r & 1 ? 4 : -4) * strong[c] + (r & 2 ? 1 : -1) * weak[c];
    void *stored = NEW(&arena, uint8_t, PROJECTION_BYTES(2, COLUMNS));
    projection_learn(rows, 2, stored, &arena);

    Projection projection = projection_load(2, COLUMNS, stored);
    float vector[COLUMNS], coordinates[2];
    for (int c = 0; c < COLUMNS; c++)
        vector[c] = 5 + 8 * strong[c] + 4 * weak[c] + 3 * unseen[c];
    projection_apply(&projection, vector, coordinates, &arena);
    assert_near(fabsf(coordinates[0]), 8, 0.25);
    assert_near(fabsf(coordinates[1]), 4, 0.15);

    int8_t direction[2];
    projection_direction(&projection, coordinates, 1, direction);
    assert_near(fabs((double)direction[0] / direction[1]), 0.5, 0.03);
    projection_flatten(&projection, coordinates, 1, vector, &arena);
    assert_near(dot(vector, strong, COLUMNS), 2, 0.4);
    assert_near(dot(vector, weak, COLUMNS), 4, 1e-3);
    assert_near(dot(vector, unseen, COLUMNS), 3, 1e-3);
}

TEST(scrambling_keeps_a_cosine_and_lets_signs_tell_it_even_of_sparse_vectors) {
    SCOPED_ARENA(arena);
    enum { COUNT = 5 * 4096 };
    Matrix vectors = matrix_new(3, COUNT, &arena);
    float *a = matrix_row(vectors, 0), *b = matrix_row(vectors, 1);
    a[3] = 1, b[3] = 0.6f, b[9000] = 0.8f;
    scramble(a, matrix_row(vectors, 2), COUNT);
    scramble(b, matrix_row(vectors, 2), COUNT);
    assert_near(dot(a, a, COUNT), 1, 1e-5);
    assert_near(dot(a, b, COUNT), 0.6, 1e-5);

    uint8_t signs[2][COUNT / 8] = {0};
    uint32_t differing = 0;
    for (int i = 0; i < COUNT; i++) {
        signs[0][i / 8] |= (a[i] > 0) << i % 8;
        signs[1][i / 8] |= (b[i] > 0) << i % 8;
        differing += (a[i] > 0) != (b[i] > 0);
    }
    assert_int_equal(SIMD(differing_bits)(signs[0], signs[1], COUNT / 8), differing);
    assert_near(cosine_of_signs(signs[0], signs[1], COUNT / 8), 0.6, 0.04);
}

TEST(the_cosine_of_bytes_is_exact_and_zero_for_zero) {
    int8_t a[64] = {[0] = 120, [63] = -90}, b[64] = {[63] = 127}, zero[64] = {0};
    assert_near(SIMD(cosine_of_bytes)(a, b, 64), -0.6, 1e-7);
    assert_true(SIMD(cosine_of_bytes)(a, a, 64) == 1);
    assert_true(SIMD(cosine_of_bytes)(a, zero, 64) == 0);
}

RUN_TESTS(cmocka_unit_test(vlad_counts_directions_from_the_nearest_word_and_every_word_alike),
          cmocka_unit_test(a_projection_finds_the_strongest_axes_and_flattens_them),
          cmocka_unit_test(scrambling_keeps_a_cosine_and_lets_signs_tell_it_even_of_sparse_vectors),
          cmocka_unit_test(the_cosine_of_bytes_is_exact_and_zero_for_zero))
