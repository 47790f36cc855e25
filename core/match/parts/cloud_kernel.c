#include "core/match/parts/block_lanes.h"

uint32_t SIMD(narrow_gaps)(Blocks points, Vec3 to, float *gaps) {
    Floats widest = lanes_all(-1);
    Ints where = {0};
    for (uint32_t i = 0; i < points.count * MOST_LANES; i += LANES) {
        Vec3s apart = vec3s_sub(vec3s_load(points.at[i / MOST_LANES].place, i % MOST_LANES), vec3s_all(to));
        Floats gap = lanes_min(vec3s_dot(apart, apart), lanes_load(&gaps[i]));
        lanes_store(&gaps[i], gap);
        where = lanes_select_ints(gap > widest, lanes_index() + (int32_t)i, where);
        widest = lanes_max(gap, widest);
    }
    return where[__builtin_ctz(lanes_bits(widest == lanes_largest(widest)))];
}

uint32_t SIMD(count_within)(Blocks points, Vec3 centre, float radius) {
    Ints count = {0};
    for (uint32_t i = 0; i < points.points; i += LANES) {
        Vec3s apart =
            vec3s_sub(vec3s_load(points.at[i / MOST_LANES].place, i % MOST_LANES), vec3s_all(centre));
        count -= (vec3s_dot(apart, apart) < radius * radius) & (lanes_index() < (int32_t)(points.points - i));
    }
    return lanes_sum(lanes_to_floats(count));
}
