#include "core/procedural/parts.h"

enum { CYLINDER_SIDES = 14, BALL_SIDES = 12, BALL_RINGS = 9, ARC_SIDES = 8, ARC_RINGS = 17 };

Mesh part_loft(Vec3 *points, uint32_t rings, uint32_t sides, Arena *arena) {
    Mesh mesh = {points, NEW_UNSET(arena, Face, 2 * (rings - 1) * sides), rings * sides, 0};
    for (uint32_t a = 0; a < (rings - 1) * sides; a++) {
        uint32_t b = a - a % sides + (a + 1) % sides;
        mesh.faces[mesh.face_count++] = (Face){{a, b, b + sides}};
        mesh.faces[mesh.face_count++] = (Face){{a, b + sides, a + sides}};
    }
    return mesh;
}

/* A superellipse's sine or cosine. */
static float squared_off(float value, float squareness) {
    return value == 0 ? 0 : copysignf(powf(fabsf(value), 1 - squareness), value);
}

Mesh part_lathe(Profile profile, Arena *arena) {
    uint32_t caps = !profile.open, rings = profile.count + 2 * caps;
    Vec3 *points = NEW_UNSET(arena, Vec3, rings * profile.sides);
    for (uint32_t side = 0; side < profile.sides; side++) {
        float angle = (side + 0.5) * 2 * M_PI / profile.sides;
        float x = squared_off(cosf(angle), profile.squareness),
              y = squared_off(sinf(angle), profile.squareness);
        for (uint32_t i = 0; i < profile.count; i++)
            points[(i + caps) * profile.sides + side] =
                vec3(x * profile.radii[i], y * profile.radii[i], profile.heights[i]);
        if (caps) {
            points[side] = vec3(0, 0, profile.heights[0]);
            points[(rings - 1) * profile.sides + side] = vec3(0, 0, profile.heights[profile.count - 1]);
        }
    }
    return part_loft(points, rings, profile.sides, arena);
}

Mesh part_cone(float top, uint32_t sides, float squareness, Arena *arena) {
    const float heights[] = {-1, 1}, radii[] = {1, top};
    return part_lathe((Profile){heights, radii, 2, sides, .squareness = squareness}, arena);
}

Mesh part_box(Arena *arena) {
    return part_cone(1, 4, 1, arena);
}

Mesh part_cylinder(Arena *arena) {
    return part_cone(1, CYLINDER_SIDES, 0, arena);
}

Mesh part_ball(float squareness, Arena *arena) {
    float heights[BALL_RINGS], radii[BALL_RINGS];
    for (int i = 0; i < BALL_RINGS; i++) {
        float latitude = M_PI * (i / (BALL_RINGS - 1.0) - 0.5);
        heights[i] = squared_off(sinf(latitude), squareness);
        radii[i] = i == 0 || i == BALL_RINGS - 1 ? 0 : squared_off(cosf(latitude), squareness);
    }
    return part_lathe((Profile){heights, radii, BALL_RINGS, BALL_SIDES, squareness, .open = true}, arena);
}

Mesh part_tube(const Vec3 *path, const float *radii, uint32_t count, uint32_t sides, Arena *arena) {
    Vec3 *points = NEW_UNSET(arena, Vec3, (count + 2) * sides);
    Vec3 across = mat3_facing(vec3_unit(vec3_sub(path[1], path[0]))).rows[0];
    for (uint32_t i = 0; i < count; i++) {
        Vec3 tangent = vec3_unit(vec3_sub(path[i + 1 < count ? i + 1 : i], path[i ? i - 1 : 0]));
        across =
            vec3_unit(vec3_along(across, tangent, -vec3_dot(across, tangent))); /* carried on, untwisted */
        for (uint32_t side = 0; side < sides; side++) {
            float angle = side * 2 * M_PI / sides;
            Vec3 out = vec3_along(vec3_scale(across, cosf(angle)), vec3_cross(tangent, across), sinf(angle));
            points[(i + 1) * sides + side] = vec3_along(path[i], out, radii[i]);
        }
    }
    for (uint32_t side = 0; side < sides; side++) {
        points[side] = path[0];
        points[(count + 1) * sides + side] = path[count - 1];
    }
    return part_loft(points, count + 2, sides, arena);
}

Mesh part_arc(float radius, float thickness, float span, Arena *arena) {
    Vec3 path[ARC_RINGS];
    float radii[ARC_RINGS];
    for (int i = 0; i < ARC_RINGS; i++) {
        float angle = span * (i / (ARC_RINGS - 1.0f) - 0.5f);
        path[i] = vec3(radius * cosf(angle), radius * sinf(angle), 0);
        radii[i] = thickness;
    }
    return part_tube(path, radii, ARC_RINGS, ARC_SIDES, arena);
}

Mesh part_any(Sketch *sketch) {
    float amount = sketch_between(sketch, 0, 1);
    switch (sketch_count(sketch, 0, 5)) {
    case 0: return part_cylinder(sketch->arena);
    case 1: return part_ball(0, sketch->arena);
    case 2: return part_ball(0.7f * amount, sketch->arena);
    case 3: return part_cone(amount, SKETCH_PICK(sketch, 4, 6, CYLINDER_SIDES), 0, sketch->arena);
    default: return part_box(sketch->arena);
    }
}
