#include "core/methods/spectral/literal.h"

#include <string.h>

#include "core/mesh/components.h"
#include "core/mesh/eigenpairs.h"

static const double TOLERANCE = 1e-4;
/* In seeds × points × amplitudes², which is what Lanczos takes. */
static const double WORK_BUDGET = 400 * 10000.0 * 40 * 40;
enum { LEAST_POINTS_PER_AMPLITUDE = 8 };

/* About the origin. It has no faces where none at the seed fits into the ball. */
static Mesh patch_about(const Mesh *mesh, uint32_t seed, float radius, Arena *arena) {
    Vec3 centre = mesh->points[seed];
    bool *near = NEW_UNSET(arena, bool, mesh->point_count);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        near[p] = vec3_distance_squared(mesh->points[p], centre) <= radius * radius;

    uint32_t *inside = NEW_UNSET(arena, uint32_t, mesh->face_count), inside_count = 0, at_seed = UINT32_MAX;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const uint32_t *corner = mesh->faces[f].corner;
        inside[f] = near[corner[0]] && near[corner[1]] && near[corner[2]];
        if (inside[f] && (corner[0] == seed || corner[1] == seed || corner[2] == seed))
            at_seed = inside_count;
        inside_count += inside[f];
    }
    if (at_seed == UINT32_MAX)
        return (Mesh){0};

    Mesh ball = mesh_subset(mesh, inside, true, arena);
    Components pieces = mesh_components(&ball, arena);
    Mesh patch = mesh_subset(&ball, pieces.of_face, pieces.of_face[at_seed], arena);
    for (uint32_t p = 0; p < patch.point_count; p++)
        patch.points[p] = vec3_sub(patch.points[p], centre);
    return patch;
}

/* Equations 5 and 6. False where the solver fails. */
static bool project(const Vec3 *points, const Laplacian *laplacian, uint32_t count, float *amplitudes,
                    Arena *arena) {
    Eigenpairs pairs = laplacian_eigenpairs(laplacian, count + 1, TOLERANCE, arena);
    for (uint32_t k = 1; k < pairs.count; k++) {
        const double *h = pairs.vectors + (size_t)k * laplacian->point_count;
        double sums[3] = {0};
        for (uint32_t p = 0; p < laplacian->point_count; p++)
            for (int axis = 0; axis < 3; axis++)
                sums[axis] += h[p] * laplacian->masses[p] * points[p].at[axis];
        amplitudes[k - 1] = sqrt(sums[0] * sums[0] + sums[1] * sums[1] + sums[2] * sums[2]);
    }
    return pairs.count > 0;
}

static void describe_patch(const Mesh *patch, double most_points, uint32_t count, float *amplitudes,
                           Arena *arena) {
    if (patch->point_count <= most_points) {
        Laplacian laplacian = laplacian_of_mesh(patch, arena);
        if (project(patch->points, &laplacian, count, amplitudes, arena))
            return;
    }
    /* Too many points, or slivers that the solver cannot bear. */
    double points = fmin(patch->point_count, most_points / 2), edge_length = sqrt(mesh_area(patch) / points);
    if (edge_length > 0) {
        Remeshed even = remesh(patch, edge_length, arena);
        Laplacian laplacian = laplacian_of_remeshed(&even, arena);
        project(even.mesh.points, &laplacian, count, amplitudes, arena);
    }
}

void literal_amplitudes(const Mesh *mesh, const uint32_t *seeds, float radius, Matrix amplitudes,
                        Arena *arena) {
    uint32_t count = amplitudes.columns;
    double most_points =
        fmax(WORK_BUDGET / amplitudes.rows / count / count, LEAST_POINTS_PER_AMPLITUDE * count);
    memset(amplitudes.values, 0, (size_t)amplitudes.rows * count * sizeof(float));
    ArenaMark scratch = arena_mark(arena);
    for (uint32_t s = 0; s < amplitudes.rows; s++) {
        Mesh patch = patch_about(mesh, seeds[s], radius, arena);
        if (patch.face_count)
            describe_patch(&patch, most_points, count, matrix_row(amplitudes, s), arena);
        arena_release(arena, scratch);
    }
}
