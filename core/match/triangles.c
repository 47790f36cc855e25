#include "core/match/triangles.h"

enum { MOST_OF_SAME_MESH = 120, TRIED_FACES = 12, MOST_OF_FACE = 6, MOST_TWINS = 200 };

static const float SAME_FORM = 5e-5f;  /* what rounding does to the proportions of a small face */
static const float SAME_PLACE = 2e-5f; /* and to its corners, over the diagonal */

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

/* The best poses so far, in order. */
typedef struct {
    uint32_t room, count;
    struct {
        Pose pose;
        float flaw;
    } at[MOST_OF_SAME_MESH + 1];
} Shortlist;

static void offer(Shortlist *list, Pose pose, float flaw) {
    uint32_t place = list->count;
    for (; place > 0 && list->at[place - 1].flaw > flaw; place--)
        list->at[place] = list->at[place - 1];
    list->at[place].pose = pose;
    list->at[place].flaw = flaw;
    list->count += list->count < list->room;
}

static void take(Search *search, const Shortlist *list) {
    for (uint32_t i = 0; i < list->count && search->count < MOST_TRIANGLE_GUESSES; i++)
        search->poses[search->count++] = list->at[i].pose;
}

static Pose pose_of_hand(const Frame *from, Frame to, bool mirrored, float scale) {
    to = frame_signed(to, mirrored << 2);
    return pose_between(from, &to, scale);
}

/* Where a mesh is seen from, and the unit that it is measured in. */
typedef struct {
    const Mesh *mesh;
    Vec3 centre;
    float unit;
} View;

typedef struct {
    Vec3 corner[3];
} Arms;

static Arms arms_of(const View *view, uint32_t face, int first, int step) {
    Arms arms;
    for (int i = 0; i < 3; i++) {
        Vec3 corner = mesh_corner(view->mesh, face, (first + i * step) % 3);
        arms.corner[i] = vec3_scale(vec3_sub(corner, view->centre), 1 / view->unit);
    }
    return arms;
}

static float wedge_of(const Arms *arms, int i, int j) {
    return vec3_length(vec3_cross(arms->corner[i], arms->corner[j]));
}

/* 0 where a turn about the centre takes the one to the other. The dot products say all, but too faintly where
 * the arms are nearly parallel. */
static float incongruity(const Arms *a, const Arms *b) {
    float worst = 0;
    for (int i = 0; i < 3; i++)
        for (int j = i; j < 3 && worst < SAME_PLACE; j++) {
            float dots = vec3_dot(a->corner[i], a->corner[j]) - vec3_dot(b->corner[i], b->corner[j]);
            worst = fmaxf(worst, fmaxf(fabsf(dots), fabsf(wedge_of(a, i, j) - wedge_of(b, i, j))));
        }
    return worst;
}

/* Where the centres agree, one triangle is enough, and each of its twins gives a symmetry. */
static void guess_about_centres(Search *search, View moving, View fixed) {
    uint32_t count = moving.mesh->face_count, chosen = 0;
    float widest = 0; /* of the wedges from the centre to a side: it fixes the turn best */
    for (uint32_t f = 0; f < count; f++) {
        Arms arms = arms_of(&moving, f, 0, 1);
        float wedge = wedge_of(&arms, 0, 1);
        chosen = wedge > widest ? f : chosen;
        widest = wedge > widest ? wedge : widest;
    }
    Arms wanted = arms_of(&moving, chosen, 0, 1);
    Frame from = frame_along(moving.centre, wanted.corner[0], wanted.corner[1]);
    /* Rounding moves a corner by a share of the whole, which tells the more the smaller the face. */
    Vec3 squares = squared_sides(moving.mesh, chosen);
    float form = form_of(moving.mesh, chosen);
    float slack = 100 * SAME_FORM + SAME_PLACE * moving.unit / sqrtf(squares.x + squares.y + squares.z);
    Shortlist list = {.room = MOST_OF_SAME_MESH};
    for (uint32_t f = 0; f < count; f++)
        for (int order = 0; order < 6 && fabsf(search->fixed->forms[f] - form) < slack; order++) {
            Arms arms = arms_of(&fixed, f, order % 3, 1 + order / 3);
            float flaw = incongruity(&wanted, &arms);
            for (int hand = 0; hand < 2 && flaw < SAME_PLACE; hand++) {
                Frame to = frame_along(fixed.centre, arms.corner[0], arms.corner[1]);
                offer(&list, pose_of_hand(&from, to, hand, fixed.unit / moving.unit), flaw);
            }
        }
    take(search, &list);
}

