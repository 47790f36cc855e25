#include "core/match/parts/spin.h"

enum {
    POINTS_A_SQUARE_RADIUS = 100,
    WHOLE_BLOCKS = MOST_LANES * MOST_LANES, /* of points, and of their middles too */
};

static SpinSupport support_for(const Cloud *cloud, float radius, Arena *arena) {
    uint32_t wanted = fminf(POINTS_A_SQUARE_RADIUS / (radius * radius) + WHOLE_BLOCKS, cloud->count);
    Blocks points = blocks_of(cloud->points, cloud->count, wanted - wanted % WHOLE_BLOCKS, arena);
    Oriented *middles = NEW(arena, Oriented, points.count);
    float *radii = NEW(arena, float, points.count);
    for (uint32_t b = 0; b < points.count; b++) {
        Vec3 sum = {0};
        for (uint32_t i = b * MOST_LANES; i < (b + 1) * MOST_LANES; i++)
            sum = vec3_add(sum, blocks_point(points, i).place);
        middles[b].place = vec3_scale(sum, 1.0f / MOST_LANES);
        float widest = 0;
        for (uint32_t i = b * MOST_LANES; i < (b + 1) * MOST_LANES; i++) {
            float gap = vec3_distance_squared(blocks_point(points, i).place, middles[b].place);
            widest = gap > widest ? gap : widest;
        }
        radii[b] = sqrtf(widest);
    }
    return (SpinSupport){points, blocks_of(middles, points.count, points.count, arena), radii,
                         NEW_UNSET(arena, uint32_t, points.count)};
}

void spin_images(const Cloud *cloud, float radius, Oriented *keys, Matrix images, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    SpinSupport support = support_for(cloud, radius, arena);
    for (uint32_t k = 0; k < images.rows; k++)
        SIMD(spin_image)(&support, radius, &keys[k], matrix_row(images, k));
    arena_release(arena, scratch);
}
