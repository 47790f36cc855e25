#include "core/methods/harmonic/correlation.h"

#include <string.h>

enum { CLUSTER_STEPS = 12 };

void spheres_align(Spheres spheres, const QuarterTurn *quarter, Arena *arena) {
    Vec3 *axes = NEW_UNSET(arena, Vec3, spheres.count);
    for (uint32_t s = 0; s < spheres.count; s++)
        axes[s] = sphere_axis(sphere_at(spheres, s));
    SIMD(spheres_turn)(spheres, axes, quarter);
    arena_free(arena, axes);
}

static void copy_sphere(Spheres to, uint32_t index, const float *sphere) {
    memcpy(sphere_at(to, index), sphere, harmonic_count(to.top_band) * sizeof(float));
}

/* What the full form keeps from patch to patch. */
typedef struct {
    Spheres words, rivals, tilted;
    Matrix spectra;        /* of the words */
    uint32_t *rival_words; /* which word each rival is */
    Vec3 axes[TILTS];
    const QuarterTurn *quarter;
} Search;

/* No rotation correlates two functions better than the product of their spectra (Cauchy and Schwarz, band by
 * band). So only a few words can beat the one that the fast form found. */
static void choose_rivals(Search *search, const float *patch, Likeness fast) {
    float spectrum[TOP_BAND + 1];
    sphere_spectrum(patch, search->words.top_band, spectrum);
    search->rivals.count = 0;
    for (uint32_t w = 0; w < search->words.count; w++) {
        float bound = 0;
        for (int l = 1; l <= search->words.top_band; l++)
            bound += spectrum[l] * matrix_row(search->spectra, w)[l];
        if (bound > fast.correlation || w == fast.word) {
            search->rival_words[search->rivals.count] = w;
            copy_sphere(search->rivals, search->rivals.count++, sphere_at(search->words, w));
        }
    }
}

/* The turn that `spheres_turn` makes for this axis, and then a spin. */
static Mat3 rotation_of(Vec3 axis, float spin) {
    Vec3 x = axis.x || axis.y ? vec3_unit(vec3(axis.y, -axis.x, 0)) : vec3(1, 0, 0), y = vec3_cross(axis, x);
    return (Mat3){{vec3_along(vec3_scale(x, cosf(spin)), y, -sinf(spin)),
                   vec3_along(vec3_scale(x, sinf(spin)), y, cosf(spin)), axis}};
}

/* Every rotation is a tilt and then a spin. */
static Likeness search_rotations(Search *search, const float *patch, Mat3 *rotation) {
    for (int t = 0; t < TILTS; t++)
        copy_sphere(search->tilted, t, patch);
    SIMD(spheres_turn)(search->tilted, search->axes, search->quarter);
    Likeness of_tilt[TILTS];
    SIMD(best_words_by_spin)(search->tilted, search->rivals, of_tilt);
    int best = 0;
    for (int t = 1; t < TILTS; t++)
        best = of_tilt[t].correlation > of_tilt[best].correlation ? t : best;
    if (rotation) {
        float spins[TILTS];
        SIMD(spin_onto_words)(search->tilted, search->rivals, of_tilt, spins);
        *rotation = rotation_of(search->axes[best], spins[best]);
    }
    return (Likeness){search->rival_words[of_tilt[best].word], of_tilt[best].correlation};
}

void best_words_by_rotation(Spheres patches, Spheres words, Likeness *best, Mat3 *rotations, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    Search search = {
        .words = words,
        .rivals = spheres_new(words.count, words.top_band, arena),
        .tilted = spheres_new(TILTS, words.top_band, arena),
        .spectra = matrix_new(words.count, words.top_band + 1, arena),
        .rival_words = NEW_UNSET(arena, uint32_t, words.count),
        .quarter = quarter_turn(arena),
    };
    for (int t = 0; t < TILTS; t++)
        search.axes[t] = t ? vec3_on_sphere(t, TILTS) : vec3(0, 0, 1);
    for (uint32_t w = 0; w < words.count; w++)
        sphere_spectrum(sphere_at(words, w), words.top_band, matrix_row(search.spectra, w));

    SIMD(best_words_by_spin)(patches, words, best);
    for (uint32_t p = 0; p < patches.count; p++) {
        choose_rivals(&search, sphere_at(patches, p), best[p]);
        best[p] = search_rotations(&search, sphere_at(patches, p), rotations ? &rotations[p] : NULL);
    }
    arena_release(arena, scratch);
}

/* A word without members starts again from a random patch. At first that is all of them. */
void cluster_by_spin(Spheres patches, Spheres words, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    Likeness *best = NEW_UNSET(arena, Likeness, patches.count);
    bool *has_members = NEW(arena, bool, words.count);
    Random random = {0};
    for (int step = 0;; step++) {
        for (uint32_t w = 0; w < words.count; w++)
            if (!has_members[w])
                copy_sphere(words, w, sphere_at(patches, random_below(&random, patches.count)));
        if (step == CLUSTER_STEPS)
            break;
        SIMD(best_words_by_spin)(patches, words, best);
        SIMD(spin_onto_words)(patches, words, best, NULL);
        memset(has_members, false, words.count);
        for (uint32_t p = 0; p < patches.count; p++) {
            float *word = sphere_at(words, best[p].word);
            for (int i = 0; i < harmonic_count(words.top_band); i++)
                word[i] = (has_members[best[p].word] ? word[i] : 0) + sphere_at(patches, p)[i];
            has_members[best[p].word] = true;
        }
        spheres_normalise(words);
    }
    arena_release(arena, scratch);
}
