#include "core/match/identical.h"

#include "core/base/sort.h"
#include "core/match/guesses.h"
#include "core/mesh/fingerprint.h"

static const float ROUNDING = 1e-5f; /* of the size: six digits are written, and both files are rounded */
enum { MOST_STEPS = 4096 };          /* from a face's rank in one mesh to its twin's in the other */

/* The faces by their height along a direction that no design is square to. No point is farther than `size`
 * away. */
static const uint32_t *rank_faces(const Mesh *mesh, float size, Arena *arena) {
    const Vec3 up = vec3(0.3171f, 0.5669f, 0.7603f);
    uint32_t *heights = NEW_UNSET(arena, uint32_t, mesh->face_count);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        heights[f] = key_of_float(fabsf(size + vec3_dot(mesh_face_centre(mesh, f), up)));
    return order_by_keys(heights, mesh->face_count, arena);
}

static bool same_corners(const Mesh *a, uint32_t one, const Mesh *b, uint32_t other, Vec3 shift,
                         float tolerance) {
    unsigned of_a = 0, of_b = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            if (vec3_distance_squared(vec3_add(mesh_corner(a, one, i), shift), mesh_corner(b, other, j)) <=
                tolerance * tolerance) {
                of_a |= 1u << i;
                of_b |= 1u << j;
            }
    return of_a == 7 && of_b == 7;
}

static float reach_of(const Mesh *mesh) {
    float farthest = 0;
    for (uint32_t p = 0; p < mesh->point_count; p++)
        farthest = fmaxf(farthest, vec3_dot(mesh->points[p], mesh->points[p]));
    return sqrtf(farthest);
}

/* 0 where that is not known. */
static uint32_t faces_in_file(const Model *model) {
    return model->fingerprint  ? model->fingerprint->face_count
           : model->error == 0 ? model->mesh.face_count
                               : 0;
}

static bool same_fingerprints(const Model *a, const Model *b, Arena *arena) {
    return fingerprints_agree(a->fingerprint ? a->fingerprint : fingerprint_of(&a->mesh, arena),
                              b->fingerprint ? b->fingerprint : fingerprint_of(&b->mesh, arena));
}

bool same_triangles(const Model *a, const Model *b, Arena *arena) {
    uint32_t count = faces_in_file(a);
    if (count == 0 || count != faces_in_file(b))
        return false;
    /* Digits are lost in proportion to the coordinates, but a far origin must not excuse a real change. */
    float size = 2 * reach_of(&a->mesh), away = hypot(hypot(a->origin[0], a->origin[1]), a->origin[2]);
    float tolerance = ROUNDING * (size + fminf(away, 4 * size));
    Vec3 shift = pose_of_files(a, b).shift;
    if (!(vec3_length(shift) <= tolerance))
        return false;
    if (a->fingerprint || b->fingerprint)
        return same_fingerprints(a, b, arena);

    ArenaMark mark = arena_mark(arena);
    const uint32_t *ours = rank_faces(&a->mesh, size, arena), *theirs = rank_faces(&b->mesh, size, arena);
    bool *taken = NEW(arena, bool, count), found = true;
    for (uint32_t i = 0; i < count && found; i++) {
        found = false;
        for (uint32_t step = 0; step < 2 * MOST_STEPS && !found; step++) {
            uint32_t j = step % 2 ? i + step / 2 + 1 : i - step / 2;
            if (j < count && !taken[j] &&
                same_corners(&a->mesh, ours[i], &b->mesh, theirs[j], shift, tolerance))
                found = taken[j] = true;
        }
    }
    arena_release(arena, mark);
    return found;
}
