#include "core/mesh/patches.h"

#include <float.h>

#include "core/base/quad.h"
#include "core/base/random.h"
#include "core/base/sets.h"
#include "core/base/sort.h"
#include "core/mesh/clean.h"

/* A patch's error is the root mean square distance from its new point to the planes of its faces. */
static const float HARMLESS_ERROR = 5e-5f; /* of the diagonal: about what the edge collapse costs a curve */
static const float MOST_ERROR = 0.08f;     /* of a cell */
static const float PULL_TO_MEAN = 0.02f; /* along a flat or a crease, where the planes leave the place open */

/* Patches are merged up to the harmless error, and past it while more than `most_points` are left. */
typedef struct {
    float cell, harmless_error;
    uint32_t most_points;
} Pass;

typedef struct {
    Vec3 place; /* the mean of its points, and later the best place */
    uint32_t size : 31, on_rim : 1;
    uint32_t valence; /* how many faces it would have if all patches were merged */
} Patch;

typedef struct {
    Patch *at;
    uint32_t count;
    uint32_t *of_point;
} Patches;

/* The sum of q qᵀ over planes q = (normal, offset), about a patch's mean. It is in cells, so that the
 * fourth powers of lengths fit a float. */
typedef struct {
    Quad rows[4];
} Quadric;

static QuadMask nearest_whole(Quad value) {
    const float shift = 0x1.8p23f; /* in a sum with this, the low bits are the whole number */
    return (QuadMask)(value + shift) - (QuadMask)((Quad){0} + shift);
}

/* A cell is what lies nearest to one corner or centre of the cubes of a grid. Two cells may share a name, but
 * hardly two that an edge connects. */
static uint32_t cell_name(Vec3 point, float per_cell) {
    const Quad off_round = {0.382f, 0.146f,
                            0.09f}; /* the flats of a design lie at round numbers; no border should */
    Quad place = quad_of(point) * per_cell + off_round;
    QuadMask corner = nearest_whole(place);
    Quad rest = place - __builtin_convertvector(corner, Quad);
    int32_t at_centre = -(fabsf(rest[0]) + fabsf(rest[1]) + fabsf(rest[2]) > 0.75f);
    QuadMask halves = 2 * corner + (((rest < 0) | 1) & at_centre);
    return halves[0] * 0x9e3779b1u + halves[1] * 0x85ebca77u + halves[2] * 0xc2b2ae3du;
}

static Patches find_patches(const Mesh *mesh, float per_cell, Arena *arena) {
    struct {
        uint32_t cell;
        uint32_t unpaired; /* its faces name each neighbour twice, except along a rim */
    } *marks = arena_alloc(arena, mesh->point_count, sizeof *marks);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        marks[p].cell = cell_name(mesh->points[p], per_cell);
        marks[p].unpaired = 0;
    }
    uint32_t *parents = sets_new(mesh->point_count, arena);
    for (const Face *face = mesh->faces; face < mesh->faces + mesh->face_count; face++) {
        uint32_t a = face->corner[0], b = face->corner[1], c = face->corner[2];
        marks[a].unpaired ^= b ^ c;
        marks[b].unpaired ^= c ^ a;
        marks[c].unpaired ^= a ^ b;
        if (marks[a].cell == marks[b].cell && parents[a] != parents[b])
            sets_join(parents, a, b);
        if (marks[b].cell == marks[c].cell && parents[b] != parents[c])
            sets_join(parents, b, c);
        if (marks[c].cell == marks[a].cell && parents[c] != parents[a])
            sets_join(parents, c, a);
    }

    Patches patches = {.of_point = parents};
    for (uint32_t p = 0; p < mesh->point_count; p++) /* a parent comes before its child, so has its number */
        patches.of_point[p] = parents[p] == p ? patches.count++ : patches.of_point[parents[p]];
    patches.at = NEW(arena, Patch, patches.count);
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        Patch *patch = &patches.at[patches.of_point[p]];
        patch->place =
            vec3_along(patch->place, vec3_sub(mesh->points[p], patch->place), 1.0f / ++patch->size);
        patch->on_rim |= marks[p].unpaired != 0;
    }
    arena_free(arena, marks);
    return patches;
}

/* Where fewer than three others meet it, a patch is a whole piece, a tip or a ring about a wire. */
static bool would_vanish(const Patch *patch) {
    return patch->valence < 3;
}

/* It counts the valences on its way. */
static Quadric *sum_planes(const Mesh *mesh, const Patches *patches, float per_cell, Arena *arena) {
    Quadric *quadrics = NEW(arena, Quadric, patches->count);
    for (uint32_t f = 0; f < mesh->face_count; f++) {
        Vec3 normal = vec3_scale(mesh_face_cross(mesh, f), per_cell * per_cell);
        float weight = 1 / (vec3_dot(normal, normal) + FLT_MIN);
        const uint32_t *corner = mesh->faces[f].corner;
        uint32_t of[] = {patches->of_point[corner[0]], patches->of_point[corner[1]],
                         patches->of_point[corner[2]]};
        bool stays = (of[0] != of[1]) & (of[1] != of[2]) & (of[2] != of[0]);
        for (int k = 0; k < 3; k++) {
            Patch *patch = &patches->at[of[k]];
            patch->valence += stays;
            Vec3 arm = vec3_scale(vec3_sub(mesh->points[corner[k]], patch->place), per_cell);
            float offset = vec3_dot(normal, arm);
            Quad plane = quad_of(normal) + (Quad){0, 0, 0, offset}, *rows = quadrics[of[k]].rows;
            for (int i = 0; i < 3; i++)
                rows[i] += plane * (normal.at[i] * weight);
            rows[3] += plane * (offset * weight);
        }
    }
    return quadrics;
}

