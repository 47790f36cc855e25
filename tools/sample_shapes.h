/* The models of samples/, in millimetres and upright along z. */
#pragma once

#include "core/procedural/sketch.h"

typedef enum { BACK_OF_RAILS, BACK_OF_SPINDLES, BACK_WITH_ARMS } ChairBack;
Mesh sample_chair(ChairBack back, Arena *arena);

enum { VASE_KNOTS = 6 };

/* The radii are the control points of a Bézier curve, from the foot to the lip. */
Mesh sample_vase(const float radii[VASE_KNOTS], float height, Arena *arena);

typedef struct {
    float girth, span, chord, sweep; /* in half lengths of the fuselage */
    int engines;                     /* on each wing */
} Aircraft;
Mesh sample_aircraft(Aircraft aircraft, Arena *arena);

Mesh sample_gear(uint32_t teeth, Arena *arena);

/* An angle with a tab on one side, so that its mirror image is another part. */
Mesh sample_bracket(float upper_hole, Arena *arena);
