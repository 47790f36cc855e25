/* From where to look at a shape: upright, from above one of its corners, and where most is to be seen. */
#pragma once

#include "core/mesh/mesh.h"

/* Unit vectors, in the file's axes. */
typedef struct {
    Vec3 up;  /* +y or +z */
    Vec3 eye; /* from the shape towards the viewer */
} Viewpoint;

/* `format` is the file's, as `read_model` names it: most formats have a custom for what is up. */
Viewpoint viewpoint_for(const Mesh *mesh, const char *format, Arena *arena);

/* The rotation whose rows are the picture's right, its top, and the way to the viewer. */
Mat3 viewpoint_axes(Viewpoint viewpoint);

/* The mesh along `axes`, about the centre of its box there, and resized so that the box's larger side across
 * the view is 2. It shares the faces. `half_depth` receives half of the box's third side. */
Mesh mesh_framed(const Mesh *mesh, const Mat3 *axes, float *half_depth, Arena *arena);
