#include "core/match/guesses.h"

#include "core/match/triangles.h"

enum { MOST_GUESSES = 1536, MOST_PLANE_GUESSES = 240, MOST_TIPS = 8, SPINS = 72 };
static const float EQUALLY_FAR = 0.9999f; /* a ratio of squares that rounding explains */
static const float SWAPPABLE = 0.7f; /* a change can reorder two axes whose spreads are as close as this */
static const float ROUND = 0.93f;    /* closer still, it can turn them anywhere */
static const float SAME_SIZE = 0.3f; /* how far a change can move the logarithm of the size */

typedef struct {
    const Specimen *moving, *fixed;
    float scale;    /* by the moments, or 1 where it is not free */
    Frame from, to; /* the principal axes */
    bool same_size; /* a scale of 1 is worth trying */
    Guesses *out;
} Guessing;

static void add(const Guessing *guessing, Pose pose) {
    if (guessing->out->count < MOST_GUESSES)
        guessing->out->poses[guessing->out->count++] = pose;
}

static bool within_ratio(float a, float b, float ratio) {
    return a >= ratio * b && b >= ratio * a;
}

/* A slender shape is held by its ends. The least change of area moves its centroid by many widths. */
static float hold_by_ends(const Specimen *specimen, Frame *frame) {
    const Mesh *mesh = &specimen->model->mesh;
    float low = INFINITY, high = -INFINITY;
    for (uint32_t p = 0; p < mesh->point_count; p++) {
        float along = vec3_dot(vec3_sub(mesh->points[p], frame->origin), frame->axes.rows[0]);
        low = fminf(low, along);
        high = fmaxf(high, along);
    }
    frame->origin = vec3_along(frame->origin, frame->axes.rows[0], (low + high) / 2);
    return high - low;
}

static void guess_by_axes(const Guessing *guessing) {
    static const int ORDERS[6][3] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 1, 0}, {1, 2, 0}, {2, 0, 1}};
    const Moments *moments = &guessing->fixed->moments;
    Frame from = guessing->from, to = guessing->to;
    for (size_t o = 0; o < COUNT_OF(ORDERS); o++) {
        bool plausible = true;
        for (int i = 0; i < 3; i++) {
            to.axes.rows[i] = moments->axes.rows[ORDERS[o][i]];
            plausible &= within_ratio(moments->spread.at[i], moments->spread.at[ORDERS[o][i]], SWAPPABLE);
        }
        for (int signs = 0; plausible && signs < 8; signs++) {
            Frame turned = frame_signed(to, signs);
            add(guessing, pose_between(&from, &turned, guessing->scale));
        }
    }
}

static float square_from_axis(const Frame *frame, int axis, Vec3 point) {
    Vec3 across = vec3_cross(frame->axes.rows[axis], vec3_sub(point, frame->origin));
    return vec3_dot(across, across);
}

/* The point of the mesh that is farthest from an axis. */
static Vec3 tip_of(const Mesh *mesh, const Frame *frame, int axis) {
    Vec3 tip = mesh->points[0];
    float farthest = 0;
    for (const Vec3 *point = mesh->points; point < mesh->points + mesh->point_count; point++) {
        float square = square_from_axis(frame, axis, *point);
        tip = square > farthest ? *point : tip;
        farthest = square > farthest ? square : farthest;
    }
    return tip;
}

/* Lays a tip on each of the other shape's. That is exact where even spins are not, and where ICP finds
 * nothing to hold, as on the rim of a foil. */
static void guess_by_tips(const Guessing *guessing, int axis) {
    const Mesh *mesh = &guessing->fixed->model->mesh;
    const Frame *ours = &guessing->from, *theirs = &guessing->to;
    Vec3 tip = tip_of(&guessing->moving->model->mesh, ours, axis);
    Frame from = frame_along(ours->origin, ours->axes.rows[axis], vec3_sub(tip, ours->origin));
    float far_enough = EQUALLY_FAR * square_from_axis(theirs, axis, tip_of(mesh, theirs, axis));
    for (uint32_t p = 0, tips = 0; p < mesh->point_count && tips < MOST_TIPS; p++) {
        if (square_from_axis(theirs, axis, mesh->points[p]) <= far_enough)
            continue;
        tips++;
        Frame to =
            frame_along(theirs->origin, theirs->axes.rows[axis], vec3_sub(mesh->points[p], theirs->origin));
        for (int flips = 0; flips < 4; flips++) {
            Frame flipped = frame_signed(to, (flips & 1) | flips >> 1 << 2);
            add(guessing, pose_between(&from, &flipped, guessing->scale));
        }
    }
}

static void guess_by_spins(const Guessing *guessing, int axis) {
    const Frame *to = &guessing->to;
    for (int spin = 1; spin < SPINS; spin++) {
        Pose turn = pose_about(to->origin, vec3_scale(to->axes.rows[axis], 2 * M_PI * spin / SPINS), 1);
        for (int flips = 0; flips < 4; flips++) {
            Frame flipped = frame_signed(*to, (flips & 1) << axis | flips >> 1 << (axis + 1) % 3);
            Pose pose = pose_between(&guessing->from, &flipped, guessing->scale);
            add(guessing, pose_then(&pose, &turn));
        }
    }
}

/* How much of a surface faces along an axis, at each height. */
enum { HEIGHTS = 320, HEIGHTS_IN_DIAGONAL = 200, MOST_SLIDE = 24, PROFILE_PROBES = 512 };
typedef struct {
    float at[MOST_SLIDE + HEIGHTS + MOST_SLIDE];
} Profile;

