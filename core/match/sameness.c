#include "core/match/sameness.h"

enum { FEW_SAMPLES = 2048, MANY_SAMPLES = 131072 };
static const double SAME_AREA = 2e-5;
static const float SAFETY = 6; /* irregular facets sag several times more than the formula says */
static const float NEARBY = 4; /* in deviations: a sag this close may be the cause */

/* One surface's probes on their way to the other. Lengths are over the diagonal. */
typedef struct {
    const Surface *target;
    Pose pose;
    float unit; /* the diagonal, in the target's units */
} Crossing;

static Crossing crossing_from(const Trial *trial, int side, const Pose *pose) {
    float diagonal = trial->sides[1]->diagonal;
    return side == 0 ? (Crossing){&trial->sides[1]->surface, *pose, diagonal}
                     : (Crossing){&trial->sides[0]->surface, pose_inverse(pose), diagonal / pose_scale(pose)};
}

static float deviation_of(const Crossing *crossing, Vec3 point) {
    const float far = 0.02f;
    Foot foot;
    return surface_closest(crossing->target, pose_apply(&crossing->pose, point), far * crossing->unit, &foot)
               ? foot.distance / crossing->unit
               : far;
}

static bool sag_explains(Trial *trial, int side, const Crossing *crossing, Vec3 point, float deviation,
                         Arena *arena) {
    for (int s = 0; s < 2; s++) {
        if (!trial->sags[s].bends)
            trial->sags[s] = sag_of(&trial->sides[s]->model->mesh, &trial->sides[s]->surface, arena);
        float unit = s == side ? crossing->unit / pose_scale(&crossing->pose) : crossing->unit;
        Vec3 place = s == side ? point : pose_apply(&crossing->pose, point);
        if (sag_reaches(&trial->sags[s], place, NEARBY * deviation * unit,
                        (deviation - COPY_FLOOR) / SAFETY * unit))
            return true;
    }
    return false;
}

/* Each face's centre, and more on a face that is large; neighbours follow each other. */
static void set_probes(Trial *trial, int side, uint32_t samples, Arena *arena) {
    const Specimen *specimen = trial->sides[side];
    const Mesh *mesh = &specimen->model->mesh;
    arena_free(arena, trial->probes[side]);
    trial->samples[side] = samples;
    Vec3 *probes = trial->probes[side] = NEW_UNSET(arena, Vec3, mesh->face_count + samples + 1);
    for (uint32_t place = 0; place < mesh->face_count; place++) {
        uint32_t face = surface_face(&specimen->surface, place);
        uint32_t count = samples * mesh_face_area(mesh, face) / specimen->moments.area;
        *probes++ = mesh_face_centre(mesh, face);
        for (uint32_t i = 0; i < count; i++)
            *probes++ = mesh_lattice_point(mesh, face, (i + 0.5f) / count, i);
    }
    trial->probe_counts[side] = probes - trial->probes[side];
}

/* With `lenient`, stops only at what no sag can excuse: most failures need no more, and no sags. */
static Sameness try_side(Trial *trial, int side, const Pose *pose, bool lenient, Arena *arena) {
    float error = (trial->sides[0]->model->error * pose_scale(pose) + trial->sides[1]->model->error) /
                  trial->sides[1]->diagonal;
    Crossing crossing = crossing_from(trial, side, pose);
    Sameness sameness = error < COPY_FLOOR / 4 ? SURFACES_COINCIDE : SURFACES_AGREE;
    uint32_t hint = 0;
    for (uint32_t i = 0; i < trial->probe_counts[side]; i++) {
        Vec3 point = trial->probes[side][i];
        float enough = sameness == SURFACES_COINCIDE ? COPY_FLOOR / 2 : lenient ? COPY_CAP : COPY_FLOOR;
        if (enough > error && surface_within(crossing.target, pose_apply(&crossing.pose, point),
                                             (enough - error) * crossing.unit, &hint))
            continue;
        sameness = SURFACES_AGREE;
        float deviation = deviation_of(&crossing, point), worst = deviation + error;
        if (worst <= COPY_FLOOR ||
            (worst <= COPY_CAP && (lenient || sag_explains(trial, side, &crossing, point, worst, arena))))
            continue;
        trial->witnesses[trial->witness_count++ % MOST_WITNESSES] = (Witness){side, point, deviation};
        return SURFACES_DIFFER;
    }
    return sameness;
}

static Sameness try_both(Trial *trial, const Pose *pose, uint32_t samples, bool lenient, Arena *arena) {
    Sameness least = SURFACES_COINCIDE;
    for (int side = 0; side < 2 && least != SURFACES_DIFFER; side++) {
        if (trial->samples[side] != samples)
            set_probes(trial, side, samples, arena);
        Sameness found = try_side(trial, side, pose, lenient, arena);
        least = found < least ? found : least;
    }
    return least;
}

Sameness trial_run(Trial *trial, const Pose *pose, Arena *arena) {
    Sameness sameness = try_both(trial, pose, FEW_SAMPLES, true, arena);
    if (sameness == SURFACES_AGREE)
        sameness = try_both(trial, pose, FEW_SAMPLES, false, arena);
    /* The wall of a hole in a thin sheet is close to the other surface, so only many probes by area find the
     * hole. Equal areas rule one out. */
    double scale = pose_scale(pose),
           areas = trial->sides[0]->moments.area * scale * scale / trial->sides[1]->moments.area;
    bool settled =
        sameness == SURFACES_DIFFER || (sameness == SURFACES_COINCIDE && fabs(areas - 1) < SAME_AREA);
    return settled ? sameness : try_both(trial, pose, MANY_SAMPLES, false, arena);
}

bool trial_refutes(const Trial *trial, const Pose *pose, float doubt) {
    for (uint32_t i = 0; i < trial->witness_count && i < MOST_WITNESSES; i++) {
        const Witness *witness = &trial->witnesses[i];
        Crossing crossing = crossing_from(trial, witness->side, pose);
        if (deviation_of(&crossing, witness->point) > fmaxf(0.9f * witness->deviation, doubt))
            return true;
    }
    return false;
}
