/* A piece of the query, ready to have many shapes laid on it.
 *
 * A shape's keypoints are also a sample of its surface. So a pose can be refined and judged by laying them on
 * the query, at a small part of the cost of unpacking the shape's mesh. */
#pragma once

#include "core/match/icp.h"
#include "core/match/parts/cloud.h"

typedef struct {
    Surface surface;
    Pose to_box;    /* turns the piece to its principal axes, */
    Vec3 low, high; /* along which this is its box */
    float size;     /* the square root of its area */
} Target;

Target target_of(const Mesh *piece, Arena *arena);

/* A shape's keypoints, at unit area, and a pose that carries them to a target. */
typedef struct {
    const Oriented *keys;
    uint32_t count;
    Pose pose;
} PosedKeys;

/* In shares of the smaller surface, as far as keys can tell. */
typedef struct {
    float fit;   /* about how much of it lies on the other */
    float exact; /* how much coincides, or 0 where that could slide */
} Seating;

/* Improves the pose by ICP on up to `points` keys, with widths in square roots of the smaller area. */
Seating target_settle(const Target *target, PosedKeys *posed, uint32_t points, IcpOptions options);

/* Whether two poses of one shape put it in about the same place. */
bool target_sees_alike(const Target *target, const Pose *a, const Pose *b);
