#include "core/match/parts/cloud.h"

#include "core/base/sort.h"
#include "core/mesh/sample.h"

enum { CURVE_SIDE = 1 << 10 };

/* Puts two zeros after each of ten bits. */
static uint32_t dilated(uint32_t bits) {
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

Cloud cloud_of(const Mesh *mesh, uint32_t count, Arena *arena) {
    Vec3 low = mesh->points[0], high = low;
    for (uint32_t p = 1; p < mesh->point_count; p++) {
        low = vec3_min(low, mesh->points[p]);
        high = vec3_max(high, mesh->points[p]);
    }
    Vec3 sides = vec3_sub(high, low);
    Cloud cloud = {
        {vec3_along(low, sides, 0.5f), sqrt(mesh_area(mesh))}, NEW_UNSET(arena, Oriented, count), count};

    ArenaMark scratch = arena_mark(arena);
    const Sample *samples = mesh_sample(mesh, count, arena);
    uint32_t *along = NEW_UNSET(arena, uint32_t, count);
    float to_cell = (CURVE_SIDE - 1) / fmaxf(sides.x, fmaxf(sides.y, sides.z));
    for (uint32_t i = 0; i < count; i++) {
        Vec3 cell = vec3_scale(vec3_sub(vec3_max(samples[i].point, low), low), to_cell);
        along[i] = dilated(cell.x) | dilated(cell.y) << 1 | dilated(cell.z) << 2;
    }
    const uint32_t *order = order_by_keys(along, count, arena);
    for (uint32_t i = 0; i < count; i++) {
        const Sample *sample = &samples[order[i]];
        cloud.points[i] = (Oriented){scaling_enter(cloud.scaling, sample->point), sample->normal};
    }
    arena_release(arena, scratch);
    return cloud;
}

Blocks blocks_of(const Oriented *points, uint32_t count, uint32_t wanted, Arena *arena) {
    wanted = wanted < count ? wanted : count;
    Blocks blocks = {.count = (wanted + MOST_LANES - 1) / MOST_LANES, .points = wanted};
    blocks.at = NEW_UNSET(arena, Block, blocks.count);
    double stride = wanted ? (double)count / wanted : 0;
    for (uint32_t i = 0; i < blocks.count * MOST_LANES; i++) {
        const Oriented *point = &points[(uint32_t)(((i < wanted ? i : wanted - 1) + 0.5) * stride)];
        for (int axis = 0; axis < 3; axis++) {
            blocks.at[i / MOST_LANES].place[axis][i % MOST_LANES] = point->place.at[axis];
            blocks.at[i / MOST_LANES].normal[axis][i % MOST_LANES] = point->normal.at[axis];
        }
    }
    return blocks;
}

float *blocks_gaps(Blocks points, const Vec3 *others, uint32_t other_count, Arena *arena) {
    float *gaps = NEW_UNSET(arena, float, (size_t)points.count *MOST_LANES);
    for (uint32_t i = 0; i < points.count * MOST_LANES; i++)
        gaps[i] = INFINITY;
    for (uint32_t i = 0; i < other_count; i++)
        SIMD(narrow_gaps)(points, others[i], gaps);
    return gaps;
}

void blocks_spread(Blocks points, uint32_t count, Oriented *out, Arena *arena) {
    float *gaps = blocks_gaps(points, NULL, 0, arena);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        out[i] = blocks_point(points, next);
        next = SIMD(narrow_gaps)(points, out[i].place, gaps);
    }
    arena_free(arena, gaps);
}
