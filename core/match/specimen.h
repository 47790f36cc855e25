/* A model with what it takes to lay it on another. */
#pragma once

#include "core/match/probes.h"
#include "core/mesh/moments.h"

enum { MOST_PLANES = 12 };

/* A direction, of either sign, that the normals of much of a surface share. */
typedef struct {
    Vec3 normal;
    float share;
} Plane;

typedef struct {
    const Model *model;
    Moments moments;
    float diagonal;  /* of the box along the principal axes: the unit of most thresholds */
    float thickness; /* the shortest side of that box */
    /* The unit in which poses are told apart: the diagonal, or less for a slender shape, which a spin about
     * its length hardly moves. */
    float gauge;
    Probes probes;
    Plane planes[MOST_PLANES]; /* the largest share first */
    uint32_t plane_count;

    /* Empty until specimen_add_surface: most candidates are rejected without them. */
    Surface surface;
    float *forms; /* of triangles.h */
} Specimen;

/* It keeps `model`. */
Specimen specimen_of(const Model *model, Arena *arena);

/* Does nothing the second time. */
void specimen_add_surface(Specimen *specimen, Arena *arena);
