/* Simplifying is meshoptimizer's edge collapse (Garland and Heckbert 1997). Merging the points of each cell
 * of a grid (Rossignac and Borrel 1993) goes before it where a mesh is too large for it, and after it where a
 * tangle stops it short of the limit. The error is then measured. */
#include "core/mesh/working.h"

#include <meshoptimizer.h>
#include <string.h>

#include "core/mesh/clean.h"
#include "core/mesh/extent.h"
#include "core/mesh/fingerprint.h"
#include "core/mesh/sample.h"
#include "core/mesh/surface.h"

enum {
    MOST_COLLAPSED_FACES = 600000, /* it takes about 150 bytes and a microsecond for each */
    FACES_A_CELL = 4,              /* a generous count, for each square of a cell's side in the area */
};

static float snapped(float value, float step) {
    return rintf(value / step) * step;
}

/* Keeps the first of the faces that have the same corners. The welder finds them, as if they were points. */
static void drop_repeated_faces(Mesh *mesh, Arena *arena) {
    enum { ONE = 0x3f800000 }; /* added to a number's bits, it makes a finite float */
    Welder welder = welder_new(mesh->face_count, arena);
    uint32_t count = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        const uint32_t *c = mesh->faces[f].corner;
        uint32_t low = c[0] < c[1] ? c[0] : c[1], high = c[0] < c[1] ? c[1] : c[0], number;
        low = c[2] < low ? c[2] : low;
        high = c[2] > high ? c[2] : high;
        Vec3 key;
        memcpy(&key, (uint32_t[]){ONE + low, ONE + (c[0] ^ c[1] ^ c[2] ^ low ^ high), ONE + high},
               sizeof key);
        welder_add(&welder, &key, 1, &number);
        if (number == count)
            mesh->faces[count++] = mesh->faces[f];
    }
    mesh->face_count = count;
    arena_free(arena, welder.slots);
    arena_free(arena, welder.points);
}

static void mesh_free(Mesh *mesh, Arena *arena) {
    arena_free(arena, mesh->points);
    arena_free(arena, mesh->faces);
}

/* The points of each cell become one, at their mean. The result may have no faces. */
static Mesh clustered(const Mesh *mesh, float cell, Arena *arena) {
    Welder cells = welder_new(0, arena);
    uint32_t *cell_of = NEW_UNSET(arena, uint32_t, mesh->point_count);
    for (uint32_t first = 0; first < mesh->point_count; first += WELD_BATCH) {
        uint32_t count = mesh->point_count - first < WELD_BATCH ? mesh->point_count - first : WELD_BATCH;
        Vec3 centres[WELD_BATCH];
        for (uint32_t p = 0; p < count; p++)
            for (int i = 0; i < 3; i++)
                centres[p].at[i] = snapped(mesh->points[first + p].at[i], cell);
        welder_add(&cells, centres, count, cell_of + first);
    }
    arena_free(arena, cells.slots);

    Mesh merged = {cells.points, NULL, cells.count, 0};
    uint32_t *members = NEW(arena, uint32_t, cells.count);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        Vec3 *mean = &merged.points[cell_of[p]];
        *mean = vec3_along(*mean, vec3_sub(mesh->points[p], *mean), 1.0f / ++members[cell_of[p]]);
    }
    for (const Face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        uint32_t a = cell_of[face->corner[0]], b = cell_of[face->corner[1]], c = cell_of[face->corner[2]];
        if (a != b && b != c && c != a)
            *APPEND(arena, merged.faces, merged.face_count) = (Face){{a, b, c}};
    }
    arena_free(arena, members);
    arena_free(arena, cell_of);
    drop_repeated_faces(&merged, arena);
    Mesh clean = mesh_cleaned(&merged, arena);
    arena_free(arena, merged.points);
    return clean;
}

/* The faces that samples by area fall on: all that can be kept of dust, whose grains no cell joins. */
static Mesh thinned(const Mesh *mesh, uint32_t limit, Arena *arena) {
    Sample *samples = mesh_sample(mesh, limit, arena);
    uint32_t *hit = NEW(arena, uint32_t, mesh->face_count);
    for (uint32_t s = 0; s < limit; s++)
        hit[samples[s].face] = true;
    Mesh kept = mesh_subset(mesh, hit, true, arena);
    arena_free(arena, hit);
    arena_free(arena, samples);
    return kept;
}

/* The collapse's time grows with the square of each point's number of faces. */
static bool suits_collapse(const Mesh *mesh, Arena *arena) {
    enum { FREE_STEPS = 100000000, STEPS_A_FACE = 200 };
    if (mesh->face_count > MOST_COLLAPSED_FACES)
        return false;
    uint32_t *valences = NEW(arena, uint32_t, mesh->point_count);
    uint64_t steps = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 0; k < 3; k++)
            steps += valences[mesh->faces[f].corner[k]]++;
    arena_free(arena, valences);
    return steps < FREE_STEPS + (uint64_t)STEPS_A_FACE * mesh->face_count;
}

/* Clusters on coarser and coarser grids, from one that should give `aim` faces, until the result suits the
 * collapse or, where that is behind us, is within the limit. */
