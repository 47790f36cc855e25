/* The inside of a Surface, shared by surface.c and its kernel. */
#pragma once

#include "core/base/simd.h"
#include "core/mesh/surface.h"

enum { FAN = MOST_LANES };

/* Each face in axes of its own: u along its longest side, n along its normal. Its corners are then (0, 0),
 * (base, 0) and (apex_u, apex_v). Unlike barycentric coordinates, this stays accurate on needles. */
struct SurfaceLeaf {
    float origin[3][FAN], u[3][FAN], v[3][FAN], n[3][FAN];
    float base[FAN], apex_u[FAN], apex_v[FAN];
    float per_left[FAN], per_right[FAN]; /* 1 / length² of the sides that meet at the apex */
    uint32_t faces[FAN];                 /* the last leaf is filled by repeating a face */
};

/* Child c of node i is number FAN × i + c on the level below. */
struct SurfaceNode {
    float low[3][FAN], high[3][FAN]; /* +∞ and −∞ where there is no child */
    Mat3 axes;
    float padding[7]; /* to whole cache lines */
};

/* A search for the closest face. */
typedef struct {
    Vec3 point;
    float best;   /* a squared distance: the reach at first */
    float enough; /* the search ends below this one */
    uint32_t leaf, lane;
    FaceTest *test; /* if set, `best` stays as it is until a face passes, and is then −1 */
    void *context;
} Descent;

/* Fills the leaves, whose `faces` are set, and the nodes. */
SIMD_DECLARE(void, surface_fill, const Surface *surface, const Mesh *mesh);

/* Looks at the descent's leaf and its siblings first if `hinted`. */
SIMD_DECLARE(void, surface_descend, const Surface *surface, Descent *descent, bool hinted);
