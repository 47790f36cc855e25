/* The correlation of functions on a sphere, at the rotation that makes it largest (Fehr 2009, equations 5 to
 * 10). Patches and words are normalised, and have the same bands. */
#pragma once

#include "core/methods/harmonic/sphere.h"

enum {
    SPINS = 16,  /* even steps about z; a multiple of 4 */
    TILTS = 128, /* even directions that the full form turns to z */
};

typedef struct {
    uint32_t word;
    float correlation;
} Likeness;

/* Turns each function so that its own axis lies along z. Two that are alike then differ by little more than a
 * spin about z. */
void spheres_align(Spheres spheres, const QuarterTurn *quarter, Arena *arena);

/* The fast form, for aligned functions: each patch's best word, over the spins about z alone. */
SIMD_DECLARE(void, best_words_by_spin, Spheres patches, Spheres words, Likeness *best);

/* The full form: each patch's best word over all rotations, those of the fast form among them. Where
 * `rotations` is given, it gets those that lay the patches on their words. */
void best_words_by_rotation(Spheres patches, Spheres words, Likeness *best, Mat3 *rotations, Arena *arena);

/* Spins each patch to where it correlates best with its word. Where `angles` is given, it gets the spins. */
SIMD_DECLARE(void, spin_onto_words, Spheres patches, Spheres words, const Likeness *best, float *angles);

/* k-means under rotation (section 4, "Generating the Codebook"), by the fast form. Fills `words`, and spins
 * the patches, of which there is one at least. */
void cluster_by_spin(Spheres patches, Spheres words, Arena *arena);
