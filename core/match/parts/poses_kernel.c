#include "core/match/parts/poses.h"

#include "core/match/parts/block_lanes.h"

static const float LEAST_COSINE = 0.85f;

float SIMD(pairs_agreeing)(const PairBlocks *pairs, const Pose *pose) {
    Floats sum = {0};
    float least = LEAST_COSINE * pose_scale(pose);
    for (uint32_t i = 0; i < pairs->stored.points; i += LANES) {
        const Block *from = &pairs->stored.at[i / MOST_LANES], *to = &pairs->query.at[i / MOST_LANES];
        int first = i % MOST_LANES;
        Vec3s miss = vec3s_sub(vec3s_apply(&pose->linear, vec3s_load(from->place, first)),
                               vec3s_sub(vec3s_load(to->place, first), vec3s_all(pose->shift)));
        Floats cosine = vec3s_dot(vec3s_apply(&pose->linear, vec3s_load(from->normal, first)),
                                  vec3s_load(to->normal, first));
        Floats reach = lanes_load(&pairs->reaches[i]);
        sum += lanes_where((vec3s_dot(miss, miss) < reach * reach) & (cosine > least),
                           lanes_load(&pairs->weights[i]));
    }
    return lanes_sum(sum);
}
