/* Four floats, for loops that work on one point or plane at a time. Every processor has vectors this wide, so
 * unlike those of lanes.h they need no kernel file, and round alike at every level. */
#pragma once

#include <stdint.h>

#include "core/base/vec3.h"

typedef float Quad __attribute__((vector_size(16)));
typedef int32_t QuadMask __attribute__((vector_size(16)));

static inline Quad quad_of(Vec3 a) {
    return (Quad){a.x, a.y, a.z, 0};
}

static inline Vec3 quad_vec3(Quad a) {
    return vec3(a[0], a[1], a[2]);
}

#ifdef __SSE__
static inline Quad quad_min(Quad a, Quad b) {
    return __builtin_ia32_minps(a, b);
}

static inline Quad quad_max(Quad a, Quad b) {
    return __builtin_ia32_maxps(a, b);
}
#else
static inline Quad quad_select(QuadMask mask, Quad yes, Quad no) {
    return (Quad)((mask & (QuadMask)yes) | (~mask & (QuadMask)no));
}

static inline Quad quad_min(Quad a, Quad b) {
    return quad_select(a < b, a, b);
}

static inline Quad quad_max(Quad a, Quad b) {
    return quad_select(a > b, a, b);
}
#endif
