#include "core/match/guesses.h"

#include "core/match/triangles.h"

enum { MOST_GUESSES = 1536, MOST_PLANE_GUESSES = 240, SPINS = 72 };
static const float SWAPPABLE = 0.7f; /* a change can reorder two axes whose spreads are as close as this */
static const float ROUND = 0.93f;    /* closer still, it can turn them anywhere */
static const float SAME_SIZE = 0.3f; /* how far a change can move the logarithm of the size */

typedef struct {
    const Specimen *moving, *fixed;
    float scale;    /* by the moments, or 1 where it is not free */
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

static Frame principal_frame(const Specimen *specimen) {
    return (Frame){specimen->moments.centroid, specimen->moments.axes};
}

static void guess_by_axes(const Guessing *guessing) {
    static const int ORDERS[6][3] = {{0, 1, 2}, {1, 0, 2}, {0, 2, 1}, {2, 1, 0}, {1, 2, 0}, {2, 0, 1}};
    const Moments *moments = &guessing->fixed->moments;
    Frame from = principal_frame(guessing->moving), to = principal_frame(guessing->fixed);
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

static void guess_by_spins(const Guessing *guessing) {
    const Moments *moments = &guessing->fixed->moments;
    Frame from = principal_frame(guessing->moving);
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3;
        if (!within_ratio(moments->spread.at[next], moments->spread.at[(axis + 2) % 3], ROUND))
            continue;
        for (int spin = 1; spin < SPINS; spin++) {
            Pose turn = pose_about(moments->centroid,
                                   vec3_scale(moments->axes.rows[axis], 2 * M_PI * spin / SPINS), 1);
            for (int flips = 0; flips < 4; flips++) {
                Frame to =
                    frame_signed(principal_frame(guessing->fixed), (flips & 1) << axis | flips >> 1 << next);
                Pose pose = pose_between(&from, &to, guessing->scale);
                add(guessing, pose_then(&pose, &turn));
            }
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
    Guessing guessing = {moving, fixed, scale, fabsf(logf(scale)) < SAME_SIZE, &guesses};
    if (guessing.same_size)
        add(&guessing, pose_of_files(moving->model, fixed->model));
    guesses.count += guess_by_triangles(moving, fixed, scale, scaled, guesses.poses + guesses.count);
    guess_by_axes(&guessing);
    guess_by_planes(&guessing);
    guess_by_spins(&guessing);
    return guesses;
}
