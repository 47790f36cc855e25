/* The parts of procedural shapes. Those without dimensions fill the cube from −1 to 1, about the z axis. */
#pragma once

#include "core/procedural/sketch.h"

/* A skin over `rings` rings of `sides` points each. It keeps `points`. */
Mesh part_loft(Vec3 *points, uint32_t rings, uint32_t sides, Arena *arena);

typedef struct {
    const float *heights, *radii;
    uint32_t count, sides;
    float squareness; /* of the section, from 0 (a circle) to 1 (a square) */
    bool open;        /* without caps */
} Profile;

/* A profile turned about z. */
Mesh part_lathe(Profile profile, Arena *arena);

/* With a radius of 1 below and `top` above. Four sides at a squareness of 1 give a box or a pyramid. */
Mesh part_cone(float top, uint32_t sides, float squareness, Arena *arena);
Mesh part_box(Arena *arena);
Mesh part_cylinder(Arena *arena);
Mesh part_ball(float squareness, Arena *arena);

/* A capped tube along `count` points, two at least. */
Mesh part_tube(const Vec3 *path, const float *radii, uint32_t count, uint32_t sides, Arena *arena);

/* `span` radians of a ring about z, centred on +x. */
Mesh part_arc(float radius, float thickness, float span, Arena *arena);

/* A box, a cylinder, a ball or a cone. */
Mesh part_any(Sketch *sketch);
