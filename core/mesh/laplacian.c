#include "core/mesh/laplacian.h"

static const float LEAST_AREA = 1e-14f; /* for a mesh of a size near 1 */

/* Equilateral triangles give 0.58. */
static const float LEAST_WEIGHT = 0.01f, MOST_WEIGHT = 3;

static float *cotangent_weights(const Mesh *mesh, const Edges *edges, Arena *arena) {
    float *weights = NEW(arena, float, edges->count);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        float area = mesh_face_area(mesh, f), scale = 0.25f / (area > LEAST_AREA ? area : LEAST_AREA);
        for (int k = 0; k < 3; k++) {
            Vec3 apex = mesh_corner(mesh, f, (k + 2) % 3);
            weights[edges->of_side[3 * f + k]] +=
                scale * vec3_dot(vec3_sub(mesh_corner(mesh, f, k), apex),
                                 vec3_sub(mesh_corner(mesh, f, (k + 1) % 3), apex));
        }
    }
    return weights;
}

Laplacian laplacian_of_mesh(const Mesh *mesh, Arena *arena) {
    Edges edges = mesh_edges(mesh, arena);
    float *masses = mesh_point_masses(mesh, arena);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        masses[p] = fmaxf(masses[p], LEAST_AREA);
    return (Laplacian){mesh->point_count, edges, cotangent_weights(mesh, &edges, arena), masses};
}

Laplacian laplacian_of_remeshed(const Remeshed *remeshed, Arena *arena) {
    const Mesh *mesh = &remeshed->mesh;
    const float *masses = remeshed->masses;
    float *weights = cotangent_weights(mesh, &remeshed->edges, arena);
    bool *has_face = NEW(arena, bool, remeshed->edges.count);
    for (uint32_t side = 0; side < 3 * mesh->face_count; side++)
        has_face[remeshed->edges.of_side[side]] = true;

    for (uint32_t e = 0; e < remeshed->edges.count; e++) {
        Edge edge = remeshed->edges.ends[e];
        float weight = weights[e];
        if (!has_face[e]) /* width over length, where the width is area over length */
            weight = (masses[edge.low] + masses[edge.high]) / 2 /
                     (vec3_distance_squared(mesh->points[edge.low], mesh->points[edge.high]) + LEAST_AREA);
        weights[e] = weight < LEAST_WEIGHT ? LEAST_WEIGHT : weight < MOST_WEIGHT ? weight : MOST_WEIGHT;
    }
    arena_free(arena, has_face);
    return (Laplacian){mesh->point_count, remeshed->edges, weights, masses};
}
