/* The pieces of a mesh: faces that share a point belong together. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    uint32_t count;
    uint32_t largest;  /* by area */
    uint32_t *of_face; /* labels for mesh_subset */
    double *areas;
} Components;

Components mesh_components(const Mesh *mesh, Arena *arena);

/* The same, but only faces that share an edge belong together. */
Components mesh_sheets(const Mesh *mesh, Arena *arena);
