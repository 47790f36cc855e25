/* Closed meshes as CAD writes them, in millimetres, for the tests of matching. */
#pragma once

#include "core/match/pose.h"
#include "core/mesh/mesh.h"

enum { PLATE_COLUMNS = 4, PLATE_ROWS = 3 };

/* 80 × 60 × 5, of tiles that are 20 wide. */
typedef struct {
    float holes[PLATE_ROWS][PLATE_COLUMNS]; /* the diameter of the hole in the middle of each tile, or 0 */
    uint32_t facets;                        /* of a hole, a multiple of 8; 0: 32 */
} Plate;

Model part_plate(Plate plate, Arena *arena);

/* 40 wide and 6 thick, with a bore of 8. Without teeth, it is a washer. */
typedef struct {
    uint32_t teeth, facets;
    bool keyway; /* a notch, half a millimetre deep, in the bore */
} Gear;

Model part_gear(Gear gear, Arena *arena);

/* With its faces shuffled, and still wound outward. */
Model part_moved(const Model *model, Pose pose, Arena *arena);

/* A random turn and shift. A negative scale mirrors. */
Pose part_random_pose(uint64_t seed, float scale);
