#include "core/methods/spectral/describe.h"

#include "core/mesh/moments.h"
#include "core/mesh/refine.h"
#include "core/methods/spectral/literal.h"
#include "core/methods/spectral/patches.h"

/* Five edges to the radius resolve 40 eigenvectors. More take a finer mesh. */
static const float EDGES_PER_RADIUS = 5, RESOLVED_AMPLITUDES = 40;
static const float ROUGH = 0.8f; /* a surface that keeps less of its area when remeshed */
static const float LEAST_SIZE =
    1e-3f; /* in radii of the whole: a hair or a cloud of dust has next to no area */
enum { LITERAL_POINT_BUDGET = 100000 };

/* A shape, and its size: the square root of its area without the roughness. */
typedef struct {
    Remeshed even;
    float size;
} Sized;

/* A cell without faces stands for a wire or a crumb, and keeps the area that it had. */
static double smooth_area(const Remeshed *even, Arena *arena) {
    const float *masses = mesh_point_masses(&even->mesh, arena);
    double area = 0;
    for (uint32_t p = 0; p < even->mesh.point_count; p++)
        area += masses[p] > 0 ? masses[p] : even->masses[p];
    return area;
}

/* `mesh` has an area of 1 at most, and `edge_length` is in sizes. */
static Sized sized(const Mesh *mesh, float edge_length, Arena *arena) {
    double area = mesh_area(mesh);
    Remeshed even = remesh(mesh, edge_length, arena);
    double kept = smooth_area(&even, arena) / area;
    if (kept < ROUGH) {
        even = remesh(mesh, edge_length * sqrt(kept), arena);
        kept = smooth_area(&even, arena) / area;
    }
    for (uint32_t p = 0; p < even.mesh.point_count; p++)
        even.masses[p] *= kept;
    return (Sized){even, sqrt(kept)};
}

Patches describe_patches(const Mesh *mesh, PatchOptions options, Arena *arena) {
    Moments moments = mesh_moments(mesh);
    Mesh unit = mesh_posed(mesh, &moments, 1 / fmax(sqrt(moments.area), LEAST_SIZE * moments.radius), arena);
    float edge_length =
        options.radius / EDGES_PER_RADIUS / sqrtf(fmaxf(1, options.amplitude_count / RESOLVED_AMPLITUDES));
    Sized shape = sized(&unit, edge_length, arena);
    PatchScale scale = {options.radius * shape.size, edge_length * shape.size};

    Patches out = {.amplitudes = matrix_new(options.seed_count, options.amplitude_count, arena)};
    if (options.literal) {
        Edges edges = mesh_edges(&unit, arena);
        Mesh fine = mesh_refined(&unit, &edges, scale.radius / 2, LITERAL_POINT_BUDGET, arena);
        Laplacian surface = laplacian_of_mesh(&fine, arena);
        out.cells = lloyd_sample(fine.points, &surface, options.seed_count, arena);
        literal_amplitudes(&fine, out.cells.seeds, scale.radius, out.amplitudes, arena);
    } else {
        Laplacian surface = laplacian_of_remeshed(&shape.even, arena);
        out.cells = lloyd_sample(shape.even.mesh.points, &surface, options.seed_count, arena);
        patch_amplitudes(shape.even.mesh.points, &surface, out.cells.seeds, scale, out.amplitudes, arena);
    }
    for (size_t i = 0; i < (size_t)options.seed_count * options.amplitude_count; i++)
        out.amplitudes.values[i] /= scale.radius * scale.radius;
    return out;
}
