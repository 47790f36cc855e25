#include "core/mesh/sample.h"

Sample *mesh_sample(const Mesh *mesh, uint32_t count, Arena *arena) {
    Sample *samples = NEW_UNSET(arena, Sample, count);
    double step = mesh_area(mesh) / count, before = 0;
    for (uint32_t f = 0, i = 0; f < mesh->face_count && i < count; f++) {
        double area = mesh_face_area(mesh, f);
        for (; i < count && (i + 0.5) * step < before + area; i++) {
            Vec3 point = mesh_lattice_point(mesh, f, ((i + 0.5) * step - before) / area, i);
            samples[i] = (Sample){point, vec3_scale(mesh_face_cross(mesh, f), 0.5 / area), f};
        }
        before += area;
    }
    return samples;
}