static Profile profile_of(const Specimen *specimen, Vec3 axis, float step) {
    Profile profile = {0};
    for (uint32_t p = 0; p < PROFILE_PROBES; p++) {
        const Sample *probe = &specimen->probes.samples[p];
        float height =
            vec3_dot(vec3_sub(probe->point, specimen->moments.centroid), axis) / step + HEIGHTS / 2.0f;
        if (fabsf(vec3_dot(probe->normal, axis)) > 0.95f && height >= 0 && height < HEIGHTS - 1) {
            profile.at[MOST_SLIDE + (int)height] += 1 - (height - (int)height);
            profile.at[MOST_SLIDE + (int)height + 1] += height - (int)height;
        }
    }
    return profile;
}

/* How far to move along the two axes, once laid on each other, so that most planes meet. */
static float best_slide(const Guessing *guessing, Vec3 moving_axis, Vec3 fixed_axis) {
    float step = guessing->fixed->diagonal / HEIGHTS_IN_DIAGONAL, shared[2 * MOST_SLIDE + 1] = {0};
    Profile moving = profile_of(guessing->moving, moving_axis, step);
    Profile fixed = profile_of(guessing->fixed, fixed_axis, step);
    for (int h = 0; h < HEIGHTS; h++) {
        float here = moving.at[MOST_SLIDE + h];
        for (int s = 0; here > 0 && s <= 2 * MOST_SLIDE; s++)
            shared[s] += here < fixed.at[h + s] ? here : fixed.at[h + s];
    }
    int best = MOST_SLIDE;
    for (int s = 0; s <= 2 * MOST_SLIDE; s++)
        best = shared[s] > shared[best] ? s : best;
    return (best - MOST_SLIDE) * step;
}

/* The four ways to lay `from` on two planes of the fixed shape, or eight where those are square. */
static void guess_on_planes(const Guessing *guessing, const Frame *from, float cosine, Vec3 first,
                            Vec3 second) {
    const float same_angle = 0.01f;
    for (int flip = 0; flip < 2; flip++, second = vec3_scale(second, -1)) {
        if (fabsf(vec3_dot(first, second) - cosine) > same_angle)
            continue;
        Frame frame = frame_along(guessing->fixed->moments.centroid, first, second);
        static const int SIGNS[] = {0, 3, 4, 7};
        for (size_t s = 0; s < COUNT_OF(SIGNS); s++) {
            Frame to = frame_signed(frame, SIGNS[s]);
            add(guessing, pose_between(from, &to, guessing->scale));
            if (!guessing->same_size)
                continue;
            for (int i = 0; i < 3; i++)
                to.origin = vec3_along(to.origin, to.axes.rows[i],
                                       best_slide(guessing, from->axes.rows[i], to.axes.rows[i]));
            add(guessing, pose_between(from, &to, 1));
        }
    }
}

static bool alike(const Plane *a, const Plane *b) {
    const float sampling_error = 0.03f;
    return within_ratio(a->share + sampling_error, b->share + sampling_error, 0.5f);
}

static void guess_by_planes(const Guessing *guessing) {
    const Specimen *moving = guessing->moving, *fixed = guessing->fixed;
    const Plane *first = moving->planes, *second = first + 1, *end = first + moving->plane_count;
    const float well_apart = 0.9f;
    while (second < end && fabsf(vec3_dot(first->normal, second->normal)) > well_apart)
        second++;
    if (second >= end)
        return;
    Frame from = frame_along(moving->moments.centroid, first->normal, second->normal);
    uint32_t last = guessing->out->count + MOST_PLANE_GUESSES;
    for (uint32_t i = 0; i < fixed->plane_count; i++)
        for (uint32_t j = 0; j < fixed->plane_count && guessing->out->count < last; j++)
            if (alike(first, &fixed->planes[i]) && alike(second, &fixed->planes[j]))
                guess_on_planes(guessing, &from, vec3_dot(first->normal, second->normal),
                                fixed->planes[i].normal, fixed->planes[j].normal);
}

Pose pose_of_files(const Model *moving, const Model *fixed) {
    Pose pose = pose_identity();
    for (int i = 0; i < 3; i++)
        pose.shift.at[i] = moving->origin[i] - fixed->origin[i];
    return pose;
}

Guesses guess_poses(const Specimen *moving, const Specimen *fixed, bool scaled, Arena *arena) {
    Guesses guesses = {NEW_UNSET(arena, Pose, MOST_GUESSES), 0};
    float scale = scaled ? vec3_length(fixed->moments.spread) / vec3_length(moving->moments.spread) : 1;
    Guessing guessing = {moving,
                         fixed,
                         scale,
                         {moving->moments.centroid, moving->moments.axes},
                         {fixed->moments.centroid, fixed->moments.axes},
                         fabsf(logf(scale)) < SAME_SIZE,
                         &guesses};
    if (guessing.same_size)
        add(&guessing, pose_of_files(moving->model, fixed->model));
    guesses.count += guess_by_triangles(moving, fixed, scale, scaled, guesses.poses + guesses.count);
    guess_by_axes(&guessing);
    guess_by_planes(&guessing);
    if (fixed->gauge < fixed->diagonal) {
        float resize = hold_by_ends(fixed, &guessing.to) / hold_by_ends(moving, &guessing.from);
        guessing.scale = scaled ? resize : 1;
        guess_by_axes(&guessing);
    }
    const Vec3 spread = fixed->moments.spread;
    for (int axis = 0; axis < 3; axis++)
        if (within_ratio(spread.at[(axis + 1) % 3], spread.at[(axis + 2) % 3], ROUND)) {
            guess_by_tips(&guessing, axis);
            guess_by_spins(&guessing, axis);
        }
    return guesses;
}
