#include "core/methods/views/views.h"

#include <glib.h>
#include <stdatomic.h>
#include <string.h>

#include "core/base/json.h"
#include "core/base/share.h"
#include "core/methods/views/channels.h"
#include "core/procedural/procedural.h"
#include "core/words/cosines.h"
#include "core/words/projection.h"
#include "core/words/scramble.h"
#include "core/words/vlad.h"

enum {
    FEATURE_AXES = 64,
    WORDS = 64,
    CHANNEL_VALUES = WORDS * FEATURE_AXES,
    VALUES = CHANNEL_COUNT * CHANNEL_VALUES,

    WORD_SHAPES = 400, /* that the words are learnt from */
    WORD_ROWS_A_SHAPE = 200,
    AXIS_SOUPS = 3000, /* and the axes */
    AXIS_JOINED = 1000,
};
_Static_assert(VALUES == 8 * VIEWS_SIGN_BYTES, "a sign for each value");

static const VladShape VLAD_SHAPE = {WINDOW_VALUES, FEATURE_AXES, WORDS, .whitened = true};
static const float DIRECTION_WHITENING = 0.75f, SIGN_WHITENING = 0.75f;

/* A feature adds at most 1 to a sum. */
static const float TOTAL_STEPS = (1 << 30) / (float)MOST_CHANNEL_ROWS;

typedef struct {
    float channels[CHANNEL_COUNT][VLAD_VOCABULARY_FLOATS(WINDOW_VALUES, FEATURE_AXES, WORDS)];
    uint8_t projection[PROJECTION_BYTES(VIEWS_AXES, VALUES)];
} Vocabulary;

typedef struct {
    Vlad channels[CHANNEL_COUNT];
    Projection projection;
} Loaded;

Bytes embedded_views_words(void);

static const void *load(Bytes stored, G_GNUC_UNUSED const MethodSettings *settings, Arena *arena) {
    const Vocabulary *vocabulary = (const Vocabulary *)stored.data;
    Loaded *loaded = NEW(arena, Loaded, 1);
    for (int c = 0; c < CHANNEL_COUNT; c++)
        loaded->channels[c] = vlad_load(VLAD_SHAPE, vocabulary->channels[c], arena);
    loaded->projection = projection_load(VIEWS_AXES, VALUES, vocabulary->projection);
    return loaded;
}

/* Each hand takes shots until none is left. The totals are integers, so they add up to the same whoever took
 * which. */
typedef struct {
    const Loaded *loaded;
    const Studio *studio;
    atomic_uint next_shot;
    uint32_t **totals; /* of each hand that came in time */
} Sitting;

static void add_shots(void *context, uint32_t hand, Arena *arena) {
    Sitting *sitting = context;
    if (sitting->next_shot >= SHOT_COUNT)
        return;
    uint32_t *totals = sitting->totals[hand] = NEW(arena, uint32_t, VALUES);
    Camera *camera = camera_new(arena);
    float *sums = NEW_UNSET(arena, float, CHANNEL_VALUES);
    for (uint32_t shot; (shot = sitting->next_shot++) < SHOT_COUNT;) {
        ChannelRows rows = studio_shoot(sitting->studio, shot, camera);
        for (int c = 0; c < CHANNEL_COUNT; c++) {
            if (!rows.of[c].rows)
                continue;
            vlad_sum(&sitting->loaded->channels[c], rows.of[c], sums, arena);
            for (int i = 0; i < CHANNEL_VALUES; i++)
                totals[c * CHANNEL_VALUES + i] += (int32_t)(sums[i] * TOTAL_STEPS);
        }
    }
}

static const uint32_t *totals_of(const Mesh *mesh, const Loaded *loaded, Arena *arena) {
    uint32_t hands = share_hands(arena), *totals = NEW(arena, uint32_t, VALUES);
    Sitting sitting = {loaded, studio_of(mesh, arena), 0, NEW(arena, uint32_t *, hands)};
    share_out(hands, add_shots, &sitting, arena);
    for (uint32_t hand = 0; hand < hands; hand++)
        for (int i = 0; sitting.totals[hand] && i < VALUES; i++)
            totals[i] += sitting.totals[hand][i];
    return totals;
}

