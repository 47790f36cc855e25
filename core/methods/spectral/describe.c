#include "core/methods/spectral/describe.h"

#include "core/mesh/moments.h"
#include "core/mesh/refine.h"
#include "core/methods/spectral/literal.h"
#include "core/methods/spectral/patches.h"

/* Four edges to the radius do for 40 amplitudes. More take a finer mesh. */
static const float EDGES_PER_RADIUS = 4, RESOLVED_AMPLITUDES = 40;
static const float LONGEST_EDGE = 0.05f; /* in sizes: it leaves some 450 points to put seeds on */

static const float ROUGH = 0.8f; /* a surface that keeps less of its area when remeshed */
static const float LEAST_KEPT = 0.1f;
static const float HALVING_SEAM = 1.3f; /* a patch with so many radii of seam counts half */
enum { LITERAL_POINT_BUDGET = 100000 }; /* for cutting faces that no ball would hold */

/* The geometric mean of two lengths that no rotation changes: the root of the area, which bending a limb
 * keeps, and three times the RMS distance from the centroid, which says more of a shape's proportions. The
 * floors are for crumpled sheets and for hairs. */
static double size_of(const Moments *moments) {
    double root_area = sqrt(moments->area);
    double spread = 3 * hypot(hypot((double)moments->spread.x, moments->spread.y), moments->spread.z);
    return fmax(sqrt(root_area * spread), fmax(root_area / 2, moments->radius / 100));
}

/* The share of the area that is not roughness. A cell without faces stands for a wire or a crumb, and keeps
 * its own. */
static double area_kept(const Remeshed *even, Arena *arena) {
    const float *masses = mesh_point_masses(&even->mesh, arena);
    double before = 0, after = 0;
    for (uint32_t p = 0; p < even->mesh.point_count; p++) {
        before += even->masses[p];
        after += masses[p] > 0 ? masses[p] : even->masses[p];
    }
    return fmin(1, fmax(LEAST_KEPT, after / before));
}

typedef struct {
    Remeshed even;
    float size; /* without the roughness */
} Smoothed;

/* `mesh` is of size 1. Noise inflates its area, and the size goes with the fourth root of that. */
static Smoothed smoothed(const Mesh *mesh, float edge_length, Arena *arena) {
    Remeshed even = remesh(mesh, edge_length, arena);
    double kept = area_kept(&even, arena);
    if (kept < ROUGH) {
        even = remesh(mesh, edge_length * pow(kept, 0.25), arena);
        kept = area_kept(&even, arena);
    }
    for (uint32_t p = 0; p < even.mesh.point_count; p++)
        even.masses[p] *= kept;
    return (Smoothed){even, pow(kept, 0.25)};
}

static void describe_literally(const Mesh *mesh, const Mesh *even, float radius, Patches *out, Arena *arena) {
    Edges edges = mesh_edges(mesh, arena);
    Mesh fine = mesh_refined(mesh, &edges, radius / 2, LITERAL_POINT_BUDGET, arena);
    uint32_t count = out->cells.seed_count, *seeds = NEW_UNSET(arena, uint32_t, count);
    Vec3 *places = NEW_UNSET(arena, Vec3, count);
    for (uint32_t s = 0; s < count; s++)
        places[s] = even->points[out->cells.seeds[s]];
    nearest_points(places, count, fine.points, fine.point_count, seeds, arena);
    literal_amplitudes(&fine, seeds, radius, out->amplitudes, arena);
}

Patches describe_patches(const Mesh *mesh, PatchOptions options, Arena *arena) {
    Moments moments = mesh_moments(mesh);
    Mesh unit = mesh_posed(mesh, &moments, 1 / size_of(&moments), arena);
    float edges_per_radius =
        EDGES_PER_RADIUS * sqrtf(fmaxf(1, options.amplitude_count / RESOLVED_AMPLITUDES));
    float edge_length = fminf(options.radius / edges_per_radius, LONGEST_EDGE);
    Smoothed shape = smoothed(&unit, edge_length, arena);
    PatchScale scale = {options.radius * shape.size, edge_length * shape.size};

    Patches out = {.cells = lloyd_sample(&shape.even, options.seed_count, arena)};
    uint32_t count = out.cells.seed_count;
    out.amplitudes = matrix_new(count, options.amplitude_count, arena);
    float *seams = NEW(arena, float, count), *weights = NEW_UNSET(arena, float, count);
    if (options.literal)
        describe_literally(&unit, &shape.even.mesh, scale.radius, &out, arena);
    else
        patch_amplitudes(&shape.even, out.cells.seeds, scale, out.amplitudes, seams, arena);

    for (uint32_t s = 0; s < count; s++) {
        for (uint32_t k = 0; k < options.amplitude_count; k++)
            matrix_row(out.amplitudes, s)[k] /= scale.radius * scale.radius;
        float spoilt = seams[s] / HALVING_SEAM;
        weights[s] = out.cells.areas[s] / (1 + spoilt * spoilt);
    }
    out.weights = weights;
    return out;
}
