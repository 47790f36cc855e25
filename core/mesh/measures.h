/* What a shape's record says of its geometry. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    uint32_t vertices, triangles;
    double area;
    double volume;    /* NAN where the surface is open */
    double size[3];   /* the sides of the bounding box, in the file's axes */
    double extent[3]; /* three sides that no rotation changes, longest first */
} Measures;

Measures mesh_measure(const Mesh *mesh, Arena *arena);

/* Leaves `extent` zero: on a small mesh, it costs more than all the rest. */
Measures mesh_measure_quickly(const Mesh *mesh, Arena *arena);

/* Whether they could be of one mesh, moved or mirrored, and if it is closed, scaled. */
bool measures_agree(const Measures *a, const Measures *b);
