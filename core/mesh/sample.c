#include "core/mesh/sample.h"

Sample *mesh_sample(const Mesh *mesh, uint32_t count, Arena *arena) {
    const uint32_t golden_ratio = 0x9e3779b9; /* in fixed point, so that multiples wrap to their fractions */
    Sample *samples = NEW_UNSET(arena, Sample, count);
    double step = mesh_area(mesh) / count, before = 0;
    for (uint32_t f = 0, i = 0; f < mesh->face_count && i < count; f++) {
        double area = mesh_face_area(mesh, f);
        for (; i < count && (i + 0.5) * step < before + area; i++) {
            float u = sqrt(((i + 0.5) * step - before) / area), v = (float)(i * golden_ratio) * 0x1p-32f;
            Vec3 a = mesh_corner(mesh, f, 0), b = mesh_corner(mesh, f, 1), c = mesh_corner(mesh, f, 2);
            Vec3 point = vec3_along(a, vec3_along(vec3_sub(b, a), vec3_sub(c, b), v), u);
            samples[i] = (Sample){point, vec3_scale(mesh_face_cross(mesh, f), 0.5 / area), f};
        }
        before += area;
    }
    return samples;
}
