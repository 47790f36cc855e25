/* Triangle meshes. Every array here lives in the arena of the call that made it. */
#pragma once

#include <stdint.h>

#include "core/base/arena.h"
#include "core/base/vec3.h"

typedef struct {
    uint32_t corner[3];
} Face;

/* After clean-up, a mesh lies about the origin, its points are distinct and all used, and it has at least one
 * face, each with an area. It may still be open, not a manifold, in many pieces, and wound either way. */
typedef struct {
    Vec3 *points;
    Face *faces;
    uint32_t point_count, face_count;
} Mesh;

typedef struct Fingerprint Fingerprint;

/* A clean mesh, and where it stood in its file. */
typedef struct {
    Mesh mesh;
    double origin[3]; /* add this to a point to get the file's coordinates */
    float error;      /* how far simplifying may have moved the surface; 0 where it is the file's own */
    const Fingerprint *fingerprint; /* of the file's mesh, where this one is simplified; it may be NULL */
} Model;

static inline Vec3 mesh_corner(const Mesh *mesh, uint32_t face, int corner) {
    return mesh->points[mesh->faces[face].corner[corner]];
}

static inline Vec3 mesh_face_centre(const Mesh *mesh, uint32_t face) {
    Vec3 two = vec3_add(mesh_corner(mesh, face, 0), mesh_corner(mesh, face, 1));
    return vec3_scale(vec3_add(two, mesh_corner(mesh, face, 2)), 1.0f / 3);
}

/* Along the face's normal, and twice as long as its area. */
static inline Vec3 mesh_face_cross(const Mesh *mesh, uint32_t face) {
    Vec3 a = mesh_corner(mesh, face, 0);
    return vec3_cross(vec3_sub(mesh_corner(mesh, face, 1), a), vec3_sub(mesh_corner(mesh, face, 2), a));
}

static inline double mesh_face_area(const Mesh *mesh, uint32_t face) {
    Vec3 n = mesh_face_cross(mesh, face); /* squared in double: a float overflows at sizes that files have */
    return sqrt((double)n.x * n.x + (double)n.y * n.y + (double)n.z * n.z) / 2;
}

/* A box along the axes. */
typedef struct {
    Vec3 low, high;
} Span;

Span mesh_span(const Mesh *mesh);

/* The sides of that box. */
Vec3 mesh_size(const Mesh *mesh);

double mesh_area(const Mesh *mesh);

/* For each point, a third of the area of its faces. */
float *mesh_point_masses(const Mesh *mesh, Arena *arena);

/* The mesh with each point p at `linear` (p − centre). It shares the faces of `mesh`. */
Mesh mesh_transformed(const Mesh *mesh, Vec3 centre, const Mat3 *linear, Arena *arena);

/* The faces whose label is `wanted`, with only the points that they use. */
Mesh mesh_subset(const Mesh *mesh, const uint32_t *face_labels, uint32_t wanted, Arena *arena);

/* The faces with each corner p as `number[p]`, but for those that are left with a corner twice. */
Face *mesh_renumbered_faces(const Mesh *mesh, const uint32_t *number, uint32_t *count, Arena *arena);

/* Gives both arrays back early. */
void mesh_free(Mesh *mesh, Arena *arena);
