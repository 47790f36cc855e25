#include "core/match/parts/overlap.h"

#include <lapacke.h>

#include "core/match/parts/plain.h"

enum { MOST_SAMPLES = 30000, FREEDOMS = 7, FEWEST_PLACES = 10 };
static const float PARALLEL = 0.9f; /* the cosine of 25° */
static const float BALL = 0.1f;     /* in square roots of the smaller area */
static const float NEARLY_ALL = 0.9f;

/* Samples of both surfaces, in the larger's coordinates. */
typedef struct {
    Oriented *shared, *apart;
    uint32_t shared_count, apart_count;
} Sorted;

static Oriented carried(const Pose *pose, const Sample *sample) {
    return (Oriented){pose_apply(pose, sample->point), vec3_unit(mat3_apply(&pose->linear, sample->normal))};
}

static bool lies_on(Oriented point, const Surface *surface, float tolerance) {
    Foot foot;
    return surface_closest(surface, point.place, tolerance, &foot) &&
           fabsf(vec3_dot(foot.normal, point.normal)) > PARALLEL;
}

static void sort_into(Sorted *sorted, Oriented point, bool shared) {
    *(shared ? &sorted->shared[sorted->shared_count++] : &sorted->apart[sorted->apart_count++]) = point;
}

float stiffness_of(const Oriented *places, uint32_t count) {
    if (count < FEWEST_PLACES)
        return 0;
    Vec3 centre = {0};
    double square = 0, moments[FREEDOMS][FREEDOMS] = {0}, values[FREEDOMS];
    for (uint32_t p = 0; p < count; p++)
        centre = vec3_along(centre, places[p].place, 1.0f / count);
    for (uint32_t p = 0; p < count; p++)
        square += vec3_distance_squared(places[p].place, centre) / count;
    for (uint32_t p = 0; p < count; p++) {
        Vec3 n = places[p].normal, arm = vec3_scale(vec3_sub(places[p].place, centre), 1 / sqrt(square));
        Vec3 turn = vec3_cross(arm, n);
        double lift[FREEDOMS] = {turn.x, turn.y, turn.z, n.x, n.y, n.z, vec3_dot(arm, n)};
        for (int i = 0; i < FREEDOMS; i++)
            for (int j = 0; j < FREEDOMS; j++)
                moments[i][j] += lift[i] * lift[j] / count;
    }
    bool solved = LAPACKE_dsyev(LAPACK_COL_MAJOR, 'N', 'L', FREEDOMS, moments[0], FREEDOMS, values) == 0;
    return solved ? sqrt(fmax(values[0], 0)) : 0;
}

float hold_of(Probes probes, const Pose *pose, const Surface *surface, float tolerance, Arena *arena) {
    Oriented *feet = NEW_UNSET(arena, Oriented, probes.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < probes.count; i++) {
        Foot foot;
        if (surface_closest(surface, pose_apply(pose, probes.samples[i].point), tolerance, &foot))
            feet[count++] = (Oriented){foot.point, foot.normal};
    }
    return stiffness_of(feet, count);
}

Overlap overlap_of(const Specimen *smaller, const Specimen *larger, const Pose *pose, float tolerance,
                   float least_shared, Arena *arena) {
    float scale = pose_scale(pose), size = sqrt(smaller->moments.area) * scale;
    uint32_t own = smaller->probes.count,
             count = fmin(own * larger->moments.area / size / size, MOST_SAMPLES);
    Sorted sorted = {NEW_UNSET(arena, Oriented, own + count), NEW_UNSET(arena, Oriented, own + count), 0, 0};
    const Sample *samples = smaller->probes.samples;
    for (uint32_t i = 0; i < own; i++)
        sort_into(&sorted, carried(pose, &samples[i]),
                  lies_on(carried(pose, &samples[i]), &larger->surface, tolerance));
    uint32_t on = sorted.shared_count;
    if (on < least_shared * own)
        return (Overlap){0};

    Pose back = pose_inverse(pose);
    Vec3 centre = pose_apply(pose, smaller->moments.centroid);
    float ball = BALL * size, reach = smaller->moments.radius * scale + ball;
    samples = mesh_sample(&larger->model->mesh, count, arena);
    for (const Sample *sample = samples; sample < samples + count; sample++)
        if (vec3_distance_squared(sample->point, centre) < reach * reach)
            sort_into(&sorted, (Oriented){sample->point, sample->normal},
                      lies_on(carried(&back, sample), &smaller->surface, tolerance / scale));

    Blocks shared = blocks_of(sorted.shared, sorted.shared_count, UINT32_MAX, arena);
    Blocks apart = blocks_of(sorted.apart, sorted.apart_count, UINT32_MAX, arena);
    Oriented *solid = NEW_UNSET(arena, Oriented, on);
    uint32_t solid_count = 0;
    for (const Oriented *point = sorted.shared; point < sorted.shared + on; point++) {
        uint32_t good = SIMD(count_within)(shared, point->place, ball);
        if (good >= NEARLY_ALL * (good + SIMD(count_within)(apart, point->place, ball)))
            solid[solid_count++] = *point;
    }
    float stiffness = stiffness_of(solid, solid_count);
    uint32_t shaped = count_off_plain_faces(solid, solid_count, tolerance);
    return (Overlap){(float)on / own, (float)solid_count / own, (float)shaped / own, stiffness};
}
