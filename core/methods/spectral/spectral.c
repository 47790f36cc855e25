/* Bags of local spectral descriptors: G. Lavoué, "Combination of bag-of-words descriptors for robust partial
 * shape retrieval", The Visual Computer 28, 2012. docs/spectral.md numbers the departures from it. */

#include "core/methods/method.h"
#include "core/methods/spectral/bags.h"
#include "core/methods/spectral/describe.h"
#include "core/methods/training.h"
#include "core/procedural/procedural.h"
#include "core/words/kmeans.h"
#include "core/words/nearest.h"

extern const Method SPECTRAL_METHOD;

enum { SEEDS, RADIUS, AMPLITUDES, WORDS, PAIR_WORDS, WEIGHT, FORM };
enum { FAST, LITERAL };

static const char *const FORMS[] = {[FAST] = "fast", [LITERAL] = "literal", NULL};

static const Setting SETTINGS[] = {
    [SEEDS] = {"seeds", SETTING_INTEGER, {.value = 400}, .least = 10, .most = 1000, .same_words = true},
    [RADIUS] = {"radius", SETTING_NUMBER, {.value = 0.13}, .least = 0.04, .most = 0.4},
    [AMPLITUDES] = {"amplitudes", SETTING_INTEGER, {.value = 40}, .least = 1, .most = 100},
    [WORDS] = {"words", SETTING_INTEGER, {.value = 600}, .least = 2, .most = 2000},
    [PAIR_WORDS] = {"spatial_words", SETTING_INTEGER, {.value = 40}, .least = 2, .most = 100},
    [WEIGHT] = {"weight", SETTING_NUMBER, {.value = 18}, .least = 0, .most = 1000, .same_words = true},
    [FORM] = {"form", SETTING_CHOICE, {.value = FAST}, .choices = FORMS, .same_words = true},
    {0},
};

/* The neighbours of a patch, by which the paper's spatial bag outweighs its standard one. */
static const float NEIGHBOURS = 6;

static bool is_literal(const MethodSettings *settings) {
    return settings->at[FORM].value == LITERAL;
}

static Features describe(const Mesh *mesh, const MethodSettings *settings, Arena *arena) {
    PatchOptions options = {
        .seed_count = settings->at[SEEDS].value,
        .amplitude_count = settings->at[AMPLITUDES].value,
        .radius = settings->at[RADIUS].value,
        .literal = is_literal(settings),
    };
    Patches patches = describe_patches(mesh, options, arena);
    /* Amplitudes fall steeply, and the first few would choose the word alone. So c_k counts √k times. */
    for (uint32_t s = 0; s < patches.amplitudes.rows; s++)
        for (uint32_t k = 1; k <= patches.amplitudes.columns; k++)
            matrix_row(patches.amplitudes, s)[k - 1] *= sqrtf(k);
    return (Features){patches.amplitudes, NEW_COPY(arena, Patches, 1, &patches)};
}

/* The stored form is the standard words and then the spatial ones, as rows of floats. */
static Bytes train(Matrix sample, const MethodSettings *settings, Arena *arena) {
    Matrix words = kmeans(sample, (KMeansOptions){.words = settings->at[WORDS].value}, arena);
    Matrix pair_words = kmeans(sample, (KMeansOptions){.words = settings->at[PAIR_WORDS].value}, arena);
    training_append(&words, pair_words, arena);
    return bytes_of(words.values, sizeof(float) * words.rows * words.columns);
}

/* With more solids than `procedural_shape` has, since they are what the method is good at. */
static Bytes learn_builtin(Arena *arena) {
    enum { SHAPES = 600 };
    MethodSettings settings = settings_standard(SETTINGS);
    Matrix sample = training_sample_new(arena);
    ArenaMark scratch = arena_mark(arena);
    for (uint32_t seed = 0; seed < SHAPES; seed++) {
        Mesh mesh = seed % 2 ? procedural_solid(seed / 2, arena) : procedural_shape(seed / 2, arena);
        training_append(&sample, training_share(&SPECTRAL_METHOD, &mesh, &settings, SHAPES, arena), arena);
        arena_release(arena, scratch);
    }
    return train(sample, &settings, arena);
}

typedef struct {
    WordIndex words, pair_words;
} Vocabulary;

static const void *load(Bytes stored, const MethodSettings *settings, Arena *arena) {
    Matrix words = {(float *)stored.data, settings->at[WORDS].value, settings->at[AMPLITUDES].value};
    Matrix pair_words = {matrix_row(words, words.rows), settings->at[PAIR_WORDS].value, words.columns};
    Vocabulary vocabulary = {word_index(words, arena), word_index(pair_words, arena)};
    return NEW_COPY(arena, Vocabulary, 1, &vocabulary);
}

