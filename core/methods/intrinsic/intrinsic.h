/* `intrinsic`: a bag of heat kernel signatures (Sun, Ovsjanikov and Guibas 2009; Bronstein et al. 2011).
 * Bending leaves them as they are, so it knows a figure in another pose.
 *
 * Departures from the papers:
 *  1. The surface is scaled to unit area, which makes scale-invariant signatures needless.
 *  2. It is remeshed to about a thousand points, which bounds the time and evens out noise.
 *  3. Features are summed by VLAD, and the sums reduced to 64 axes. */
#pragma once

#include "core/methods/method.h"

enum { INTRINSIC_AXES = 64 };

typedef struct {
    int8_t direction[INTRINSIC_AXES];
} IntrinsicSignature;

/* From −1 to 1. */
float intrinsic_cosine(const IntrinsicSignature *a, const IntrinsicSignature *b);
