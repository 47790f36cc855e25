/* Spun by ψ about z, a patch correlates with a word by Σₘ aₘ cos mψ + bₘ sin mψ. One patch is in each lane.
 */
#include "core/methods/harmonic/correlation.h"

#include "core/methods/harmonic/sphere_lanes.h"

#define UNROLLED _Pragma("GCC unroll 16")
#define INLINE __attribute__((always_inline)) static inline

typedef struct {
    float cosine[SPINS], sine[SPINS];
} Circle;

static Circle circle_of_spins(void) {
    Circle circle;
    for (int i = 0; i < SPINS; i++) {
        circle.cosine[i] = cos(2 * M_PI * i / SPINS);
        circle.sine[i] = sin(2 * M_PI * i / SPINS);
    }
    return circle;
}

/* The spins ψ, −ψ, π + ψ and π − ψ differ only in the signs of four sums, so a quarter of the circle serves.
 */
INLINE Floats largest_over_spins(const Floats *a, const Floats *b, int top_band, const Circle *circle) {
    Floats largest = lanes_all(-INFINITY);
    UNROLLED
    for (int step = 0; step <= SPINS / 4; step++) {
        Floats cosines[2] = {a[0], a[1] * circle->cosine[step]}; /* of even m, and of odd m */
        Floats sines[2] = {b[2] * circle->sine[2 * step], b[1] * circle->sine[step]};
        cosines[0] += a[2] * circle->cosine[2 * step];
        UNROLLED
        for (int m = 3; m <= top_band; m++) {
            cosines[m % 2] += a[m] * circle->cosine[m * step % SPINS];
            sines[m % 2] += b[m] * circle->sine[m * step % SPINS];
        }
        largest = lanes_max(largest, lanes_max(cosines[0] + cosines[1] + lanes_abs(sines[0] + sines[1]),
                                               cosines[0] - cosines[1] + lanes_abs(sines[0] - sines[1])));
    }
    return largest;
}

/* Writes aₘ and bₘ from m = 1 on. `word` has floats, or vectors of them. */
#define SUM_BY_ORDER(a, b, patch, word, top_band)                         \
    UNROLLED for (int m = 1; m <= (top_band); m++) {                      \
        (a)[m] = (b)[m] = (Floats){0};                                    \
        UNROLLED for (int l = m; l <= (top_band); l++) {                  \
            int even = harmonic_index(l, m), odd = harmonic_index(l, -m); \
            (a)[m] += (patch)[even] * (word)[even];                       \
            (a)[m] += (patch)[odd] * (word)[odd];                         \
            (b)[m] += (patch)[even] * (word)[odd];                        \
            (b)[m] -= (patch)[odd] * (word)[even];                        \
        }                                                                 \
    }

INLINE void search(Spheres patches, Spheres words, Likeness *best, int top_band) {
    Circle circle = circle_of_spins();
    for (uint32_t first = 0; first < patches.count; first += LANES) {
        Floats patch[MOST_HARMONICS], largest = lanes_all(-INFINITY);
        Ints chosen = {0};
        load_spheres(patches, first, patch);
        for (int32_t w = 0; w < (int32_t)words.count; w++) {
            const float *word = sphere_at(words, w);
            Floats a[TOP_BAND + 1], b[TOP_BAND + 1];
            a[0] = (Floats){0};
            UNROLLED
            for (int l = 1; l <= top_band; l++)
                a[0] += patch[harmonic_index(l, 0)] * word[harmonic_index(l, 0)];
            SUM_BY_ORDER(a, b, patch, word, top_band);
            Floats correlation = largest_over_spins(a, b, top_band, &circle);
            chosen = lanes_select_ints(correlation > largest, w - (Ints){0}, chosen);
            largest = lanes_max(correlation, largest);
        }
        for (uint32_t lane = 0; lane < LANES && first + lane < patches.count; lane++)
            best[first + lane] = (Likeness){chosen[lane], largest[lane]};
    }
}

/* With the number of bands known, the loops unroll and the sums stay in registers. */
void SIMD(best_words_by_spin)(Spheres patches, Spheres words, Likeness *best) {
    switch (patches.top_band) {
    case 2: search(patches, words, best, 2); break;
    case 3: search(patches, words, best, 3); break;
    case 4: search(patches, words, best, 4); break;
    case 5: search(patches, words, best, 5); break;
    case 6: search(patches, words, best, 6); break;
    case 7: search(patches, words, best, 7); break;
    case 8: search(patches, words, best, 8); break;
    default: search(patches, words, best, TOP_BAND);
    }
}

void SIMD(spin_onto_words)(Spheres patches, Spheres words, const Likeness *best, float *angles) {
    Circle circle = circle_of_spins();
    for (uint32_t first = 0; first < patches.count; first += LANES) {
        Floats patch[MOST_HARMONICS], word[MOST_HARMONICS], a[TOP_BAND + 1], b[TOP_BAND + 1];
        load_spheres(patches, first, patch);
        EACH_LANE (lane)
            load_lane(word, lane, sphere_at(words, best[lane_item(first, lane, patches.count)].word),
                      words.top_band);
        SUM_BY_ORDER(a, b, patch, word, patches.top_band);

        Floats largest = lanes_all(-INFINITY), cosine = lanes_all(1), sine = {0};
        for (int step = 0; step < SPINS; step++) {
            Floats sum = {0};
            for (int m = 1; m <= patches.top_band; m++)
                sum += a[m] * circle.cosine[m * step % SPINS] + b[m] * circle.sine[m * step % SPINS];
            cosine = lanes_select(sum > largest, lanes_all(circle.cosine[step]), cosine);
            sine = lanes_select(sum > largest, lanes_all(circle.sine[step]), sine);
            largest = lanes_max(sum, largest);
        }
        spin(patch, patches.top_band, cosine, sine);
        store_spheres(patches, first, patch);
        for (uint32_t lane = 0; angles && lane < LANES && first + lane < patches.count; lane++)
            angles[first + lane] = atan2f(sine[lane], cosine[lane]);
    }
}
