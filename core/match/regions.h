/* Where two aligned surfaces differ. */
#pragma once

#include "core/mesh/surface.h"

typedef enum { BEFORE, AFTER } Side;

/* A small piece of one surface that is farther than the tolerance from the other. */
typedef struct {
    Vec3 point, foot; /* its centre, and the closest point of the other surface */
    float deviation, area;
    Side side;
    bool adds; /* by its evidence, there is more material after than before */
} Spot;

/* Spots that touch or face each other, on either surface: a widened hole is one region. */
typedef struct {
    double areas[2];    /* of each side's surface */
    double adding_area; /* of the spots that add */
    float deviation;    /* the greatest */
    Vec3 centre, low, high;
    const Spot **spots;
    uint32_t spot_count;
} Region;

typedef struct {
    Region *regions; /* the largest first */
    uint32_t count;
    float spacing; /* the most between neighbouring spots */
} Regions;

/* The meshes are in the same coordinates. Each is probed at its corners and in every face, after its large
 * faces were cut at about `cuts` points. That bounds the work, however fine the tolerance. */
Regions regions_between(const Mesh *before, const Mesh *after, float tolerance, uint32_t cuts, Arena *arena);
