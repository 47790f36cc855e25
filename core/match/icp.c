#include "core/match/icp.h"

#include <cblas.h>
#include <lapacke.h>

/* The unknowns of a step are all lengths: a turn and a growth count by how far they move a typical probe. */
enum { TURN = 0, SHIFT = 3, GROWTH = 6, UNKNOWNS = 7 };
enum { FEWEST_PAIRS = 12 };
static const float REACH = 3;       /* in widths */
static const float SETTLED = 0.05f; /* of the last width: an error this small leaves nothing for more steps */
static const float ROUNDING = 1e-5f;
static const float PARALLEL = 0.999f,
                   FOIL = 1e-3f; /* a cosine; a thickness, in radii, whose rim is no hold */
static const double DAMPING = 1e-4, MOST_GROWTH = 0.1;

typedef struct {
    Vec3 centre;
    float radius; /* the root of the mean square */
    bool flat;
} Ball;

static Ball ball_of(Probes probes) {
    Ball ball = {.flat = true};
    for (uint32_t i = 0; i < probes.count; i++)
        ball.centre = vec3_along(ball.centre, probes.samples[i].point, 1.0f / probes.count);
    for (uint32_t i = 0; i < probes.count; i++)
        ball.radius += vec3_distance_squared(probes.samples[i].point, ball.centre) / probes.count;
    ball.radius = sqrtf(ball.radius);
    const Sample *first = probes.samples;
    for (const Sample *probe = first; probe < first + probes.count && ball.flat; probe++)
        ball.flat = fabsf(vec3_dot(probe->normal, first->normal)) > PARALLEL ||
                    fabsf(vec3_dot(vec3_sub(probe->point, first->point), first->normal)) < FOIL * ball.radius;
    return ball;
}

/* Charges each unknown by how far it moves a probe at `arm`. A turn must pay by its axis: at one price for
 * all, the spin of a slender shape would cost more than it can ever gain. */
static void damp(double normal[UNKNOWNS][UNKNOWNS + 1], Vec3 arm, double weight) {
    double square = (double)arm.x * arm.x + (double)arm.y * arm.y + (double)arm.z * arm.z;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            normal[TURN + i][TURN + j] +=
                DAMPING * weight *
                ((i == j) * (square + ROUNDING * ROUNDING) - (double)arm.at[i] * arm.at[j]);
    for (int i = SHIFT; i < UNKNOWNS; i++)
        normal[i][i] += DAMPING * weight;
}

/* Returns what was amiss, or 0 where it can take no step: the pairs' RMS distance, or the step's length. The
 * few pairs on the rim of a sheet hardly show in the first. */
static double take_step(Probes probes, Ball ball, const Surface *surface, float width, bool free_scale,
                        Pose *pose) {
    Vec3 centre = pose_apply(pose, ball.centre);
    float radius = ball.radius * pose_scale(pose);
    double normal[UNKNOWNS][UNKNOWNS + 1] = {0}, step[UNKNOWNS] = {0}, total = 0, squares = 0;
    uint32_t pairs = 0;
    for (uint32_t p = 0; p < probes.count; p++) {
        Vec3 point = pose_apply(pose, probes.samples[p].point);
        Foot foot;
        if (!surface_closest(surface, point, REACH * width, &foot))
            continue;
        Vec3 n = foot.normal, away = vec3_sub(point, foot.point);
        if (ball.flat && fabsf(vec3_dot(away, n)) < 0.1f * foot.distance && foot.distance > ROUNDING * radius)
            n = vec3_unit(away);
        Vec3 arm = vec3_scale(vec3_sub(point, centre), 1 / radius), turn = vec3_cross(arm, n);
        double gap = -vec3_dot(away, n);
        double row[] = {turn.x, turn.y, turn.z, n.x, n.y, n.z, vec3_dot(arm, n), gap};
        float far = 1 + (foot.distance / width) * (foot.distance / width), weight = 1 / (far * far);
        for (int i = 0; i < UNKNOWNS; i++)
            for (int j = 0; j <= UNKNOWNS; j++)
                normal[i][j] += weight * row[i] * row[j];
        damp(normal, arm, weight);
        total += weight;
        squares += weight * foot.distance * foot.distance;
        pairs++;
    }
    int unknowns = free_scale && !ball.flat ? UNKNOWNS : GROWTH;
    for (int i = 0; i < unknowns; i++)
        step[i] = normal[i][UNKNOWNS];
    if (pairs < FEWEST_PAIRS || !(radius > 0) ||
        LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', unknowns, 1, normal[0], UNKNOWNS + 1, step, UNKNOWNS))
        return 0;

    Vec3 turn = vec3(step[TURN] / radius, step[TURN + 1] / radius, step[TURN + 2] / radius);
    Pose change = pose_about(centre, turn, exp(fmax(-MOST_GROWTH, fmin(step[GROWTH] / radius, MOST_GROWTH))));
    change.shift = vec3_add(change.shift, vec3(step[SHIFT], step[SHIFT + 1], step[SHIFT + 2]));
    *pose = pose_then(pose, &change);
    return fmax(sqrt(squares / total), cblas_dnrm2(unknowns, step, 1));
}

Pose icp(Probes probes, const Surface *surface, Pose pose, IcpOptions options) {
    Ball ball = ball_of(probes);
    for (uint32_t i = 0; i < options.steps; i++) {
        float progress = i ? i / (options.steps - 1.0f) : 0;
        float width = options.first_width * powf(options.last_width / options.first_width, progress);
        if (take_step(probes, ball, surface, width, options.free_scale, &pose) < SETTLED * options.last_width)
            break;
    }
    return pose;
}