/* From the mean to the point nearest to the planes, by Cramer's rule. Returns the error there, in cells. */
static float best_move(const Quadric *quadric, Vec3 *move) {
    const Quad *rows = quadric->rows;
    float per_face = 1 / (rows[0][0] + rows[1][1] + rows[2][2] + FLT_MIN);
    Vec3 m[3], pull = vec3_scale(quad_vec3(rows[3]), per_face);
    for (int i = 0; i < 3; i++) {
        m[i] = vec3_scale(quad_vec3(rows[i]), per_face);
        m[i].at[i] += PULL_TO_MEAN;
    }
    Mat3 adjugate = {{vec3_cross(m[1], m[2]), vec3_cross(m[2], m[0]), vec3_cross(m[0], m[1])}};
    *move = vec3_scale(mat3_apply(&adjugate, pull), 1 / vec3_dot(m[0], adjugate.rows[0]));
    float square = rows[3][3] * per_face - vec3_dot(pull, *move) - PULL_TO_MEAN * vec3_dot(*move, *move);
    return square > 0 ? sqrtf(square) : 0;
}

/* Moves each patch to its best place, and says which of them to merge. */
static bool *choose_patches(const Mesh *mesh, Patches *patches, Pass pass, Arena *arena) {
    bool *chosen = NEW(arena, bool, patches->count);
    ArenaMark scratch = arena_mark(arena);
    const Quadric *quadrics = sum_planes(mesh, patches, 1 / pass.cell, arena);
    uint32_t *errors = NEW_UNSET(arena, uint32_t, patches->count), left = mesh->point_count;
    for (uint32_t i = 0; i < patches->count; i++) {
        Patch *patch = &patches->at[i];
        Vec3 move;
        float error = best_move(&quadrics[i], &move);
        patch->place = vec3_along(patch->place, move, pass.cell);
        errors[i] = key_of_float(patch->on_rim || would_vanish(patch) ? INFINITY : error);
    }
    uint32_t harmless = key_of_float(pass.harmless_error / pass.cell), most = key_of_float(MOST_ERROR);
    const uint32_t *order = order_by_keys(errors, patches->count, arena);
    for (const uint32_t *i = order; i < order + patches->count; i++) {
        if (errors[*i] > most || (errors[*i] > harmless && left <= pass.most_points))
            break;
        chosen[*i] = patches->at[*i].size > 1;
        left -= patches->at[*i].size - 1;
    }
    arena_release(arena, scratch);
    return chosen;
}

static Mesh merged_once(const Mesh *mesh, Pass pass, Arena *arena) {
    Patches patches = find_patches(mesh, 1 / pass.cell, arena);
    bool *chosen = choose_patches(mesh, &patches, pass, arena);

    Mesh merged = {NEW_UNSET(arena, Vec3, mesh->point_count), NULL, 0, 0};
    uint32_t *number = patches.of_point, *of_patch = NEW(arena, uint32_t, patches.count); /* from 1 */
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        uint32_t patch = patches.of_point[p];
        if (!chosen[patch] || !of_patch[patch]) {
            merged.points[merged.point_count] = chosen[patch] ? patches.at[patch].place : mesh->points[p];
            of_patch[patch] = ++merged.point_count;
        }
        number[p] = of_patch[patch] - 1;
    }
    arena_free(arena, of_patch);
    arena_free(arena, chosen);
    arena_free(arena, patches.at);
    merged.faces = mesh_renumbered_faces(mesh, number, &merged.face_count, arena);
    arena_free(arena, number);
    Mesh clean = mesh_cleaned(&merged, arena);
    arena_free(arena, merged.points);
    return clean;
}

static float median_face_area(const Mesh *mesh, Arena *arena) {
    enum { LOOKED_AT = 2047 };
    Random random = {1}; /* even steps could keep time with the rows of a grid */
    float areas[LOOKED_AT];
    uint32_t keys[LOOKED_AT];
    for (int i = 0; i < LOOKED_AT; i++) {
        areas[i] = mesh_face_area(mesh, random_below(&random, mesh->face_count));
        keys[i] = key_of_float(areas[i]);
    }
    return areas[order_by_keys(keys, LOOKED_AT, arena)[LOOKED_AT / 2]];
}

Mesh mesh_patches_merged(const Mesh *mesh, uint32_t limit, Arena *arena) {
    const float aim = 0.95f * limit, near_enough = 1.5f;
    const float most_ratio = 16; /* of one pass: a patch that stays should not cost many points */
    const float faces_a_cell =
        4.1f; /* for each square of a cell's side, in a surface that slants every way */
    const float least_growth = 1.25f, least_cell = 1e-5f, fruitless = 0.8f;
    float diagonal = vec3_length(mesh_size(mesh)), cell = least_cell * diagonal;
    Mesh now = *mesh;
    for (bool gains = true; gains && now.face_count > near_enough * limit;) {
        float ratio = fminf(now.face_count / aim, most_ratio);
        cell = fmaxf(least_growth * cell, sqrtf(faces_a_cell * ratio * median_face_area(&now, arena)));
        Pass pass = {cell, HARMLESS_ERROR * diagonal, near_enough * now.point_count / ratio};
        Mesh next = merged_once(&now, pass, arena);
        if (!next.face_count)
            break;
        gains = next.face_count < fruitless * now.face_count;
        if (now.faces != mesh->faces)
            mesh_free(&now, arena);
        now = next;
    }
    return now;
}