/* From the mean of the faces' corners, in units of their spread. */
static View view_by_corners(const Mesh *mesh) {
    double mean[3] = {0}, square = 0;
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int corner = 0; corner < 3; corner++)
            for (int i = 0; i < 3; i++) {
                double value = mesh_corner(mesh, f, corner).at[i];
                mean[i] += value;
                square += value * value;
            }
    View view = {.mesh = mesh};
    double corners = 3.0 * mesh->face_count, variance = square / corners;
    for (int i = 0; i < 3; i++) {
        view.centre.at[i] = mean[i] / corners;
        variance -= pow(mean[i] / corners, 2);
    }
    view.unit = sqrt(variance);
    return view;
}

/* Rounding changes the areas of small faces enough to move the centroid of bodies that lie far apart, but not
 * the mean of the corners. The centroid serves where some faces are cut another way. */
static void guess_for_same_mesh(Search *search) {
    const Specimen *moving = search->moving, *fixed = search->fixed;
    View from = view_by_corners(&moving->model->mesh), to = view_by_corners(&fixed->model->mesh);
    to.unit = moving->diagonal * (search->scaled ? to.unit / from.unit : 1);
    from.unit = moving->diagonal;
    guess_about_centres(search, from, to);
    if (search->count == 0)
        guess_about_centres(search, (View){from.mesh, moving->moments.centroid, from.unit},
                            (View){to.mesh, fixed->moments.centroid, from.unit * search->scale});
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

/* Lays one face on similar ones. On a plate of equal bodies it has many, and the right one leaves the two
 * shapes about in one place. */
static void guess_for_face(Search *search, uint32_t face) {
    const Specimen *moving = search->moving, *fixed = search->fixed;
    const float resizing = search->scaled ? 0.3f : 10 * SAME_FORM, most_drift = 0.15f * fixed->diagonal;
    float form = form_of(&moving->model->mesh, face);
    Sorted ours = sorted_face(&moving->model->mesh, face);
    float height = sqrtf(vec3_distance_squared(ours.frame.origin, moving->moments.centroid));
    Shortlist list = {.room = MOST_OF_FACE};
    uint32_t patience = MOST_TWINS;
    for (uint32_t f = 0; f < fixed->model->mesh.face_count && patience > 0; f++) {
        if (fabsf(fixed->forms[f] - form) >= SAME_FORM)
            continue;
        patience--;
        Sorted theirs = sorted_face(&fixed->model->mesh, f);
        float scale = theirs.sides.z / ours.sides.z;
        if (fabsf(scale / search->scale - 1) > resizing ||
            vec3_length(vec3_along(theirs.sides, ours.sides, -scale)) > 10 * SAME_FORM * theirs.sides.z ||
            fabsf(sqrtf(vec3_distance_squared(theirs.frame.origin, fixed->moments.centroid)) -
                  scale * height) > most_drift)
            continue;
        for (int hand = 0; hand < 2; hand++) {
            Pose pose =
                pose_of_hand(&ours.frame, theirs.frame, hand, fabsf(scale - 1) > 10 * SAME_FORM ? scale : 1);
            Vec3 drift = vec3_sub(pose_apply(&pose, moving->moments.centroid), fixed->moments.centroid);
            offer(&list, pose, vec3_length(drift));
        }
    }
    take(search, &list);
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
