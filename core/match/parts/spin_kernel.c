#include "core/match/parts/spin.h"

#include "core/match/parts/block_lanes.h"

static const float SMOOTHING = 0.3f; /* the normal is a mean over this much of the radius */

/* Both layers of two neighbouring rings. */
typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));

/* Lists the blocks that reach into the ball. */
static uint32_t blocks_near(const SpinSupport *support, Vec3 centre, float radius) {
    uint32_t count = 0;
    for (uint32_t b = 0; b < support->points.count; b += LANES) {
        Vec3s apart = vec3s_sub(vec3s_load(support->middles.at[b / MOST_LANES].place, b % MOST_LANES),
                                vec3s_all(centre));
        Floats reach = lanes_load(&support->radii[b]) + radius;
        for (uint32_t bits = lanes_bits(vec3s_dot(apart, apart) < reach * reach); bits; bits &= bits - 1)
            support->near[count++] = b + __builtin_ctz(bits);
    }
    return count;
}

/* Each normal weighs by its product with the key's: that undoes its winding, and keeps a crease sharp. */
static Vec3 axis_at(const SpinSupport *support, uint32_t near_count, Oriented key, float radius) {
    Vec3s normals = {0}, places = {0};
    for (uint32_t n = 0; n < near_count; n++)
        for (int first = 0; first < MOST_LANES; first += LANES) {
            const Block *block = &support->points.at[support->near[n]];
            Vec3s arm = vec3s_sub(vec3s_load(block->place, first), vec3s_all(key.place));
            Vec3s normal = vec3s_load(block->normal, first);
            Floats square = vec3s_dot(arm, arm) * (1 / (radius * radius));
            Floats weight = lanes_max(SMOOTHING * SMOOTHING - square, lanes_all(0));
            normals = vec3s_along(normals, normal, weight * vec3s_dot(normal, vec3s_all(key.normal)));
            places = vec3s_along(places, arm, lanes_where(square < 1, lanes_all(1)));
        }
    Vec3 axis = vec3_unit(vec3_along(vec3s_sum(normals), key.normal, 1e-3f)); /* for a key on a lone speck */
    return vec3_dot(axis, vec3s_sum(places)) > 0 ? vec3_scale(axis, -1) : axis;
}

void SIMD(spin_image)(const SpinSupport *support, float radius, Oriented *key, float *image) {
    uint32_t near_count = blocks_near(support, key->place, radius), total = 0;
    key->normal = axis_at(support, near_count, *key, radius);

    /* A point goes to the four bins around it. They are summed by the lowest of them first, so that one point
     * touches one place in memory. */
    Quad sums[SPIN_LEVELS * SPIN_RINGS][2] = {0};
    Vec3s centre = vec3s_all(key->place), axis = vec3s_all(key->normal);
    for (uint32_t n = 0; n < near_count; n++)
        for (int first = 0; first < MOST_LANES; first += LANES) {
            const Block *block = &support->points.at[support->near[n]];
            Vec3s arm = vec3s_sub(vec3s_load(block->place, first), centre);
            Floats square = vec3s_dot(arm, arm) * (1 / (radius * radius));
            Ints inside = square < 1;
            uint32_t bits = lanes_bits(inside);
            if (!bits)
                continue;
            Floats height = lanes_where(inside, vec3s_dot(arm, axis) * (1 / radius));
            Floats ring = lanes_sqrt(lanes_abs(lanes_where(inside, square) - height * height));
            ring *= SPIN_RINGS - 1.001f;
            Floats level = (height + 1) * ((SPIN_LEVELS - 1.002f) / 2) + 0.0005f;
            Ints low_ring = lanes_to_ints(ring), low_level = lanes_to_ints(level);
            Floats outward = ring - lanes_to_floats(low_ring), upward = level - lanes_to_floats(low_level);
            Floats parallel = vec3s_dot(vec3s_load(block->normal, first), axis);
            parallel *= parallel;
            Ints bin = low_level * SPIN_RINGS + low_ring;
            total += __builtin_popcount(bits);
            for (; bits; bits &= bits - 1) {
                int lane = __builtin_ctz(bits);
                Quad share = ((Quad){0, 1, 0, 1} + (Quad){1, -1, 1, -1} * parallel[lane]) *
                             ((Quad){1, 1, 0, 0} + (Quad){-1, -1, 1, 1} * outward[lane]);
                sums[bin[lane]][0] += share;
                sums[bin[lane]][1] += share * upward[lane];
            }
        }

    float bins[SPIN_BINS] = {0};
    for (int level = 0; level < SPIN_LEVELS - 1; level++)
        for (int bin = level * SPIN_RINGS; bin < (level + 1) * SPIN_RINGS - 1; bin++) {
            *(Quad *)&bins[2 * bin] += sums[bin][0] - sums[bin][1];
            *(Quad *)&bins[2 * (bin + SPIN_RINGS)] += sums[bin][1];
        }
    for (int bin = 0; bin < SPIN_BINS; bin++)
        image[bin] = sqrtf(fabsf(bins[bin]) / (total ? total : 1));
}
