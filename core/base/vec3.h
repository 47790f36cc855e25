/* Points, directions and 3 × 3 matrices. */
#pragma once

#include <math.h>

typedef union {
    struct {
        float x, y, z;
    };
    float at[3];
} Vec3;

typedef struct {
    Vec3 rows[3];
} Mat3;

static inline Vec3 vec3(float x, float y, float z) {
    return (Vec3){{x, y, z}};
}

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline Vec3 vec3_scale(Vec3 a, float factor) {
    return vec3(a.x * factor, a.y * factor, a.z * factor);
}

/* Axis by axis. */
static inline Vec3 vec3_times(Vec3 a, Vec3 b) {
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

/* a + t b */
static inline Vec3 vec3_along(Vec3 a, Vec3 b, float t) {
    return vec3_add(a, vec3_scale(b, t));
}

static inline Vec3 vec3_min(Vec3 a, Vec3 b) {
    return vec3(a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z);
}

static inline Vec3 vec3_max(Vec3 a, Vec3 b) {
    return vec3(a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z);
}

/* The nearest node of a grid. */
static inline Vec3 vec3_snapped(Vec3 a, float step) {
    return vec3(rintf(a.x / step) * step, rintf(a.y / step) * step, rintf(a.z / step) * step);
}

static inline float vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline float vec3_length(Vec3 a) {
    return sqrtf(vec3_dot(a, a));
}

static inline float vec3_distance_squared(Vec3 a, Vec3 b) {
    Vec3 gap = vec3_sub(a, b);
    return vec3_dot(gap, gap);
}

/* Zero stays zero. */
static inline Vec3 vec3_unit(Vec3 a) {
    float length = vec3_length(a);
    return length > 0 ? vec3_scale(a, 1 / length) : a;
}

static inline Vec3 mat3_apply(const Mat3 *m, Vec3 a) {
    return vec3(vec3_dot(m->rows[0], a), vec3_dot(m->rows[1], a), vec3_dot(m->rows[2], a));
}

/* The rotation that takes the unit vector `axis` to z. */
static inline Mat3 mat3_facing(Vec3 axis) {
    Vec3 side = vec3_unit(vec3_cross(fabsf(axis.z) < 0.99f ? vec3(0, 0, 1) : vec3(0, 1, 0), axis));
    return (Mat3){{side, vec3_cross(axis, side), axis}};
}

/* The ith of `count` directions spread evenly over the sphere, from +z down (a Fibonacci lattice). */
static inline Vec3 vec3_on_sphere(unsigned i, unsigned count) {
    double z = 1 - (2 * i + 1.0) / count, ring = sqrt(1 - z * z), angle = (i + 0.5) * M_PI * (3 - sqrt(5));
    return vec3(ring * cos(angle), ring * sin(angle), z);
}
