/* First guesses at how one whole shape lies on another. No one source serves every pair:
 *
 *   the files' coordinates   for a revision that stayed in its place
 *   matching triangles       for the same mesh moved, however symmetric it is, or edited, however much
 *   the principal axes       for any copy whose axes are distinct, however it is tessellated
 *   the planes               for cubes and prisms, and for CAD revisions, whose axes have moved
 *   the ends                 for a slender shape, whose centroid is no hold
 *   tips, and even spins     for discs, gears and rods, which are round about an axis */
#pragma once

#include "core/match/specimen.h"

typedef struct {
    Pose *poses; /* in the order above */
    uint32_t count;
} Guesses;

/* The pose under which the coordinates of the two files agree. */
Pose pose_of_files(const Model *moving, const Model *fixed);

/* Of both hands. Without `scaled`, all have a scale of 1. */
Guesses guess_poses(const Specimen *moving, const Specimen *fixed, bool scaled, Arena *arena);