static Mesh coarsened(const Mesh *mesh, uint32_t limit, bool for_collapse, Arena *arena) {
    uint32_t aim = for_collapse ? MOST_COLLAPSED_FACES : 2 * limit;
    const double least_area_kept = 1e-3;
    double area = mesh_area(mesh);
    float cell = fmax(sqrt(FACES_A_CELL * area / aim), vec3_length(mesh_size(mesh)) / aim);
    Mesh coarse = clustered(mesh, cell, arena);
    while (for_collapse ? !suits_collapse(&coarse, arena) : coarse.face_count > limit) {
        cell *= fmaxf(1.4f, sqrtf((float)coarse.face_count / aim));
        Mesh coarser = clustered(&coarse, cell, arena);
        mesh_free(&coarse, arena);
        coarse = coarser;
    }
    if (mesh_area(&coarse) > least_area_kept * area)
        return coarse;
    mesh_free(&coarse, arena);
    return thinned(mesh, limit, arena);
}

static Mesh collapsed(const Mesh *mesh, uint32_t limit, Arena *arena) {
    const float most_error = 0.01f; /* of the longest side */
    Mesh fewer = {mesh->points, NEW_UNSET(arena, Face, mesh->face_count), mesh->point_count, 0};
    fewer.face_count = meshopt_simplify((uint32_t *)fewer.faces, (const uint32_t *)mesh->faces,
                                        3 * mesh->face_count, (const float *)mesh->points, mesh->point_count,
                                        sizeof(Vec3), 3 * limit, most_error, 0, NULL) /
                       3;
    fewer = mesh_cleaned(&fewer, arena);
    return fewer.face_count ? fewer : thinned(mesh, limit, arena);
}

/* On a grid and in an order that `model_pack` stores in few bytes. Of the two ways to order, this one is
 * linear. */
static Mesh compacted(const Mesh *mesh, Arena *arena) {
    enum { STEPS_A_SIDE = 1 << 15, CODEC_CACHE = 16 };
    float step = exp2(floor(log2(fmin(vec3_length(mesh_size(mesh)), sqrt(mesh_area(mesh))) / STEPS_A_SIDE)));
    Mesh grid = {NEW_UNSET(arena, Vec3, mesh->point_count),
                 NEW_COPY(arena, Face, mesh->face_count, mesh->faces), mesh->point_count, mesh->face_count};
    for (uint32_t p = 0; p < mesh->point_count; p++)
        for (int i = 0; i < 3; i++)
            grid.points[p].at[i] = snapped(mesh->points[p].at[i], step);
    grid = mesh_cleaned(&grid, arena);
    if (!grid.face_count)
        return *mesh;
    uint32_t *corners = (uint32_t *)grid.faces;
    meshopt_optimizeVertexCacheFifo(corners, corners, 3 * grid.face_count, grid.point_count, CODEC_CACHE);
    meshopt_optimizeVertexFetch(grid.points, corners, 3 * grid.face_count, grid.points, grid.point_count,
                                sizeof(Vec3));
    return grid;
}

/* How far the points of `from`, or evenly many of them, lie from the surface of `to`. */
static float farthest_gap(const Mesh *from, const Mesh *to, Arena *arena) {
    enum { MOST_PROBES = 500000 };
    Surface surface = surface_of(to, arena);
    float gap = 0;
    uint32_t hint = 0;
    for (uint32_t p = 0; p < from->point_count; p += 1 + from->point_count / MOST_PROBES) {
        Foot foot;
        if (!surface_within(&surface, from->points[p], gap, &hint) &&
            surface_closest(&surface, from->points[p], INFINITY, &foot))
            gap = fmaxf(gap, foot.distance);
    }
    return gap;
}

Model model_simplified(const Model *model, uint32_t limit, Arena *arena) {
    if (model->mesh.face_count <= limit)
        return *model;
    Model working = *model;
    working.mesh.points = NEW_UNSET(arena, Vec3, 3 * limit);
    working.mesh.faces = NEW_UNSET(arena, Face, limit);
    ArenaMark scratch = arena_mark(arena);

    Mesh mesh = model->mesh;
    if (!suits_collapse(&mesh, arena))
        mesh = coarsened(&mesh, limit, true, arena);
    if (mesh.face_count > limit)
        mesh = collapsed(&mesh, limit, arena);
    if (mesh.face_count > limit)
        mesh = coarsened(&mesh, limit, false, arena);
    mesh = compacted(&mesh, arena);
    working.error += farthest_gap(&model->mesh, &mesh, arena);

    mesh.points = memcpy(working.mesh.points, mesh.points, mesh.point_count * sizeof(Vec3));
    mesh.faces = memcpy(working.mesh.faces, mesh.faces, mesh.face_count * sizeof(Face));
    working.mesh = mesh;
    arena_release(arena, scratch);
    return working;
}

Model working_model(const Model *model, Arena *arena) {
    Model working = model_simplified(model, WORKING_FACE_LIMIT, arena);
    if (model->mesh.face_count > WORKING_FACE_LIMIT)
        working.fingerprint = fingerprint_of(&model->mesh, arena);
    return working;
}
