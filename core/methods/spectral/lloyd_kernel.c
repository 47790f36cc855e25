#include "core/methods/spectral/lloyd.h"

#include "core/base/lanes.h"

typedef struct {
    Floats at[3];
    Floats weight; /* 0 past the last point */
    Floats gap;    /* the weighted squared distance to the nearest point chosen */
} Block;

/* Narrows the gaps by a new point, and returns the number of the point whose gap is then the widest. */
static uint32_t narrow(Block *blocks, uint32_t block_count, Vec3 chosen) {
    Floats widest = lanes_all(-1);
    Ints where = {0}, here = lanes_index();
    for (Block *block = blocks; block < blocks + block_count; block++, here += LANES) {
        Floats x = block->at[0] - chosen.x, y = block->at[1] - chosen.y, z = block->at[2] - chosen.z;
        block->gap = lanes_min(block->gap, block->weight * (x * x + y * y + z * z));
        where = lanes_select_ints(block->gap > widest, here, where);
        widest = lanes_max(widest, block->gap);
    }
    return where[__builtin_ctz(lanes_bits(widest == lanes_largest(widest)))];
}

Vec3 *SIMD(farthest_points)(const Remeshed *surface, float full_mass, uint32_t count, Arena *arena) {
    const Mesh *mesh = &surface->mesh;
    Vec3 *chosen = NEW_UNSET(arena, Vec3, count);
    uint32_t block_count = (mesh->point_count + LANES - 1) / LANES;
    Block *blocks = NEW(arena, Block, block_count);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        Block *block = &blocks[p / LANES];
        for (int k = 0; k < 3; k++)
            block->at[k][p % LANES] = mesh->points[p].at[k];
        block->weight[p % LANES] = surface->masses[p] < full_mass ? surface->masses[p] / full_mass : 1;
        block->gap[p % LANES] = INFINITY;
    }
    chosen[0] = mesh->points[0];
    for (uint32_t s = 1; s < count; s++)
        chosen[s] = mesh->points[narrow(blocks, block_count, chosen[s - 1])];
    arena_free(arena, blocks);
    return chosen;
}
