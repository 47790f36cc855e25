/* A shape under construction, and the parts that it is built from.
 *
 * C leaves the order of arguments and operands open. So that a seed gives one shape with every compiler, no
 * expression that builds a sketch draws twice from its generator. */
#pragma once

#include "core/base/random.h"
#include "core/mesh/mesh.h"

typedef struct {
    Mesh mesh;     /* a heap of parts, not yet clean */
    uint32_t room; /* for points, and for faces */
    Random random;
    Arena *arena;
} Sketch;

static inline Sketch sketch_begin(uint64_t seed, Arena *arena) {
    return (Sketch){.random = {seed}, .arena = arena};
}

/* A part is scaled, then turned so that its z points along `axis`, and then moved. */
typedef struct {
    Vec3 scale; /* zero: as it is */
    Vec3 axis;  /* zero: not turned */
    Vec3 at;
} Placing;

void sketch_add(Sketch *sketch, Mesh part, Placing placing);

/* Adds a part of the unit cube, stretched from one point to another. */
void sketch_rod(Sketch *sketch, Mesh part, Vec3 from, Vec3 to, float radius);

/* Adds the mirror image in x of all that is there. */
void sketch_mirror(Sketch *sketch);

/* The clean mesh, about the middle of its box. The sketch is spoilt. */
Mesh sketch_finish(Sketch *sketch);

/* Drawing numbers. Sizes are even on a logarithmic scale. */
float sketch_between(Sketch *sketch, float low, float high);
float sketch_size(Sketch *sketch, float low, float high);
Vec3 sketch_sizes(Sketch *sketch, Vec3 low, Vec3 high);
Vec3 sketch_normal(Sketch *sketch, float deviation);
bool sketch_chance(Sketch *sketch, float probability);
uint32_t sketch_count(Sketch *sketch, uint32_t least, uint32_t most);

#define SKETCH_PICK(sketch, ...) \
    ((const float[]){__VA_ARGS__})[sketch_count(sketch, 0, COUNT_OF(((const float[]){__VA_ARGS__})) - 1)]

/* `count` factors about 1 that vary smoothly, through `knots` (2 to 8) log-normal values. */
void sketch_wave(Sketch *sketch, uint32_t knots, float deviation, float *factors, uint32_t count);

static inline Vec3 vec3_all(float value) {
    return vec3(value, value, value);
}

static inline float blend(float from, float to, float t) {
    return from + (to - from) * t;
}
