#include "core/match/parts/target.h"

#include "core/match/parts/keypoints.h"
#include "core/match/parts/overlap.h"

/* In square roots of the smaller area. */
static const float EXACT = 0.002f, TOLERANCE = 0.012f, BAND = 0.04f, SAME_PLACE = 0.03f;

static const float HELD = 0.03f;    /* a stiffness */
static const float PARALLEL = 0.8f; /* a cosine; a key's normal is smoothed */
static const float ACROSS = 0.7f;   /* a cosine too: a key is off the surface, and not past its rim */
static const float ENOUGH =
    0.8f;                     /* of the keys that are expected; they are spread by distance, not by area */
static const float DOUBT = 2; /* keys that are taken to be off, so that a handful proves nothing */

Target target_of(const Mesh *piece, Arena *arena) {
    Moments moments = mesh_moments(piece);
    Target target = {surface_of(piece, arena), {.linear = moments.axes}, .size = sqrt(moments.area)};
    target.low = target.high = pose_apply(&target.to_box, piece->points[0]);
    for (uint32_t p = 1; p < piece->point_count; p++) {
        Vec3 along = pose_apply(&target.to_box, piece->points[p]);
        target.low = vec3_min(target.low, along);
        target.high = vec3_max(target.high, along);
    }
    return target;
}

static float smaller_size(const Target *target, const Pose *pose) {
    return fminf(pose_scale(pose), target->size);
}

/* Writes an even draw of up to `most` of the keys near the target's box, and says how many each stands for.
 */
static Probes keys_near(const Target *target, const PosedKeys *posed, uint32_t most, Sample *out,
                        float *weight) {
    Pose to_box = pose_then(&posed->pose, &target->to_box);
    float margin = BAND * smaller_size(target, &posed->pose);
    uint16_t near[MOST_KEYPOINTS];
    uint32_t count = 0;
    for (uint32_t k = 0; k < posed->count; k++) {
        Vec3 place = pose_apply(&to_box, posed->keys[k].place);
        near[count] = k;
        count += vec3_distance_squared(place, vec3_min(vec3_max(place, target->low), target->high)) <
                 margin * margin;
    }
    Probes probes = {out, count < most ? count : most};
    for (uint32_t i = 0; i < probes.count; i++) {
        const Oriented *key = &posed->keys[near[i * count / probes.count]];
        out[i] = (Sample){key->place, key->normal, 0};
    }
    *weight = count > most ? (float)count / most : 1;
    return probes;
}

/* The fit is how many keys lie on the target, of as many as should; times the share of those close to it that
 * do. */
static Seating seating_of(const Target *target, const PosedKeys *posed, Probes probes, float weight) {
    float scale = pose_scale(&posed->pose), size = smaller_size(target, &posed->pose), on = 0, off = DOUBT;
    Oriented exact[MOST_KEYPOINTS];
    uint32_t exact_count = 0;
    for (const Sample *key = probes.samples; key < probes.samples + probes.count; key++) {
        Vec3 place = pose_apply(&posed->pose, key->point),
             normal = mat3_apply(&posed->pose.linear, key->normal);
        Foot foot;
        if (!surface_closest(&target->surface, place, BAND * size, &foot))
            continue;
        bool parallel = fabsf(vec3_dot(normal, foot.normal)) > PARALLEL * scale;
        float closeness = parallel ? fmaxf(1 - foot.distance / (TOLERANCE * size), 0) : 0;
        on += closeness;
        if (parallel && foot.distance < EXACT * size)
            exact[exact_count++] = (Oriented){foot.point, foot.normal};
        if (fabsf(vec3_dot(vec3_sub(place, foot.point), foot.normal)) > ACROSS * foot.distance)
            off += 1 - closeness;
    }
    float expected = ENOUGH * posed->count * (size / scale) * (size / scale);
    return (Seating){fminf(on * weight / expected, 1) * on / (on + off),
                     stiffness_of(exact, exact_count) >= HELD ? exact_count * weight / expected : 0};
}

Seating target_settle(const Target *target, PosedKeys *posed, uint32_t points, IcpOptions options) {
    Sample samples[MOST_KEYPOINTS];
    float size = smaller_size(target, &posed->pose), weight;
    options.first_width *= size;
    options.last_width *= size;
    posed->pose =
        icp(keys_near(target, posed, points, samples, &weight), &target->surface, posed->pose, options);
    Probes judges = keys_near(target, posed, 2 * points, samples, &weight);
    return seating_of(target, posed, judges, weight);
}

bool target_sees_alike(const Target *target, const Pose *a, const Pose *b) {
    Pose back = pose_inverse(a), from_box = pose_inverse(&target->to_box), change = pose_then(&back, b);
    float most = SAME_PLACE * target->size;
    for (int corner = 0; corner < 8; corner++) {
        Vec3 place = pose_apply(&from_box, vec3((corner & 1 ? target->high : target->low).x,
                                                (corner & 2 ? target->high : target->low).y,
                                                (corner & 4 ? target->high : target->low).z));
        if (!(vec3_distance_squared(pose_apply(&change, place), place) < most * most))
            return false;
    }
    return true;
}
