#include "core/methods/intrinsic/heat.h"

#include "core/mesh/components.h"
#include "core/mesh/eigenpairs.h"
#include "core/mesh/moments.h"

enum { POINTS = 1200, EIGENPAIRS = 40 };

static const double DOMINANT_SHARE = 0.8, TOLERANCE = 1e-2;
static const float POINTS_A_SQUARE_EDGE = 1.15f; /* see `remesh` */

Matrix heat_signatures(const Mesh *mesh, Arena *arena) {
    Components pieces = mesh_sheets(mesh, arena); /* no heat passes where pieces touch in a mere point */
    if (pieces.areas[pieces.largest] < DOMINANT_SHARE * mesh_area(mesh))
        return (Matrix){0};
    Mesh piece = mesh_subset(mesh, pieces.of_face, pieces.largest, arena);
    Moments moments = mesh_moments(&piece);
    piece = mesh_posed(&piece, &moments, 1 / sqrt(moments.area), arena);

    Remeshed even = remesh(&piece, sqrtf(POINTS_A_SQUARE_EDGE / POINTS), arena);
    Laplacian laplacian = laplacian_of_remeshed(&even, arena);
    Eigenpairs pairs = laplacian_eigenpairs(&laplacian, EIGENPAIRS, TOLERANCE, arena);
    if (!pairs.count)
        return (Matrix){0};

    Matrix squares = matrix_new(laplacian.point_count, pairs.count, arena);
    Matrix decays = matrix_new(HEAT_TIMES, pairs.count, arena);
    for (uint32_t i = 0; i < pairs.count; i++) {
        const double *vector = pairs.vectors + (size_t)i * squares.rows;
        for (uint32_t p = 0; p < squares.rows; p++)
            matrix_row(squares, p)[i] = vector[p] * vector[p];
        for (int t = 0; t < HEAT_TIMES; t++)
            matrix_row(decays, t)[i] = exp(-fmax(pairs.values[i], 0) * heat_time(t));
    }
    Matrix heat = matrix_new(squares.rows, HEAT_TIMES, arena);
    matrix_dot_rows(squares, decays, heat.values);
    for (size_t i = 0; i < (size_t)heat.rows * HEAT_TIMES; i++)
        heat.values[i] = logf(heat.values[i] + 1e-12f);
    return heat;
}
