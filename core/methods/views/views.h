/* `views`: a bag of local features of depth images, after Ohbuchi et al. 2008 and Furuya and Ohbuchi 2009. It
 * needs nothing of a mesh but triangles.
 *
 * Departures from the papers:
 *  1. The cameras are fixed to the principal axes, so that a moved copy gives the same pictures.
 *  2. There are five channels (channels.c), since each confuses other shapes than the rest do.
 *  3. Features are summed by VLAD, not counted: 64 words then do the work of tens of thousands.
 *  4. The sums are whitened along the axes in which procedural shapes vary most. What many shapes share,
 *     such as having rods or being joined from pieces, then counts for less than what is rare. */
#pragma once

#include "core/methods/method.h"

enum { VIEWS_AXES = 448, VIEWS_SIGN_BYTES = 2560 };

typedef struct {
    int8_t direction[VIEWS_AXES];    /* the gist, for the compact code */
    uint8_t signs[VIEWS_SIGN_BYTES]; /* of the whole vector, scrambled */
} ViewsSignature;

/* From 0 to 1. */
float views_similarity(const ViewsSignature *a, const ViewsSignature *b);
