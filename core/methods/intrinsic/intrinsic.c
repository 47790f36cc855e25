#include "core/methods/intrinsic/intrinsic.h"

#include <glib.h>

#include "core/base/json.h"
#include "core/methods/intrinsic/heat.h"
#include "core/methods/training.h"
#include "core/procedural/procedural.h"
#include "core/words/cosines.h"
#include "core/words/projection.h"
#include "core/words/vlad.h"

enum {
    WORDS = 16,
    VALUES = WORDS * HEAT_TIMES,

    LEARNT_SHAPES = 400,
    WORD_ROWS_A_SHAPE = 100,
};

static const VladShape VLAD_SHAPE = {HEAT_TIMES, HEAT_TIMES, WORDS, .whitened = false};
static const float WHITENING = 0.5f;

typedef struct {
    float vlad[VLAD_VOCABULARY_FLOATS(HEAT_TIMES, HEAT_TIMES, WORDS)];
    uint8_t projection[PROJECTION_BYTES(INTRINSIC_AXES, VALUES)];
} Vocabulary;

typedef struct {
    Vlad vlad;
    Projection projection;
} Loaded;

Bytes embedded_intrinsic_words(void);

static Features describe(const Mesh *mesh, G_GNUC_UNUSED const MethodSettings *settings, Arena *arena) {
    return (Features){.rows = heat_signatures(mesh, arena)};
}

static const void *load(Bytes stored, G_GNUC_UNUSED const MethodSettings *settings, Arena *arena) {
    const Vocabulary *vocabulary = (const Vocabulary *)stored.data;
    Loaded loaded = {vlad_load(VLAD_SHAPE, vocabulary->vlad, arena),
                     projection_load(INTRINSIC_AXES, VALUES, vocabulary->projection)};
    return NEW_COPY(arena, Loaded, 1, &loaded);
}

static Bytes encode(Features features, const void *vocabulary, G_GNUC_UNUSED const MethodSettings *settings,
                    Arena *arena) {
    const Loaded *loaded = vocabulary;
    IntrinsicSignature *signature = NEW(arena, IntrinsicSignature, 1);
    float sums[VALUES], coordinates[INTRINSIC_AXES];
    vlad_encode(&loaded->vlad, features.rows, 1, sums, arena);
    projection_apply(&loaded->projection, sums, coordinates, arena);
    projection_direction(&loaded->projection, coordinates, WHITENING, signature->direction);
    return bytes_of(signature, sizeof *signature);
}

static Bytes learn_builtin(Arena *arena) {
    Matrix features[LEARNT_SHAPES], sample = {0};
    Random random = {1};
    for (uint32_t seed = 0, count = 0; count < LEARNT_SHAPES; seed++) {
        SCOPED_ARENA(scratch);
        Mesh mesh = procedural_solid(seed, &scratch);
        Matrix rows = heat_signatures(&mesh, &scratch);
        if (!rows.rows)
            continue;
        features[count++] = matrix_sample(rows, rows.rows, &random, arena);
        training_append(&sample, matrix_sample(rows, WORD_ROWS_A_SHAPE, &random, &scratch), arena);
    }

    Vocabulary *vocabulary = NEW(arena, Vocabulary, 1);
    vlad_learn(VLAD_SHAPE, sample, vocabulary->vlad, arena);
    Vlad vlad = vlad_load(VLAD_SHAPE, vocabulary->vlad, arena);
    Matrix sums = matrix_new(LEARNT_SHAPES, VALUES, arena);
    for (uint32_t row = 0; row < sums.rows; row++)
        vlad_encode(&vlad, features[row], 1, matrix_row(sums, row), arena);
    projection_learn(sums, INTRINSIC_AXES, vocabulary->projection, arena);
    return bytes_of(vocabulary, sizeof *vocabulary);
}

float intrinsic_cosine(const IntrinsicSignature *a, const IntrinsicSignature *b) {
    return SIMD(cosine_of_bytes)(a->direction, b->direction, INTRINSIC_AXES);
}

static float compare(Bytes a, Bytes b, G_GNUC_UNUSED const MethodSettings *settings) {
    return (1 + intrinsic_cosine((const IntrinsicSignature *)a.data, (const IntrinsicSignature *)b.data)) / 2;
}

static json_t *show(Bytes signature) {
    return json_pack("{s:o}", "direction",
                     json_small_numbers((const int8_t *)signature.data, INTRINSIC_AXES));
}

const Method INTRINSIC_METHOD = {
    .name = "intrinsic",
    .version = 1,
    .describe = describe,
    .builtin = embedded_intrinsic_words,
    .learn_builtin = learn_builtin,
    .load = load,
    .encode = encode,
    .show = show,
    .measures = (const Measure[]){{"intrinsic", compare}, {0}},
};
