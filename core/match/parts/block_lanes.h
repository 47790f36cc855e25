/* For kernel files: the points of a Block, a vector at a time. */
#pragma once

#include "core/base/lanes.h"
#include "core/match/parts/cloud.h"

typedef struct {
    Floats x, y, z;
} Vec3s;

static inline Vec3s vec3s_load(const float rows[3][MOST_LANES], int first) {
    return (Vec3s){lanes_load(&rows[0][first]), lanes_load(&rows[1][first]), lanes_load(&rows[2][first])};
}

static inline Vec3s vec3s_all(Vec3 a) {
    return (Vec3s){lanes_all(a.x), lanes_all(a.y), lanes_all(a.z)};
}

static inline Vec3s vec3s_sub(Vec3s a, Vec3s b) {
    return (Vec3s){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* a + t b */
static inline Vec3s vec3s_along(Vec3s a, Vec3s b, Floats t) {
    return (Vec3s){a.x + t * b.x, a.y + t * b.y, a.z + t * b.z};
}

static inline Floats vec3s_dot(Vec3s a, Vec3s b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3s vec3s_apply(const Mat3 *m, Vec3s a) {
    return (Vec3s){vec3s_dot(vec3s_all(m->rows[0]), a), vec3s_dot(vec3s_all(m->rows[1]), a),
                   vec3s_dot(vec3s_all(m->rows[2]), a)};
}

static inline Vec3 vec3s_sum(Vec3s a) {
    return vec3(lanes_sum(a.x), lanes_sum(a.y), lanes_sum(a.z));
}

/* The values where the mask holds, and 0 elsewhere. */
static inline Floats lanes_where(Ints mask, Floats value) {
    return (Floats)(mask & (Ints)value);
}
