/* Whether two surfaces that partly coincide share a piece, or merely both have flat faces and round holes.
 *
 * Any two machine parts can be laid so that a fifth of them coincides. A shared piece also has places about
 * which nearly all of both surfaces coincides, and those places hold the pose, as planes and cylinders do
 * not. The end of a slab or of a faceted rod does hold it, on any other that is as thick or is resized to be.
 * So the piece must also have more to it than a few plain faces. */
#pragma once

#include "core/match/parts/cloud.h"
#include "core/match/specimen.h"

/* The least that a unit slide, turn or growth lifts places off their surface (Gelfand, Ikemoto, Rusinkiewicz
 * and Levoy 2003): 0 for planes, cylinders, cones and corners. */
float stiffness_of(const Oriented *places, uint32_t count);

typedef struct {
    float shared;    /* the share of the smaller surface that lies on the larger, and parallel to it */
    float solid;     /* the share about which nearly all of both is shared */
    float shaped;    /* the share that is solid, and on no plain face: see plain.h */
    float stiffness; /* of the solid places */
} Overlap;

/* Both have their surfaces. `pose` carries the smaller onto the larger, and `tolerance` is in the larger's
 * units. All is zero where less than `least_shared` is. */
Overlap overlap_of(const Specimen *smaller, const Specimen *larger, const Pose *pose, float tolerance,
                   float least_shared, Arena *arena);

/* The stiffness of those places of the surface that the probes come within `tolerance` of. */
float hold_of(Probes probes, const Pose *pose, const Surface *surface, float tolerance, Arena *arena);
