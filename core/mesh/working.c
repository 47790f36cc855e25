/* Simplifying has three steps, of which a mesh takes those that it needs:
 *
 *   - merging its flat patches (patches.h), which is quick, and all that a smooth mesh needs;
 *   - meshoptimizer's edge collapse (Garland and Heckbert 1997), which weighs every edge;
 *   - the last resort of coarsen.h: before the collapse where a mesh is still too large for it, and after it
 *     where a tangle stops it short of the limit.
 *
 * The error is then measured. */
#include "core/mesh/working.h"

#include <meshoptimizer.h>
#include <string.h>

#include "core/base/share.h"
#include "core/mesh/clean.h"
#include "core/mesh/coarsen.h"
#include "core/mesh/fingerprint.h"
#include "core/mesh/patches.h"
#include "core/mesh/surface.h"

enum { MOST_COLLAPSED_FACES = 600000 }; /* it takes about 150 bytes and half a microsecond for each */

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

static Mesh collapsed(const Mesh *mesh, uint32_t limit, Arena *arena) {
    const float most_error = 0.01f; /* of the longest side */
    Mesh fewer = {mesh->points, NEW_UNSET(arena, Face, mesh->face_count), mesh->point_count, 0};
    fewer.face_count = meshopt_simplify((uint32_t *)fewer.faces, (const uint32_t *)mesh->faces,
                                        3 * mesh->face_count, (const float *)mesh->points, mesh->point_count,
                                        sizeof(Vec3), 3 * limit, most_error, 0, NULL) /
                       3;
    fewer = mesh_cleaned(&fewer, arena);
    return fewer.face_count ? fewer : mesh_thinned(mesh, limit, arena);
}

/* On a grid and in an order that `model_pack` stores in few bytes. Of the two ways to order, this one is
 * linear. */
static Mesh compacted(const Mesh *mesh, Arena *arena) {
    enum { STEPS_A_SIDE = 1 << 15, CODEC_CACHE = 16 };
    float step = exp2(floor(log2(fmin(vec3_length(mesh_size(mesh)), sqrt(mesh_area(mesh))) / STEPS_A_SIDE)));
    Mesh grid = {NEW_UNSET(arena, Vec3, mesh->point_count),
                 NEW_COPY(arena, Face, mesh->face_count, mesh->faces), mesh->point_count, mesh->face_count};
    for (uint32_t p = 0; p < mesh->point_count; p++)
        grid.points[p] = vec3_snapped(mesh->points[p], step);
    grid = mesh_cleaned(&grid, arena);
    if (!grid.face_count)
        return *mesh;
    uint32_t *corners = (uint32_t *)grid.faces;
    meshopt_optimizeVertexCacheFifo(corners, corners, 3 * grid.face_count, grid.point_count, CODEC_CACHE);
    meshopt_optimizeVertexFetch(grid.points, corners, 3 * grid.face_count, grid.points, grid.point_count,
                                sizeof(Vec3));
    return grid;
}

enum { GAP_CHORES = 8 };

typedef struct {
    const Mesh *from;
    Surface to;
    float gaps[GAP_CHORES];
} Gauging;

static void gauge_some(void *context, uint32_t chore, __attribute__((unused)) Arena *arena) {
    enum { MOST_PROBES = 500000 };
    Gauging *gauging = context;
    const Vec3 *points = gauging->from->points;
    uint32_t count = gauging->from->point_count, stride = 1 + count / MOST_PROBES, hint = 0;
    uint32_t length = (count / stride / GAP_CHORES + 1) * stride;
    float gap = 0;
    for (uint32_t p = chore * length; p < (chore + 1) * length && p < count; p += stride) {
        Foot foot;
        if (!surface_within(&gauging->to, points[p], gap, &hint) &&
            surface_closest(&gauging->to, points[p], INFINITY, &foot))
            gap = fmaxf(gap, foot.distance);
    }
    gauging->gaps[chore] = gap;
}

/* How far the points of `from`, or evenly many of them, lie from the surface of `to`. */
static float farthest_gap(const Mesh *from, const Mesh *to, Arena *arena) {
    Gauging gauging = {from, surface_of(to, arena), {0}};
    share_out(GAP_CHORES, gauge_some, &gauging, arena);
    float gap = 0;
    for (int chore = 0; chore < GAP_CHORES; chore++)
        gap = fmaxf(gap, gauging.gaps[chore]);
    return gap;
}

Model model_simplified(const Model *model, uint32_t limit, Arena *arena) {
    if (model->mesh.face_count <= limit)
        return *model;
    Model working = *model;
    working.mesh.points = NEW_UNSET(arena, Vec3, 3 * limit);
    working.mesh.faces = NEW_UNSET(arena, Face, limit);
    ArenaMark scratch = arena_mark(arena);

    /* A preview starts from a working mesh, for which the collapse alone is quick enough. */
    Mesh mesh = model->mesh.face_count > WORKING_FACE_LIMIT ? mesh_patches_merged(&model->mesh, limit, arena)
                                                            : model->mesh;
    if (!suits_collapse(&mesh, arena))
        mesh = mesh_coarsened(&mesh, (Coarsening){limit, MOST_COLLAPSED_FACES, suits_collapse}, arena);
    if (mesh.face_count > limit)
        mesh = collapsed(&mesh, limit, arena);
    if (mesh.face_count > limit)
        mesh = mesh_coarsened(&mesh, (Coarsening){.limit = limit, .aim = 2 * limit}, arena);
    mesh = compacted(&mesh, arena);
    working.error += farthest_gap(&model->mesh, &mesh, arena);

    mesh.points = memcpy(working.mesh.points, mesh.points, mesh.point_count * sizeof(Vec3));
    mesh.faces = memcpy(working.mesh.faces, mesh.faces, mesh.face_count * sizeof(Face));
    working.mesh = mesh;
    arena_release(arena, scratch);
    return working;
}

typedef struct {
    const Model *model;
    Model simplified;
    Fingerprint *fingerprint;
} Reduction;

static void simplify_or_fingerprint(void *context, uint32_t chore, Arena *arena) {
    Reduction *reduction = context;
    if (chore == 0)
        reduction->simplified = model_simplified(reduction->model, WORKING_FACE_LIMIT, arena);
    else
        reduction->fingerprint = fingerprint_of(&reduction->model->mesh, arena);
}

Model working_model(const Model *model, Arena *arena) {
    if (model->mesh.face_count <= WORKING_FACE_LIMIT)
        return *model;
    Reduction reduction = {.model = model};
    share_out(2, simplify_or_fingerprint, &reduction, arena);
    reduction.simplified.fingerprint = reduction.fingerprint;
    return reduction.simplified;
}
