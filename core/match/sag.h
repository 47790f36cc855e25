/* How far a mesh may lie from the smooth surface that it stands for.
 *
 * Two facets that meet at a small angle t, the narrower of them w wide, sag by w t / 8. That holds within w
 * of their edge. Flat faces and sharp edges are meant as they are, and have none. */
#pragma once

#include "core/mesh/surface.h"

typedef struct {
    float sag, width;
    Vec3 bulge; /* towards the convex side, where the smooth surface lies */
} Bend;

typedef struct {
    const Mesh *mesh;
    const Surface *surface;
    Bend *bends; /* three a face: side i runs from corner i to the next */
} Sag;

/* It keeps both pointers. */
Sag sag_of(const Mesh *mesh, const Surface *surface, Arena *arena);

/* Whether the mesh sags by `least` or more somewhere within `reach` of `point`, below a surface that lies in
 * the direction of `towards`. A zero vector stands for either side. */
bool sag_reaches(const Sag *sag, Vec3 point, float reach, float least, Vec3 towards);
