#include "core/mesh/mesh.h"

#include "core/base/quad.h"

Span mesh_span(const Mesh *mesh) {
    Quad low = (Quad){0} + INFINITY, high = -low;
    for (const Vec3 *p = mesh->points; p < mesh->points + mesh->point_count; p++) {
        low = quad_min(low, quad_of(*p));
        high = quad_max(high, quad_of(*p));
    }
    return (Span){quad_vec3(low), quad_vec3(high)};
}

Vec3 mesh_size(const Mesh *mesh) {
    Span span = mesh_span(mesh);
    return vec3_sub(span.high, span.low);
}

double mesh_area(const Mesh *mesh) {
    double area = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        area += mesh_face_area(mesh, f);
    return area;
}

float *mesh_point_masses(const Mesh *mesh, Arena *arena) {
    float *masses = NEW(arena, float, mesh->point_count);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        float third = mesh_face_area(mesh, f) / 3;
        for (int k = 0; k < 3; k++)
            masses[mesh->faces[f].corner[k]] += third;
    }
    return masses;
}

Mesh mesh_transformed(const Mesh *mesh, Vec3 centre, const Mat3 *linear, Arena *arena) {
    Mesh moved = *mesh;
    moved.points = NEW_UNSET(arena, Vec3, mesh->point_count);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        moved.points[p] = mat3_apply(linear, vec3_sub(mesh->points[p], centre));
    return moved;
}

Mesh mesh_subset(const Mesh *mesh, const uint32_t *face_labels, uint32_t wanted, Arena *arena) {
    Mesh part = {NEW_UNSET(arena, Vec3, mesh->point_count), NEW_UNSET(arena, Face, mesh->face_count), 0, 0};
    uint32_t *number = NEW(arena, uint32_t, mesh->point_count); /* from 1; 0: not yet used */
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        if (face_labels[f] != wanted)
            continue;
        for (int k = 0; k < 3; k++) {
            uint32_t p = mesh->faces[f].corner[k];
            if (!number[p]) {
                part.points[part.point_count] = mesh->points[p];
                number[p] = ++part.point_count;
            }
            part.faces[part.face_count].corner[k] = number[p] - 1;
        }
        part.face_count++;
    }
    arena_free(arena, number);
    part.points = arena_resize(arena, part.points, part.point_count, sizeof(Vec3));
    part.faces = arena_resize(arena, part.faces, part.face_count, sizeof(Face));
    return part;
}

Face *mesh_renumbered_faces(const Mesh *mesh, const uint32_t *number, uint32_t *count, Arena *arena) {
    enum { RUN = 1 << 16 }; /* most faces go, so room is made as they come */
    Face *faces = NULL;
    uint32_t kept = 0, room = 0;
    for (const Face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        if (kept == room)
            faces = arena_resize(arena, faces, room += room / 2 + RUN, sizeof(Face));
        uint32_t a = number[face->corner[0]], b = number[face->corner[1]], c = number[face->corner[2]];
        faces[kept] = (Face){{a, b, c}};
        kept += (a != b) & (b != c) & (c != a);
    }
    *count = kept;
    return faces;
}

void mesh_free(Mesh *mesh, Arena *arena) {
    arena_free(arena, mesh->points);
    arena_free(arena, mesh->faces);
}
