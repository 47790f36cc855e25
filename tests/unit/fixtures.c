#include "tests/unit/fixtures.h"

#include <glib.h>

Mesh fixture_box(Vec3 sides, Arena *arena) {
    static const uint32_t QUADS[6][4] = {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1},
                                         {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}};
    Mesh box = {NEW(arena, Vec3, 8), NEW(arena, Face, 12), 8, 12};
    for (int p = 0; p < 8; p++)
        for (int axis = 0; axis < 3; axis++)
            box.points[p].at[axis] = sides.at[axis] * (p & 4 >> axis ? 0.5f : -0.5f);
    for (int f = 0; f < 12; f++)
        box.faces[f] = (Face){{QUADS[f / 2][0], QUADS[f / 2][1 + f % 2], QUADS[f / 2][2 + f % 2]}};
    return box;
}

static Mesh split_on_sphere(Mesh mesh, Arena *arena) {
    Mesh finer = {arena_resize(arena, mesh.points, mesh.point_count + mesh.face_count * 3 / 2, sizeof(Vec3)),
                  NEW(arena, Face, 4 * mesh.face_count), mesh.point_count, 0};
    uint32_t(*middles)[6][2] =
        arena_zeroed(arena, mesh.point_count, sizeof *middles); /* (higher end, middle) */
    for (uint32_t f = 0; f < mesh.face_count; f++) {
        const uint32_t *corner = mesh.faces[f].corner;
        Face inner;
        for (int k = 0; k < 3; k++) {
            uint32_t low = MIN(corner[k], corner[(k + 1) % 3]), high = MAX(corner[k], corner[(k + 1) % 3]),
                     slot = 0;
            while (middles[low][slot][0] && middles[low][slot][0] != high)
                slot++;
            if (!middles[low][slot][0]) {
                middles[low][slot][0] = high;
                middles[low][slot][1] = finer.point_count;
                finer.points[finer.point_count++] =
                    vec3_unit(vec3_add(finer.points[low], finer.points[high]));
            }
            inner.corner[k] = middles[low][slot][1];
        }
        finer.faces[finer.face_count++] = inner;
        for (int k = 0; k < 3; k++)
            finer.faces[finer.face_count++] = (Face){{corner[k], inner.corner[k], inner.corner[(k + 2) % 3]}};
    }
    return finer;
}

Mesh fixture_sphere(int splits, Arena *arena) {
    Mesh sphere = {NEW(arena, Vec3, 6), NEW(arena, Face, 8), 6, 8};
    for (int p = 0; p < 6; p++)
        sphere.points[p].at[p / 2] = p % 2 ? -1 : 1;
    for (uint32_t f = 0; f < 8; f++) {
        uint32_t x = f & 1, y = 2 + (f >> 1 & 1), z = 4 + (f >> 2);
        sphere.faces[f] = __builtin_parity(f) ? (Face){{x, z, y}} : (Face){{x, y, z}};
    }
    while (splits-- > 0)
        sphere = split_on_sphere(sphere, arena);
    return sphere;
}
