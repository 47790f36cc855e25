#include "core/match/parts/lexicon.h"

#include <cblas.h>
#include <string.h>

#include "core/words/kmeans.h"
#include "core/words/pca.h"

enum { BEAM = 4, TRAINING_STEPS = 15 };

static const float WORD_UNIT = 1.0f / INT8_MAX; /* spin images have unit length */
static const float GAIN_UNIT = 2e-4f;

/* The vocabulary's bytes. */
typedef struct {
    float mean[SPIN_BINS];
    float axes[KEY_DIMENSIONS][SPIN_BINS];
    float planes[KEY_DIMENSIONS][CODE_BITS];
    int8_t branches[LEXICON_FAN][KEY_DIMENSIONS];
    int8_t words[LEXICON_WORDS][KEY_DIMENSIONS];
} Vocabulary;

struct Lexicon {
    const Vocabulary *vocabulary;
    WordIndex branches, leaves[LEXICON_FAN];
    Directions directions;
};

static void store_words(Matrix words, int8_t (*out)[KEY_DIMENSIONS]) {
    for (uint32_t w = 0; w < words.rows; w++)
        for (int c = 0; c < KEY_DIMENSIONS; c++)
            out[w][c] = (int8_t)lrintf(fminf(fmaxf(matrix_row(words, w)[c], -1), 1) / WORD_UNIT);
}

static WordIndex fan_index(const int8_t (*stored)[KEY_DIMENSIONS], Arena *arena) {
    float words[LEXICON_FAN][KEY_DIMENSIONS];
    for (int w = 0; w < LEXICON_FAN; w++)
        for (int c = 0; c < KEY_DIMENSIONS; c++)
            words[w][c] = stored[w][c] * WORD_UNIT;
    return word_index((Matrix){words[0], LEXICON_FAN, KEY_DIMENSIONS}, arena);
}

/* Random orthonormal bases, by Gram–Schmidt. */
static void draw_planes(float planes[KEY_DIMENSIONS][CODE_BITS]) {
    Random random = {1};
    for (int p = 0; p < CODE_BITS; p++) {
        float *normal = &planes[0][p];
        for (int c = 0; c < KEY_DIMENSIONS; c++)
            planes[c][p] = random_normal(&random);
        for (const float *other = normal - p % KEY_DIMENSIONS; other < normal; other++)
            cblas_saxpy(KEY_DIMENSIONS, -cblas_sdot(KEY_DIMENSIONS, normal, CODE_BITS, other, CODE_BITS),
                        other, CODE_BITS, normal, CODE_BITS);
        cblas_sscal(KEY_DIMENSIONS, 1 / cblas_snrm2(KEY_DIMENSIONS, normal, CODE_BITS), normal, CODE_BITS);
    }
}

Bytes lexicon_learn(Matrix images, Arena *arena) {
    Vocabulary *vocabulary = NEW(arena, Vocabulary, 1);
    ArenaMark scratch = arena_mark(arena);
    Pca pca = pca_learn(images, KEY_DIMENSIONS, arena);
    memcpy(vocabulary->mean, pca.mean, sizeof vocabulary->mean);
    memcpy(vocabulary->axes, pca.axes.values, sizeof vocabulary->axes);
    draw_planes(vocabulary->planes);
    Matrix vectors = matrix_new(images.rows, KEY_DIMENSIONS, arena);
    matrix_dot_rows(images, pca.axes, vectors.values);

    KMeansOptions options = {.words = LEXICON_FAN, .steps = TRAINING_STEPS};
    Matrix branches = kmeans(vectors, options, arena);
    store_words(branches, vocabulary->branches);
    WordIndex index = word_index(branches, arena);
    uint32_t *branch_of = NEW(arena, uint32_t, vectors.rows);
    SIMD(nearest_words)(&index, vectors, branch_of);

    Matrix members = matrix_new(vectors.rows + 1, KEY_DIMENSIONS, arena);
    for (uint32_t b = 0; b < LEXICON_FAN; b++) {
        members.rows = 0;
        cblas_scopy(KEY_DIMENSIONS, matrix_row(branches, b), 1, matrix_row(members, members.rows++), 1);
        for (uint32_t r = 0; r < vectors.rows; r++)
            if (branch_of[r] == b)
                cblas_scopy(KEY_DIMENSIONS, matrix_row(vectors, r), 1, matrix_row(members, members.rows++),
                            1);
        store_words(kmeans(members, options, arena), &vocabulary->words[b * LEXICON_FAN]);
    }
    arena_release(arena, scratch);
    return bytes_of(vocabulary, sizeof *vocabulary);
}

