/* Depth images of a mesh, by parallel projection, on the CPU. Winding does not matter. */
#pragma once

#include "core/base/simd.h"
#include "core/mesh/mesh.h"

/* Faces laid out for drawing, MOST_LANES of them. */
typedef struct {
    float at[3][3][MOST_LANES]; /* by corner, then by axis */
} FacePack;

typedef struct {
    const FacePack *packs;
    uint32_t pack_count;
} Drawable;

/* The pictures show the unit ball: `mesh_posed` with a scale of 1 / radius fits a mesh into it. */
Drawable drawable_of(const Mesh *mesh, Arena *arena);

/* Two square images, row after row. The pixel in column i and row j shows the line through
 * x = (2i + 1) / size − 1, y = (2j + 1) / size − 1, and is 0 in both where that misses the mesh. */
typedef struct {
    uint32_t size; /* a multiple of MOST_LANES */
    float *front;  /* (1 + z) / 2 for the largest z on the line: how near the mesh is, seen from +z */
    float *back;   /* (1 − z) / 2 for the smallest */
} DepthImages;

DepthImages depth_images_new(uint32_t size, Arena *arena);

/* Draws the faces, with each point p at `view` p, in place of what the images held. */
SIMD_DECLARE(void, render_depth, const Drawable *drawable, const Mat3 *view, DepthImages *images);
