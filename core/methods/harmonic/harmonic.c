/* A bag of spherical patches (Fehr, Streicher and Burkhardt 2009). docs/harmonic.md numbers the departures
 * from the paper.
 *
 * A feature is one surface point's patches: a row with the harmonics of each radius in turn, each aligned on
 * its own. A vocabulary is matrices with a row for each word: one laid out like features, and then one
 * for the spectra of each radius. */
#include "core/methods/method.h"

#include <string.h>

#include "core/methods/harmonic/correlation.h"
#include "core/methods/harmonic/histograms.h"
#include "core/methods/harmonic/patches.h"
#include "core/words/kmeans.h"
#include "core/words/nearest.h"

enum { RADII, BANDS, WORDS, POINTS, SHELLS, CORRELATION };
enum { FAST, FULL };

/* In the unit of the radii. For most shapes that makes the unit a little more than the paper's voxel. */
static const float MEAN_DISTANCE = 16;

static const Setting SETTINGS[] = {
    [RADII] =
        {"radii", SETTING_INTEGERS, {.count = 8, .list = {3, 4, 5, 6, 7, 8, 10, 12}}, .least = 1, .most = 32},
    [BANDS] = {"bands",
               SETTING_INTEGERS,
               {.count = 8, .list = {3, 4, 4, 5, 5, 6, 7, 7}},
               .least = 2,
               .most = TOP_BAND},
    [WORDS] = {"words", SETTING_INTEGER, {.value = 150}, .least = 2, .most = 400},
    [POINTS] = {"points", SETTING_INTEGER, {.value = 800}, .least = 50, .most = 2000, .same_words = true},
    [SHELLS] = {"shells", SETTING_INTEGER, {.value = 4}, .least = 1, .most = 8, .same_words = true},
    [CORRELATION] = {"correlation",
                     SETTING_CHOICE,
                     {.value = FAST},
                     .choices = (const char *const[]){"fast", "full", NULL},
                     .same_words = true},
    {0},
};

static bool check(const MethodSettings *settings, Error *error) {
    uint32_t radii = settings->at[RADII].count, bands = settings->at[BANDS].count;
    if (radii == 0 || radii != bands)
        return FAIL(error, ERROR_INVALID_SETTING,
                    "harmonic needs one of 'bands' for each of its 'radii', and one radius at least; it has "
                    "%u and %u",
                    bands, radii);
    return true;
}

/* The column at which a radius starts in a feature. */
static uint32_t column_of(const MethodSettings *settings, uint32_t radius) {
    uint32_t column = 0;
    for (uint32_t r = 0; r < radius; r++)
        column += harmonic_count(settings->at[BANDS].list[r]);
    return column;
}

static Spheres at_radius(Matrix features, const MethodSettings *settings, uint32_t radius) {
    return (Spheres){features.values + column_of(settings, radius), features.rows, features.columns,
                     settings->at[BANDS].list[radius]};
}

/* Views of the parts of a vocabulary. */
typedef struct {
    Matrix words, spectra[MOST_SETTING_VALUES];
} Codebooks;

static size_t vocabulary_floats(const MethodSettings *settings) {
    size_t columns = column_of(settings, settings->at[RADII].count);
    for (uint32_t r = 0; r < settings->at[RADII].count; r++)
        columns += settings->at[BANDS].list[r] + 1;
    return columns * (size_t)settings->at[WORDS].value;
}

static Codebooks codebooks_in(float *vocabulary, const MethodSettings *settings) {
    uint32_t words = settings->at[WORDS].value;
    Codebooks books = {.words = {vocabulary, words, column_of(settings, settings->at[RADII].count)}};
    Matrix last = books.words;
    for (uint32_t r = 0; r < settings->at[RADII].count; r++)
        last = books.spectra[r] = (Matrix){matrix_row(last, words), words, settings->at[BANDS].list[r] + 1};
    return books;
}

/* Writes each point's distance from the centroid over the mean of those distances, and returns that mean. */
static float measure_distances(const Vec3 *points, uint32_t count, float *distances) {
    Vec3 sum = {0};
    for (uint32_t p = 0; p < count; p++)
        sum = vec3_add(sum, points[p]);
    float mean = 0;
    for (uint32_t p = 0; p < count; p++) {
        distances[p] = vec3_length(vec3_along(points[p], sum, -1.0f / count));
        mean += distances[p] / count;
    }
    mean = fmaxf(mean, 1); /* stray specks can shrink all else into one voxel */
    for (uint32_t p = 0; p < count; p++)
        distances[p] /= mean;
    return mean;
}