const Lexicon *lexicon_load(Bytes vocabulary, Arena *arena) {
    Lexicon *lexicon = NEW(arena, Lexicon, 1);
    const Vocabulary *stored = lexicon->vocabulary = (const Vocabulary *)vocabulary.data;
    lexicon->branches = fan_index(stored->branches, arena);
    for (int b = 0; b < LEXICON_FAN; b++)
        lexicon->leaves[b] = fan_index(&stored->words[b * LEXICON_FAN], arena);
    for (int p = 0; p < CODE_BITS; p++)
        for (int bits = 0; bits < 16; bits++)
            for (int c = 0; c < KEY_DIMENSIONS; c++)
                lexicon->directions.of[p / 4][bits][c] += (bits >> p % 4 & 1 ? 1 : -1) * stored->planes[c][p];
    return lexicon;
}

Matrix lexicon_reduce(const Lexicon *lexicon, Matrix images, Arena *arena) {
    for (uint32_t r = 0; r < images.rows; r++)
        for (int bin = 0; bin < SPIN_BINS; bin++)
            matrix_row(images, r)[bin] -= lexicon->vocabulary->mean[bin];
    Matrix vectors = matrix_new(images.rows, KEY_DIMENSIONS, arena);
    matrix_dot_rows(images, (Matrix){(float *)lexicon->vocabulary->axes, KEY_DIMENSIONS, SPIN_BINS},
                    vectors.values);
    return vectors;
}

NearWords lexicon_near(const Lexicon *lexicon, const float *vector) {
    NearWords branches = {0};
    for (int i = 0; i < NEAR_WORDS; i++)
        branches.products[i] = -INFINITY;
    NearWords near = branches;
    SIMD(keep_near_words)(&lexicon->branches, 0, vector, &branches);
    for (int i = 0; i < BEAM; i++) {
        uint32_t branch = branches.words[i];
        SIMD(keep_near_words)(&lexicon->leaves[branch], branch * LEXICON_FAN, vector, &near);
    }
    return near;
}

static uint64_t code_with_residual(const Lexicon *lexicon, const float *vector, uint32_t word,
                                   float *restrict residual) {
    for (int c = 0; c < KEY_DIMENSIONS; c++)
        residual[c] = vector[c] - lexicon->vocabulary->words[word][c] * WORD_UNIT;
    return SIMD(plane_sides)(lexicon->vocabulary->planes, residual);
}

uint64_t lexicon_code(const Lexicon *lexicon, const float *vector, uint32_t word) {
    float residual[KEY_DIMENSIONS];
    return code_with_residual(lexicon, vector, word, residual);
}

Quantised lexicon_quantise(const Lexicon *lexicon, const float *vector) {
    float residual[KEY_DIMENSIONS], direction[KEY_DIMENSIONS];
    uint32_t word = lexicon_near(lexicon, vector).words[0];
    uint64_t code = code_with_residual(lexicon, vector, word, residual);
    SIMD(code_direction)(&lexicon->directions, code, direction);
    float gain = cblas_sdot(KEY_DIMENSIONS, residual, 1, direction, 1) /
                 cblas_sdot(KEY_DIMENSIONS, direction, 1, direction, 1);
    return (Quantised){code, word, fminf(fmaxf(gain / GAIN_UNIT + 0.5f, 0), UINT8_MAX)};
}

void lexicon_restore(const Lexicon *lexicon, Quantised quantised, float *vector) {
    float direction[KEY_DIMENSIONS];
    SIMD(code_direction)(&lexicon->directions, quantised.code, direction);
    for (int c = 0; c < KEY_DIMENSIONS; c++)
        vector[c] = lexicon->vocabulary->words[quantised.word][c] * WORD_UNIT +
                    direction[c] * (quantised.gain * GAIN_UNIT);
}
