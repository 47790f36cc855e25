/* A surface as a cloud of oriented points, enlarged to unit area.
 *
 * The points lie in the order of a Z-curve. So every nth of them is again an even sample, with less noise
 * than a random one, and any short run of them lies close together. */
#pragma once

#include "core/base/simd.h"
#include "core/mesh/mesh.h"

typedef struct {
    Vec3 place, normal;
} Oriented;

/* A place p in a cloud is centre + size × p on its mesh. */
typedef struct {
    Vec3 centre;
    float size; /* the square root of the area */
} Scaling;

typedef struct {
    Scaling scaling;
    Oriented *points;
    uint32_t count;
} Cloud;

Cloud cloud_of(const Mesh *mesh, uint32_t count, Arena *arena);

static inline Vec3 scaling_enter(Scaling scaling, Vec3 on_mesh) {
    return vec3_scale(vec3_sub(on_mesh, scaling.centre), 1 / scaling.size);
}

/* Oriented points as kernels read them. The last block is filled up with copies of the last point. */
typedef struct {
    float place[3][MOST_LANES], normal[3][MOST_LANES];
} Block;

typedef struct {
    Block *at;
    uint32_t count, points;
} Blocks;

/* `wanted` of the `count` points, at even steps. */
Blocks blocks_of(const Oriented *points, uint32_t count, uint32_t wanted, Arena *arena);

static inline Oriented blocks_point(Blocks blocks, uint32_t index) {
    const Block *block = &blocks.at[index / MOST_LANES];
    uint32_t lane = index % MOST_LANES;
    return (Oriented){vec3(block->place[0][lane], block->place[1][lane], block->place[2][lane]),
                      vec3(block->normal[0][lane], block->normal[1][lane], block->normal[2][lane])};
}

/* The squared distance from each of the points to the nearest of `others`. */
float *blocks_gaps(Blocks points, const Vec3 *others, uint32_t other_count, Arena *arena);

/* Writes `count` of the points, each the farthest from those before it. */
void blocks_spread(Blocks points, uint32_t count, Oriented *out, Arena *arena);

/* Lowers each gap to the point's squared distance from `to`, and returns the point with the widest. */
SIMD_DECLARE(uint32_t, narrow_gaps, Blocks points, Vec3 to, float *gaps);

SIMD_DECLARE(uint32_t, count_within, Blocks points, Vec3 centre, float radius);
