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

enum { MOST_CLOSE = 192, ALWAYS_ALIGNED = 16 };
enum { ROUGH_PROBES = 96, FINE_PROBES = 384, FINE_FACES = 128 };

/* Fits this good may all be right, as far as a few probes can tell, so no sieve drops them. */
static float close_gap(const Pair *pair) {
    return 0.001f * pair->fixed->gauge / pair->fixed->diagonal;
}

static float gap_of(const Pair *pair, const Pose *pose, uint32_t probes, float limit) {
    return limit * probes_misfit(probes_first(pair->moving->probes, probes), pose, &pair->fixed->surface,
                                 limit * pair->fixed->diagonal);
}

static int better_first(const void *left, const void *right, void *pair) {
    const Fit *a = left, *b = right;
    float difference = fmaxf(a->gap, close_gap(pair)) - fmaxf(b->gap, close_gap(pair));
    return difference != 0 ? (difference > 0) - (difference < 0) : (a->rank > b->rank) - (a->rank < b->rank);
}

/* Whether ICP would lead both to one place. The worse a fit, the farther it may move. */
static bool alike(const Pair *pair, const Fit *better, const Fit *worse) {
    float radius = (2 * close_gap(pair) + 2 * worse->gap) * pair->fixed->diagonal;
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
    qsort_r(fits->fits, fits->count, sizeof(Fit), better_first, (void *)pair);
    uint32_t count = 0, of_hand[2] = {0};
    for (const Fit *fit = fits->fits; fit < fits->fits + fits->count; fit++) {
        bool hand = pose_mirrors(&fit->pose);
        bool wanted = (any || fit->gap <= sieve.hopeless) &&
                      of_hand[hand] < (fit->gap <= close_gap(pair) ? MOST_CLOSE : sieve.kept) / 2;
        for (uint32_t i = 0; wanted && sieve.probes > FIRST_GLANCE.probes && i < count; i++)
            wanted = !alike(pair, &fits->fits[i], fit);
        if (wanted) {
            fits->fits[count++] = *fit;
            of_hand[hand]++;
        }
    }
    fits->count = count;
    fits->hopeless = count > 0 && fits->fits[0].gap > sieve.hopeless;
}

Fits align_roughly(const Pair *pair, bool any, Arena *arena) {
    Guesses guesses = guess_poses(pair->moving, pair->fixed, pair->scaled, arena);
    Fits fits = {.fits = NEW_UNSET(arena, Fit, guesses.count), .count = guesses.count};
    for (uint32_t i = 0; i < guesses.count; i++)
        fits.fits[i] = (Fit){.pose = guesses.poses[i], .rank = i};
    sift(pair, &fits, FIRST_GLANCE, any);
    sift(pair, &fits, SECOND_GLANCE, any);

    for (Fit *fit = fits.fits; fit < fits.fits + fits.count; fit++) {
        bool close = fit->gap <= close_gap(pair);
        /* A close fit keeps its scale, or a sheet would shrink until its corners are inside. */
        bool free_scale = !close && !pose_keeps_size(&fit->pose);
        IcpOptions options = {0.02f * pair->fixed->diagonal, 0.003f * pair->fixed->gauge, 6, free_scale};
        /* On a flat shape a fit may be close though it is degrees off, so only a crowd is spared the work. */
        if (!close || fit < fits.fits + ALWAYS_ALIGNED)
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
    IcpOptions options = {0.005f * pair->fixed->diagonal, 0.0002f * pair->fixed->gauge, 5, !rigid};
    pose = icp((Probes){samples, COUNT_OF(samples)}, &pair->fixed->surface, pose, options);
    return (Fit){.pose = pose, .gap = gap_of(pair, &pose, FINE_PROBES, 0.005f)};
}
