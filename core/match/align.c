#include "core/match/align.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/random.h"
#include "core/match/guesses.h"
#include "core/match/icp.h"

/* Lengths are shares of the diagonal. */
typedef struct {
    uint32_t probes;
    float limit;    /* where distances are clipped */
    float hopeless; /* no copy or variant has a larger gap at this stage */
    uint32_t kept;
} Sieve;

static const Sieve FIRST_GLANCE = {12, 0.03f, 0.024f, 40};
static const Sieve SECOND_GLANCE = {48, 0.03f, 0.017f, 8};
static const Sieve AFTER_ICP = {192, 0.01f, 0.0052f, 8};

/* Fits this good may all be right, as far as a few probes can tell, so no sieve drops them. */
static const float CLOSE = 0.001f;
enum { MOST_CLOSE = 192 };

enum { ROUGH_PROBES = 96, FINE_PROBES = 384, FINE_FACES = 128 };

static float gap_of(const Pair *pair, const Pose *pose, uint32_t probes, float limit) {
    return limit * probes_misfit(probes_first(pair->moving->probes, probes), pose, &pair->fixed->surface,
                                 limit * pair->fixed->diagonal);
}

static int better_first(const void *left, const void *right) {
    const Fit *a = left, *b = right;
    float difference = fmaxf(a->gap, CLOSE) - fmaxf(b->gap, CLOSE);
    return difference != 0 ? (difference > 0) - (difference < 0) : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Whether ICP would lead both to one place. The worse a fit, the farther it may move. */
static bool alike(const Pair *pair, const Fit *better, const Fit *worse) {
    float radius = (2 * CLOSE + 2 * worse->gap) * pair->fixed->diagonal;
    for (int i = 0; i < 8; i++) {
        Vec3 point = pair->moving->probes.samples[i].point;
        if (vec3_distance_squared(pose_apply(&better->pose, point), pose_apply(&worse->pose, point)) >
            radius * radius)
            return false;
    }
    return pose_mirrors(&better->pose) == pose_mirrors(&worse->pose);
}

/* Each hand keeps its own best, so that a rotation is never crowded out by mirror images. */
static void sift(const Pair *pair, Fits *fits, Sieve sieve, bool any) {
    for (uint32_t i = 0; i < fits->count; i++)
        fits->fits[i].gap = gap_of(pair, &fits->fits[i].pose, sieve.probes, sieve.limit);
    qsort(fits->fits, fits->count, sizeof(Fit), better_first);
    uint32_t count = 0, of_hand[2] = {0};
    for (const Fit *fit = fits->fits; fit < fits->fits + fits->count; fit++) {
        bool hand = pose_mirrors(&fit->pose);
        bool wanted = (any || fit->gap <= sieve.hopeless) &&
                      of_hand[hand] < (fit->gap <= CLOSE ? MOST_CLOSE : sieve.kept) / 2;
        for (uint32_t i = 0; wanted && sieve.probes > FIRST_GLANCE.probes && i < count; i++)
            wanted = !alike(pair, &fits->fits[i], fit);
        if (wanted) {
            fits->fits[count++] = *fit;
            of_hand[hand]++;
        }
    }
    fits->count = count;
}

Fits align_roughly(const Pair *pair, bool any, Arena *arena) {
    Guesses guesses = guess_poses(pair->moving, pair->fixed, pair->scaled, arena);
    Fits fits = {NEW_UNSET(arena, Fit, guesses.count), guesses.count};
    for (uint32_t i = 0; i < guesses.count; i++)
        fits.fits[i] = (Fit){.pose = guesses.poses[i], .rank = i};
    sift(pair, &fits, FIRST_GLANCE, any);
    sift(pair, &fits, SECOND_GLANCE, any);

    float size = pair->fixed->diagonal;
    for (Fit *fit = fits.fits; fit < fits.fits + fits.count; fit++) {
        IcpOptions options = {0.02f * size, 0.003f * size, 6, !pose_keeps_size(&fit->pose)};
        if (fit->gap > CLOSE)
            fit->pose = icp(probes_first(pair->moving->probes, ROUGH_PROBES), &pair->fixed->surface,
                            fit->pose, options);
    }
    sift(pair, &fits, AFTER_ICP, any);
    return fits;
}

Fit align_finely(const Pair *pair, Pose pose, bool rigid) {
    /* Faces crowd where the details are, and a small hole may be all that fixes the spin of a disc. */
    const Mesh *mesh = &pair->moving->model->mesh;
    Sample samples[FINE_PROBES + FINE_FACES];
    memcpy(samples, pair->moving->probes.samples, FINE_PROBES * sizeof(Sample));
    Random random = {1};
    for (uint32_t i = 0; i < FINE_FACES; i++) {
        uint32_t face = random_below(&random, mesh->face_count);
        Vec3 point = i % 2 ? mesh_face_centre(mesh, face) : mesh_corner(mesh, face, i % 3);
        samples[FINE_PROBES + i] =
            (Sample){point, vec3_scale(mesh_face_cross(mesh, face), 0.5 / mesh_face_area(mesh, face)), face};
    }

    if (rigid) {
        Pose resize = pose_about(pose_apply(&pose, pair->moving->moments.centroid), vec3(0, 0, 0),
                                 1 / pose_scale(&pose));
        pose = pose_then(&pose, &resize);
    }
    float size = pair->fixed->diagonal;
    IcpOptions options = {0.005f * size, 0.0002f * size, 5, !rigid};
    pose = icp((Probes){samples, COUNT_OF(samples)}, &pair->fixed->surface, pose, options);
    return (Fit){.pose = pose, .gap = gap_of(pair, &pose, FINE_PROBES, 0.005f)};
}
