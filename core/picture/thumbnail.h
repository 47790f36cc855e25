/* A shape's picture, as a PNG with a transparent background that suits light and dark pages. */
#pragma once

#include "core/picture/viewpoint.h"

/* `size` is the side in pixels: a multiple of 8, and 64 or more. */
Bytes thumbnail_png(const Mesh *mesh, Viewpoint viewpoint, uint32_t size, Arena *arena);
