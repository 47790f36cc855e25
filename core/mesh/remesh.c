#include "core/mesh/remesh.h"

#include <string.h>

#include "core/base/sort.h"
#include "core/mesh/refine.h"

/* Discs of this radius, in edge lengths, come to lie as densely as the points of equilateral triangles. */
static const float DISC_RADIUS = 0.8f;
static const float FINE_STEP = 0.7f;   /* in edge lengths: a cell needs a few points to take its shape */
static const float LEAST_MASS = 1e-6f; /* in squared edge lengths */
enum { BUDGET_PER_CELL = 24, LEAST_BUDGET = 4096, MOST_BUDGET = 1 << 24 }; /* points that cutting may add */

typedef struct {
    uint32_t count;
    uint32_t *of_point;
} Cells;

/* An order that no rotation or renumbering of the mesh changes, so that neither changes the cells. */
static const uint32_t *from_the_outside_in(const Mesh *mesh, Arena *arena) {
    uint32_t *keys = NEW_UNSET(arena, uint32_t, mesh->point_count);
    for (uint32_t p = 0; p < mesh->point_count; p++)
        keys[p] = ~key_of_float(vec3_dot(mesh->points[p], mesh->points[p]));
    return order_by_keys(keys, mesh->point_count, arena);
}

/* Each point that no disc covers yet starts a cell, which takes the connected points nearer to it than to any
 * earlier seed. */
static Cells grow_cells(const Mesh *mesh, const Graph *graph, float radius, Arena *arena) {
    Cells cells = {0, NEW_UNSET(arena, uint32_t, mesh->point_count)};
    const uint32_t *order = from_the_outside_in(mesh, arena);
    uint32_t *queue = NEW_UNSET(arena, uint32_t, mesh->point_count);
    float *nearest = NEW_UNSET(arena, float, mesh->point_count), uncovered = radius * radius;
    for (uint32_t p = 0; p < mesh->point_count; p++)
        nearest[p] = uncovered;

    for (uint32_t i = 0; i < mesh->point_count; i++) {
        uint32_t seed = order[i], queued = 0;
        if (nearest[seed] < uncovered)
            continue;
        nearest[seed] = 0;
        queue[queued++] = seed;
        for (uint32_t head = 0; head < queued; head++) {
            cells.of_point[queue[head]] = cells.count;
            EACH_LINK (link, graph, queue[head]) {
                float gap = vec3_distance_squared(mesh->points[link->point], mesh->points[seed]);
                if (gap < nearest[link->point]) {
                    nearest[link->point] = gap;
                    queue[queued++] = link->point;
                }
            }
        }
        cells.count++;
    }
    return cells;
}

static void place_points(const Mesh *fine, Cells cells, float least_mass, Remeshed *out, Arena *arena) {
    const float *masses = mesh_point_masses(fine, arena);
    typedef struct {
        double mass, moment[3];
    } Sum;
    Sum *sums = NEW(arena, Sum, cells.count);
    for (uint32_t p = 0; p < fine->point_count; p++) {
        Sum *sum = &sums[cells.of_point[p]];
        double mass = (double)masses[p] + least_mass;
        sum->mass += mass;
        for (int k = 0; k < 3; k++)
            sum->moment[k] += mass * fine->points[p].at[k];
    }
    out->mesh.point_count = cells.count;
    out->mesh.points = arena_resize(arena, out->mesh.points, cells.count, sizeof(Vec3));
    out->masses = arena_resize(arena, out->masses, cells.count, sizeof(float));
    for (uint32_t c = 0; c < cells.count; c++) {
        out->masses[c] = sums[c].mass;
        for (int k = 0; k < 3; k++)
            out->mesh.points[c].at[k] = sums[c].moment[k] / sums[c].mass;
    }
}

static void find_seams(const Mesh *fine, const Edges *edges, Cells cells, Remeshed *out, Arena *arena) {
    uint32_t *face_counts = NEW(arena, uint32_t, edges->count);
    for (size_t side = 0; side < 3 * (size_t)fine->face_count; side++)
        face_counts[edges->of_side[side]]++;
    out->on_seam = memset(arena_resize(arena, out->on_seam, cells.count, sizeof(bool)), false, cells.count);
    for (uint32_t e = 0; e < edges->count; e++)
        if (face_counts[e] != 2)
            out->on_seam[cells.of_point[edges->ends[e].low]] =
                out->on_seam[cells.of_point[edges->ends[e].high]] = true;
}

/* Writes the faces that touch three cells, and after them, those that touch two. Returns how many in all. */
static uint32_t merge_faces(const Mesh *fine, Cells cells, Mesh *out, Arena *arena) {
    out->faces = arena_resize(arena, out->faces, fine->face_count + 1, sizeof(Face));
    Face *collapsed = NEW_UNSET(arena, Face, fine->face_count + 1);
    uint32_t collapsed_count = 0;
    for (const Face *face = fine->faces; face < fine->faces + fine->face_count; face++) {
        uint32_t a = cells.of_point[face->corner[0]], b = cells.of_point[face->corner[1]],
                 c = cells.of_point[face->corner[2]];
        int borders = (a != b) + (b != c) + (c != a);
        out->faces[out->face_count] = collapsed[collapsed_count] = (Face){{a, b, c}};
        out->face_count += borders == 3;
        collapsed_count += borders == 2;
    }
    for (uint32_t f = 0; f < collapsed_count; f++)
        out->faces[out->face_count + f] = collapsed[f];
    return out->face_count + collapsed_count;
}

Remeshed remesh(const Mesh *mesh, float edge_length, Arena *arena) {
    /* These grow later, and are older than the scratch so that they outlive it. */
    Remeshed out = {.mesh = {NEW_UNSET(arena, Vec3, 0), NEW_UNSET(arena, Face, 0), 0, 0},
                    .masses = NEW_UNSET(arena, float, 0),
                    .on_seam = NEW_UNSET(arena, bool, 0)};
    ArenaMark scratch = arena_mark(arena);

    float cell_area = edge_length * edge_length;
    uint32_t budget = fmin(LEAST_BUDGET + BUDGET_PER_CELL * mesh_area(mesh) / cell_area, MOST_BUDGET);
    Edges edges = mesh_edges(mesh, arena);
    Mesh fine = mesh_refined(mesh, &edges, FINE_STEP * edge_length, budget, arena);
    if (fine.point_count > mesh->point_count)
        edges = mesh_edges(&fine, arena);
    Graph graph = edges_graph(&edges, fine.point_count, arena);

    Cells cells = grow_cells(&fine, &graph, DISC_RADIUS * edge_length, arena);
    place_points(&fine, cells, LEAST_MASS * cell_area, &out, arena);
    find_seams(&fine, &edges, cells, &out, arena);
    uint32_t touching_count = merge_faces(&fine, cells, &out.mesh, arena);
    arena_release(arena, scratch);

    Mesh touching = {out.mesh.points, out.mesh.faces, cells.count, touching_count};
    out.edges = mesh_edges(&touching, arena);
    return out;
}