/* Rounds the running sum, so that the bins sum to BAG_MASS exactly. */
static void fill_bag(const float *counts, uint32_t bin_count, uint16_t *bins) {
    double total = 0, passed = 0;
    for (uint32_t i = 0; i < bin_count; i++)
        total += counts[i];
    for (uint32_t i = 0, given = 0; i < bin_count; given += bins[i++]) {
        passed += counts[i];
        bins[i] = lrint(BAG_MASS * passed / total) - given;
    }
}

static Bytes encode(Features features, const void *loaded, const MethodSettings *settings, Arena *arena) {
    const Vocabulary *vocabulary = loaded;
    const Patches *patches = features.layout;
    const Voronoi *cells = &patches->cells;
    const float *weights = patches->weights;
    Bags sizes = {settings->at[WORDS].value, settings->at[PAIR_WORDS].value};
    size_t size = sizeof sizes + sizeof(uint16_t) * (standard_bins(&sizes) + spatial_bins(&sizes));
    Bags *bags = arena_zeroed(arena, size, 1);
    *bags = sizes;

    uint32_t *word = NEW_UNSET(arena, uint32_t, features.rows.rows);
    float *counts = NEW(arena, float, standard_bins(bags));
    SIMD(nearest_words)(&vocabulary->words, features.rows, word);
    for (uint32_t s = 0; s < features.rows.rows; s++)
        counts[word[s]] += weights[s];
    fill_bag(counts, standard_bins(bags), bags->bins);

    counts = NEW(arena, float, spatial_bins(bags));
    SIMD(nearest_words)(&vocabulary->pair_words, features.rows, word);
    for (const Edge *border = cells->borders; border < cells->borders + cells->border_count; border++)
        counts[pair_bin(word[border->low], word[border->high])] +=
            sqrtf(weights[border->low]) * sqrtf(weights[border->high]);
    /* In a cloud of crumbs, each is its own neighbour. */
    for (uint32_t s = 0; cells->border_count == 0 && s < features.rows.rows; s++)
        counts[pair_bin(word[s], word[s])] += weights[s];
    fill_bag(counts, spatial_bins(bags), bags->bins + standard_bins(bags));
    return bytes_of(bags, size);
}

static json_t *show_bins(const uint16_t *bins, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, json_real((double)bins[i] / BAG_MASS));
    return list;
}

static json_t *show(Bytes signature) {
    const Bags *bags = (const Bags *)signature.data;
    json_t *spatial = json_array();
    for (uint32_t row = 0; row < bags->pair_words; row++)
        json_array_append_new(spatial,
                              show_bins(bags->bins + standard_bins(bags) + pair_bin(row, 0), row + 1));
    return json_pack("{s:o, s:o}", "standard", show_bins(bags->bins, bags->words), "spatial", spatial);
}

static float compare_standard(Bytes a, Bytes b, const MethodSettings *settings) {
    (void)settings;
    const Bags *x = (const Bags *)a.data, *y = (const Bags *)b.data;
    return (float)SIMD(shared_mass)(x->bins, y->bins, standard_bins(x)) / BAG_MASS;
}

static float compare_spatial(Bytes a, Bytes b, const MethodSettings *settings) {
    (void)settings;
    const Bags *x = (const Bags *)a.data, *y = (const Bags *)b.data;
    uint32_t first = standard_bins(x);
    return (float)SIMD(shared_mass)(x->bins + first, y->bins + first, spatial_bins(x)) / BAG_MASS;
}

/* Equation 13. */
static float compare_hybrid(Bytes a, Bytes b, const MethodSettings *settings) {
    float weight = settings->at[WEIGHT].value;
    return (weight * compare_standard(a, b, settings) + NEIGHBOURS * compare_spatial(a, b, settings)) /
           (weight + NEIGHBOURS);
}

static const Measure MEASURES[] = {
    {"spectral", compare_hybrid},
    {"spectral-standard", compare_standard},
    {"spectral-spatial", compare_spatial},
    {0},
};

Bytes embedded_spectral_words(void);

const Method SPECTRAL_METHOD = {
    .name = "spectral",
    .version = 3,
    .settings = SETTINGS,
    .wants_original = is_literal,
    .describe = describe,
    .train = train,
    .training_shapes = 200,
    .training_rows = 48000,
    .builtin = embedded_spectral_words,
    .learn_builtin = learn_builtin,
    .load = load,
    .encode = encode,
    .show = show,
    .measures = MEASURES,
};
