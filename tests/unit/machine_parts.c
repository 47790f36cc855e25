#include "tests/unit/machine_parts.h"

#include "core/base/random.h"
#include "core/mesh/clean.h"

static void add_quad(Mesh *soup, Vec3 a, Vec3 b, Vec3 c, Vec3 d, Arena *arena) {
    uint32_t first = soup->point_count;
    const Vec3 corners[] = {a, b, c, d};
    for (int i = 0; i < 4; i++)
        *APPEND(arena, soup->points, soup->point_count) = corners[i];
    *APPEND(arena, soup->faces, soup->face_count) = (Face){{first, first + 1, first + 2}};
    *APPEND(arena, soup->faces, soup->face_count) = (Face){{first, first + 2, first + 3}};
}

/* The slice of a ring between two rays, counter-clockwise, standing on z = 0. */
static void add_slice(Mesh *soup, const Vec3 inner[2], const Vec3 outer[2], float height, bool outer_wall,
                      Arena *arena) {
    Vec3 up = vec3(0, 0, height), inner_top[] = {vec3_add(inner[0], up), vec3_add(inner[1], up)};
    Vec3 outer_top[] = {vec3_add(outer[0], up), vec3_add(outer[1], up)};
    add_quad(soup, inner_top[0], outer_top[0], outer_top[1], inner_top[1], arena);
    add_quad(soup, inner[1], outer[1], outer[0], inner[0], arena);
    add_quad(soup, inner[1], inner[0], inner_top[0], inner_top[1], arena);
    if (outer_wall)
        add_quad(soup, outer[0], outer[1], outer_top[1], outer_top[0], arena);
}

static Vec3 ray(uint32_t index, uint32_t count) {
    double angle = 2 * M_PI * (index % count) / count;
    return vec3(cos(angle), sin(angle), 0);
}

Model part_plate(Plate plate, Arena *arena) {
    Mesh soup = {0};
    uint32_t facets = plate.facets ? plate.facets : 32;
    for (int row = 0; row < PLATE_ROWS; row++)
        for (int column = 0; column < PLATE_COLUMNS; column++)
            for (uint32_t i = 0; i < facets; i++) {
                Vec3 centre = vec3(20 * column - 30, 20 * row - 20, 0), inner[2], outer[2];
                for (int end = 0; end < 2; end++) {
                    Vec3 out = ray(i + end, facets);
                    inner[end] = vec3_along(centre, out, plate.holes[row][column] / 2);
                    outer[end] = vec3_along(centre, out, 10 / fmaxf(fabsf(out.x), fabsf(out.y)));
                }
                bool rim = fabsf(outer[0].x + outer[1].x) > 79.99f || fabsf(outer[0].y + outer[1].y) > 59.99f;
                add_slice(&soup, inner, outer, 5, rim, arena);
            }
    return (Model){.mesh = mesh_cleaned(&soup, arena)};
}

Model part_gear(Gear gear, Arena *arena) {
    Mesh soup = {0};
    for (uint32_t i = 0; i < gear.facets; i++) {
        Vec3 inner[2], outer[2];
        for (int end = 0; end < 2; end++) {
            Vec3 out = ray(i + end, gear.facets);
            inner[end] = vec3_scale(out, gear.keyway && out.x > 0.97f ? 4.5f : 4);
            outer[end] = vec3_scale(out, 19 + ray((i + end) * gear.teeth, gear.facets).x);
        }
        add_slice(&soup, inner, outer, 6, true, arena);
    }
    return (Model){.mesh = mesh_cleaned(&soup, arena)};
}

Model part_moved(const Model *model, Pose pose, Arena *arena) {
    Model moved = *model;
    moved.mesh = mesh_transformed(&model->mesh, vec3(0, 0, 0), &pose.linear, arena);
    for (int i = 0; i < 3; i++)
        moved.origin[i] = pose.shift.at[i];
    uint32_t *order = NEW(arena, uint32_t, moved.mesh.face_count);
    random_permutation(&(Random){5}, order, moved.mesh.face_count);
    moved.mesh.faces = NEW(arena, Face, moved.mesh.face_count);
    for (uint32_t f = 0, step = pose_mirrors(&pose) ? 2 : 1; f < moved.mesh.face_count; f++)
        for (uint32_t i = 0; i < 3; i++)
            moved.mesh.faces[f].corner[i] = model->mesh.faces[order[f]].corner[(f + i * step) % 3];
    return moved;
}

Pose part_random_pose(uint64_t seed, float scale) {
    Random random = {seed};
    Pose pose = {random_rotation(&random), vec3_scale(random_direction(&random), 100 * scale)};
    for (int i = 0; i < 3; i++)
        pose.linear.rows[i] = vec3_scale(pose.linear.rows[i], scale);
    return pose;
}