static Features describe(const Mesh *mesh, const MethodSettings *settings, Arena *arena) {
    uint32_t count = settings->at[POINTS].value, radii = settings->at[RADII].count;
    Matrix rows = matrix_new(count, column_of(settings, radii), arena);
    float *distances = NEW_UNSET(arena, float, count);

    ArenaMark scratch = arena_mark(arena);
    const Voxels *voxels = voxels_of(mesh, arena);
    const Vec3 *points = voxels_surface_points(voxels, count, arena);
    float unit = measure_distances(points, count, distances) / MEAN_DISTANCE;
    Volume volume = volume_of(voxels, arena);
    const QuarterTurn *quarter = quarter_turn(arena);
    for (uint32_t r = 0; r < radii; r++) {
        patches_expand(&volume, points, unit * settings->at[RADII].list[r], at_radius(rows, settings, r),
                       arena);
        spheres_align(at_radius(rows, settings, r), quarter, arena);
    }
    arena_release(arena, scratch);
    return (Features){rows, distances};
}

static Matrix spectra_of(Spheres patches, Arena *arena) {
    Matrix spectra = matrix_new(patches.count, patches.top_band + 1, arena);
    for (uint32_t p = 0; p < patches.count; p++)
        sphere_spectrum(sphere_at(patches, p), patches.top_band, matrix_row(spectra, p));
    for (uint32_t i = 0; i < spectra.rows * spectra.columns; i++)
        spectra.values[i] = sqrtf(spectra.values[i]);
    return spectra;
}

static Bytes train(Matrix sample, const MethodSettings *settings, Arena *arena) {
    size_t floats = vocabulary_floats(settings);
    Codebooks books = codebooks_in(NEW(arena, float, floats), settings);
    ArenaMark scratch = arena_mark(arena);
    for (uint32_t r = 0; r < settings->at[RADII].count; r++) {
        Spheres patches = at_radius(sample, settings, r);
        Matrix centres =
            kmeans(spectra_of(patches, arena), (KMeansOptions){.words = books.words.rows}, arena);
        memcpy(books.spectra[r].values, centres.values, centres.rows * centres.columns * sizeof(float));
        spheres_normalise(patches);
        cluster_by_spin(patches, at_radius(books.words, settings, r), arena);
        arena_release(arena, scratch);
    }
    return bytes_of(books.words.values, floats * sizeof(float));
}

typedef struct {
    Matrix words;
    WordIndex spectra[MOST_SETTING_VALUES];
} Loaded;

static const void *load(Bytes vocabulary, const MethodSettings *settings, Arena *arena) {
    Codebooks books = codebooks_in((float *)vocabulary.data, settings);
    Loaded *loaded = NEW(arena, Loaded, 1);
    loaded->words = books.words;
    for (uint32_t r = 0; r < settings->at[RADII].count; r++)
        loaded->spectra[r] = word_index(books.spectra[r], arena);
    return loaded;
}

static Bytes encode(Features features, const void *vocabulary, const MethodSettings *settings, Arena *arena) {
    const Loaded *loaded = vocabulary;
    uint32_t count = features.rows.rows, *chosen = NEW_UNSET(arena, uint32_t, count);
    Likeness *best = NEW_UNSET(arena, Likeness, count);
    HistogramsHeader size = {settings->at[RADII].count, loaded->words.rows,
                             .shells = settings->at[SHELLS].value};
    HistogramsHeader *histograms = histograms_new(size, arena);
    for (uint32_t r = 0; r < size.radii; r++) {
        Spheres patches = at_radius(features.rows, settings, r),
                words = at_radius(loaded->words, settings, r);
        SIMD(nearest_words)(&loaded->spectra[r], spectra_of(patches, arena), chosen);
        histograms_count(histograms, BY_SPECTRUM, r, chosen, features.layout, count, arena);

        spheres_normalise(patches);
        if (settings->at[CORRELATION].value == FULL)
            best_words_by_rotation(patches, words, best, NULL, arena);
        else
            SIMD(best_words_by_spin)(patches, words, best);
        for (uint32_t p = 0; p < count; p++)
            chosen[p] = best[p].word;
        histograms_count(histograms, BY_CORRELATION, r, chosen, features.layout, count, arena);
    }
    return histograms_bytes(histograms);
}

static float compare_correlation(Bytes a, Bytes b, const MethodSettings *settings) {
    (void)settings;
    return histograms_intersection(a, b, BY_CORRELATION);
}

static float compare_spectrum(Bytes a, Bytes b, const MethodSettings *settings) {
    (void)settings;
    return histograms_intersection(a, b, BY_SPECTRUM);
}

Bytes embedded_harmonic_words(void);

const Method HARMONIC_METHOD = {
    .name = "harmonic",
    .version = 1,
    .settings = SETTINGS,
    .check = check,
    .describe = describe,
    .train = train,
    .training_shapes = 400,
    .training_rows = 20000,
    .builtin = embedded_harmonic_words,
    .load = load,
    .encode = encode,
    .show = histograms_show,
    .measures = (const Measure[]){{"harmonic", compare_correlation}, {"harmonic-abs", compare_spectrum}, {0}},
};
