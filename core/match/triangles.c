#include "core/match/triangles.h"

enum { MOST_OF_SAME_MESH = 120, TRIED_FACES = 12, MOST_OF_FACE = 6, MOST_TWINS = 200 };

static const float SAME_FORM = 5e-5f; /* what rounding does to the proportions of a small face */

/* Each across from its corner. */
static Vec3 squared_sides(const Mesh *mesh, uint32_t face) {
    Vec3 a = mesh_corner(mesh, face, 0), b = mesh_corner(mesh, face, 1), c = mesh_corner(mesh, face, 2);
    return vec3(vec3_distance_squared(b, c), vec3_distance_squared(c, a), vec3_distance_squared(a, b));
}

/* The shortest side over the longest. */
static float form_of(const Mesh *mesh, uint32_t face) {
    Vec3 squares = squared_sides(mesh, face), turned = vec3(squares.y, squares.z, squares.x);
    Vec3 low = vec3_min(squares, turned), high = vec3_max(squares, turned);
    return sqrtf((low.x < low.y ? low.x : low.y) / (high.x > high.y ? high.x : high.y));
}

float *triangle_forms(const Mesh *mesh, Arena *arena) {
    float *forms = NEW_UNSET(arena, float, mesh->face_count);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        forms[f] = form_of(mesh, f);
    return forms;
}

typedef struct {
    const Specimen *moving, *fixed;
    float scale;
    bool scaled;
    Pose *poses;
    uint32_t count;
} Search;

static void add_both_hands(Search *search, const Frame *from, Frame to, float scale) {
    for (int hand = 0; hand < 2 && search->count < MOST_TRIANGLE_GUESSES; hand++) {
        Frame handed = frame_signed(to, hand << 2);
        search->poses[search->count++] = pose_between(from, &handed, scale);
    }
}

/* Three corners, seen from the centroid and in units of the diagonal. */
typedef struct {
    Vec3 corner[3];
} Arms;

static Arms arms_of(const Specimen *specimen, uint32_t face, int first, int step, float unit) {
    Arms arms;
    for (int i = 0; i < 3; i++) {
        Vec3 corner = mesh_corner(&specimen->model->mesh, face, (first + i * step) % 3);
        arms.corner[i] = vec3_scale(vec3_sub(corner, specimen->moments.centroid), 1 / unit);
    }
    return arms;
}

/* Whether some turn about the centroid takes the one to the other. */
static bool congruent(const Arms *a, const Arms *b) {
    const float rounding = 2e-5f;
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3; j++)
            if (fabsf(vec3_dot(a->corner[i], a->corner[j]) - vec3_dot(b->corner[i], b->corner[j])) > rounding)
                return false;
    return true;
}

/* Where the centroids agree, one triangle is enough, and each of its twins gives a symmetry. */
static void guess_for_same_mesh(Search *search) {
    const Specimen *moving = search->moving, *fixed = search->fixed;
    uint32_t count = moving->model->mesh.face_count, chosen = 0;
    float widest = 0; /* of the wedges from the centroid to a side: it fixes the turn best */
    for (uint32_t f = 0; f < count; f++) {
        Arms arms = arms_of(moving, f, 0, 1, moving->diagonal);
        float wedge = vec3_length(vec3_cross(arms.corner[0], arms.corner[1]));
        chosen = wedge > widest ? f : chosen;
        widest = wedge > widest ? wedge : widest;
    }
    Arms wanted = arms_of(moving, chosen, 0, 1, moving->diagonal);
    Frame from = frame_along(moving->moments.centroid, wanted.corner[0], wanted.corner[1]);
    float form = form_of(&moving->model->mesh, chosen);
    for (uint32_t f = 0; f < count && search->count < MOST_OF_SAME_MESH; f++)
        for (int order = 0; order < 6 && fabsf(fixed->forms[f] - form) < 100 * SAME_FORM; order++) {
            Arms arms = arms_of(fixed, f, order % 3, 1 + order / 3, moving->diagonal * search->scale);
            if (congruent(&wanted, &arms))
                add_both_hands(search, &from,
                               frame_along(fixed->moments.centroid, arms.corner[0], arms.corner[1]),
                               search->scale);
        }
}

/* A face with its corners in the order of the sides that they face, shortest first. */
typedef struct {
    Frame frame;
    Vec3 sides;
} Sorted;

static Sorted sorted_face(const Mesh *mesh, uint32_t face) {
    Vec3 squares = squared_sides(mesh, face);
    int shortest = 0, longest = 2;
    for (int i = 0; i < 3; i++) {
        shortest = squares.at[i] < squares.at[shortest] ? i : shortest;
        longest = squares.at[i] > squares.at[longest] ? i : longest;
    }
    int middle = 3 - shortest - longest;
    Vec3 tip = mesh_corner(mesh, face, shortest);
    return (Sorted){frame_along(tip, vec3_sub(mesh_corner(mesh, face, middle), tip),
                                vec3_sub(mesh_corner(mesh, face, longest), tip)),
                    vec3(sqrtf(squares.at[shortest]), sqrtf(squares.at[middle]), sqrtf(squares.at[longest]))};
}

/* Lays one face on each similar one, where that leaves the two shapes about in one place. */
static void guess_for_face(Search *search, uint32_t face) {
    const Specimen *moving = search->moving, *fixed = search->fixed;
    const float resizing = search->scaled ? 0.3f : 10 * SAME_FORM, drift = 0.15f * fixed->diagonal;
    float form = form_of(&moving->model->mesh, face);
    Sorted ours = sorted_face(&moving->model->mesh, face);
    float height = sqrtf(vec3_distance_squared(ours.frame.origin, moving->moments.centroid));
    uint32_t end = search->count + MOST_OF_FACE, patience = MOST_TWINS;
    for (uint32_t f = 0; f < fixed->model->mesh.face_count; f++) {
        if (fabsf(fixed->forms[f] - form) >= SAME_FORM)
            continue;
        if (search->count >= end || patience-- == 0)
            return;
        Sorted theirs = sorted_face(&fixed->model->mesh, f);
        float scale = theirs.sides.z / ours.sides.z;
        if (fabsf(scale / search->scale - 1) > resizing ||
            vec3_length(vec3_along(theirs.sides, ours.sides, -scale)) > 10 * SAME_FORM * theirs.sides.z ||
            fabsf(sqrtf(vec3_distance_squared(theirs.frame.origin, fixed->moments.centroid)) -
                  scale * height) > drift)
            continue;
        add_both_hands(search, &ours.frame, theirs.frame, fabsf(scale - 1) > 10 * SAME_FORM ? scale : 1);
    }
}

uint32_t guess_by_triangles(const Specimen *moving, const Specimen *fixed, float scale, bool scaled,
                            Pose *out) {
    Search search = {moving, fixed, scale, scaled, out, 0};
    if (moving->model->mesh.face_count == fixed->model->mesh.face_count)
        guess_for_same_mesh(&search);
    for (uint32_t i = 0, tried = search.count > 0 ? 0 : TRIED_FACES; i < tried; i++)
        guess_for_face(&search, moving->probes.samples[i].face);
    return search.count;
}