static Bytes sign(const Mesh *mesh, const void *vocabulary, Arena *arena) {
    const Loaded *loaded = vocabulary;
    const uint32_t *totals = totals_of(mesh, loaded, arena);
    ViewsSignature *signature = NEW(arena, ViewsSignature, 1);
    float *sums = NEW_UNSET(arena, float, 2 * VALUES), coordinates[VIEWS_AXES];
    for (int i = 0; i < VALUES; i++)
        sums[i] = (int32_t)totals[i] / TOTAL_STEPS;
    for (int c = 0; c < CHANNEL_COUNT; c++)
        vlad_scale(&loaded->channels[c], sqrtf(channel_share(c)), sums + c * CHANNEL_VALUES);
    projection_apply(&loaded->projection, sums, coordinates, arena);
    projection_direction(&loaded->projection, coordinates, DIRECTION_WHITENING, signature->direction);
    projection_flatten(&loaded->projection, coordinates, SIGN_WHITENING, sums, arena);
    scramble(sums, sums + VALUES, VALUES);
    for (int i = 0; i < VALUES; i++)
        signature->signs[i / 8] |= (sums[i] > 0) << i % 8;
    return bytes_of(signature, sizeof *signature);
}

static void learn_words(Vocabulary *vocabulary, Arena *arena) {
    Matrix samples[CHANNEL_COUNT];
    for (int c = 0; c < CHANNEL_COUNT; c++)
        samples[c] = matrix_new(WORD_SHAPES * WORD_ROWS_A_SHAPE, WINDOW_VALUES, arena);
    Random random = {1};
    for (uint32_t seed = 0; seed < WORD_SHAPES; seed++) {
        ArenaMark scratch = arena_mark(arena);
        Mesh mesh = procedural_soup(seed, arena);
        ChannelRows features = channels_describe(&mesh, arena);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            memcpy(matrix_row(samples[c], seed * WORD_ROWS_A_SHAPE),
                   matrix_sample(features.of[c], WORD_ROWS_A_SHAPE, &random, arena).values,
                   sizeof(float) * WORD_ROWS_A_SHAPE * WINDOW_VALUES);
        arena_release(arena, scratch);
    }
    for (int c = 0; c < CHANNEL_COUNT; c++)
        vlad_learn(VLAD_SHAPE, samples[c], vocabulary->channels[c], arena);
}

static Bytes learn_builtin(Arena *arena) {
    Vocabulary *vocabulary = NEW(arena, Vocabulary, 1);
    Bytes stored = bytes_of(vocabulary, sizeof *vocabulary);
    learn_words(vocabulary, arena);

    const Loaded *loaded = load(stored, NULL, arena);
    Matrix sums = matrix_new(AXIS_SOUPS + AXIS_JOINED, VALUES, arena);
    for (uint32_t row = 0; row < sums.rows; row++) {
        ArenaMark scratch = arena_mark(arena);
        Mesh mesh =
            row < AXIS_SOUPS ? procedural_soup(row, arena) : procedural_joined(row - AXIS_SOUPS, arena);
        ChannelRows features = channels_describe(&mesh, arena);
        for (int c = 0; c < CHANNEL_COUNT; c++)
            vlad_encode(&loaded->channels[c], features.of[c], sqrtf(channel_share(c)),
                        matrix_row(sums, row) + c * CHANNEL_VALUES, arena);
        arena_release(arena, scratch);
    }
    projection_learn(sums, VIEWS_AXES, vocabulary->projection, arena);
    return stored;
}

float views_similarity(const ViewsSignature *a, const ViewsSignature *b) {
    return fmaxf(cosine_of_signs(a->signs, b->signs, VIEWS_SIGN_BYTES), 0);
}

static float compare(Bytes a, Bytes b, G_GNUC_UNUSED const MethodSettings *settings) {
    return views_similarity((const ViewsSignature *)a.data, (const ViewsSignature *)b.data);
}

static json_t *show(Bytes stored) {
    const ViewsSignature *signature = (const ViewsSignature *)stored.data;
    g_autofree char *signs = g_base64_encode(signature->signs, VIEWS_SIGN_BYTES);
    return json_pack("{s:o, s:s}", "direction", json_small_numbers(signature->direction, VIEWS_AXES), "signs",
                     signs);
}

const Method VIEWS_METHOD = {
    .name = "views",
    .version = 2,
    .builtin = embedded_views_words,
    .learn_builtin = learn_builtin,
    .load = load,
    .sign = sign,
    .show = show,
    .measures = (const Measure[]){{"views", compare}, {0}},
};
