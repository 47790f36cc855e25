/* Exact distances to a mesh.
 *
 * The faces hang in a tree with sixteen children to a node and sixteen faces to a leaf, so that each step is
 * one vector. Every node measures its children's boxes along axes of its own, taken from its longest face:
 * that keeps the boxes of CAD's long thin triangles thin, however the file is turned. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct SurfaceNode SurfaceNode;
typedef struct SurfaceLeaf SurfaceLeaf;

enum { SURFACE_MOST_LEVELS = 7 }; /* enough for 2³² faces */

/* It keeps no pointer into the mesh. */
typedef struct {
    SurfaceLeaf *leaves;
    SurfaceNode *levels[SURFACE_MOST_LEVELS]; /* from the leaves' parents up to the root */
    uint32_t leaf_count, level_count;
} Surface;

/* The closest point of a surface. */
typedef struct {
    Vec3 point;
    Vec3 normal; /* of the face, by its winding */
    float distance;
    uint32_t face;
} Foot;

Surface surface_of(const Mesh *mesh, Arena *arena);

/* The faces in an order that keeps neighbours together: the one at `place`. */
uint32_t surface_face(const Surface *surface, uint32_t place);

/* False where nothing is closer than `reach`, which may be INFINITY. A short reach is faster. */
bool surface_closest(const Surface *surface, Vec3 point, float reach, Foot *out);

typedef bool FaceTest(void *context, uint32_t face);

/* Whether any of the faces that are closer than `reach` passes `test`. */
bool surface_any(const Surface *surface, Vec3 point, float reach, FaceTest *test, void *context);

/* Whether anything is closer than `tolerance`. `hint` starts at 0, and remembers where the last point was
 * found: that is several times faster where each point is near the one before. */
bool surface_within(const Surface *surface, Vec3 point, float tolerance, uint32_t *hint);
