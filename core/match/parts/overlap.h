/* Whether two surfaces that partly coincide share a piece, or merely both have flat faces and round holes.
 *
 * Any two machine parts can be laid so that a fifth of them coincides. A shared piece also has places about
 * which nearly all of both surfaces coincides, and those places hold the pose, as planes and cylinders do
 * not. */
#pragma once

#include "core/match/specimen.h"

typedef struct {
    float shared;    /* the share of the smaller surface that lies on the larger, and parallel to it */
    float solid;     /* the share about which nearly all of both is shared */
    float stiffness; /* the least that a unit slide, turn or growth lifts those places off (Gelfand 2003) */
} Overlap;

/* Both have their surfaces. `pose` carries the smaller onto the larger, and `tolerance` is in the larger's
 * units. */
Overlap overlap_of(const Specimen *smaller, const Specimen *larger, const Pose *pose, float tolerance,
                   Arena *arena);

/* The stiffness of those places of the surface that the probes come within `tolerance` of. */
float hold_of(Probes probes, const Pose *pose, const Surface *surface, float tolerance, Arena *arena);
