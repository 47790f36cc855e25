/* A small copy of a shape for viewers, as binary glTF 2.0 without extensions. */
#pragma once

#include "core/picture/viewpoint.h"

enum { PREVIEW_FACE_LIMIT = 20000 }; /* so 16 bits can number the points */

/* One node, whose translation leads to the coordinates of the shape's own file. Its extras are the
 * viewpoint's "up" and "eye", and the "error" by which simplifying may have moved the surface. */
Bytes preview_glb(const Model *model, Viewpoint viewpoint, Arena *arena);
