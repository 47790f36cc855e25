#include "core/match/sameness.h"

enum { FEW_SAMPLES = 2048, MANY_SAMPLES = 131072 };
static const uint32_t AT_CORNER = UINT32_MAX;
static const double SAME_AREA = 2e-5, VERY_SAME_AREA = 2e-6;
static const float SAFETY = 6;       /* irregular facets sag several times more than the formula says */
static const float TWIN_SAFETY = 2;  /* for the corners of a mesh that is as fine as the other */
static const float NEARBY = 4;       /* in deviations: a sag this close may be the cause */
static const float CORNER_SLACK = 2; /* in floors: facets pull the alignment, and with it the corners */
static const float PARALLEL = 0.7f;  /* a cosine: facets of one curve differ by less than a crease */
static const float TWIN_FLOOR = 1e-4f, LEAST_FLOOR = 2e-5f;
static const float OF_THICKNESS = 0.004f;
static const float ROUNDING = 1e-5f; /* of a coordinate that is written with six digits */

/* What a pair may deviate by, over the diagonal. */
typedef struct {
    float close;         /* up to here, the surfaces coincide */
    float floor;         /* up to here, a deviation needs no excuse */
    float cap;           /* up to here, sag may excuse it */
    float corner_safety; /* in sags */
    float error;         /* of simplifying, which counts as deviation */
} Limits;

static double area_change(const Trial *trial, const Pose *pose) {
    double scale = pose_scale(pose);
    return fabs(trial->sides[0]->moments.area * scale * scale / trial->sides[1]->moments.area - 1);
}

static float rounding_of(const Specimen *specimen) {
    const double *origin = specimen->model->origin;
    return ROUNDING * hypot(hypot(origin[0], origin[1]), origin[2]) / specimen->diagonal;
}

static Limits limits_of(const Trial *trial, const Pose *pose) {
    const Specimen *a = trial->sides[0], *b = trial->sides[1];
    float error = (a->model->error * pose_scale(pose) + b->model->error) / b->diagonal;
    float least = fminf(LEAST_FLOOR + fmaxf(rounding_of(a), rounding_of(b)), COPY_FLOOR);
    float thin = OF_THICKNESS * fminf(a->thickness / a->diagonal, b->thickness / b->diagonal);
    float tight = fmaxf(least, fminf(thin, TWIN_FLOOR));
    bool twins = error == 0 && a->model->mesh.face_count == b->model->mesh.face_count &&
                 a->model->mesh.point_count == b->model->mesh.point_count;
    if (!twins)
        return (Limits){tight / 2, fmaxf(least, fminf(thin, COPY_FLOOR)), COPY_CAP, SAFETY, error};
    /* Mirroring a symmetric part, or turning the seam of a hole, moves the facets and keeps the area. */
    return (Limits){tight / 2, tight, area_change(trial, pose) < VERY_SAME_AREA ? COPY_CAP : tight,
                    TWIN_SAFETY, 0};
}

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

/* From the other surface to the point. Where that is far, only its length has a meaning. */
static Vec3 offset_of(const Crossing *crossing, Vec3 point) {
    const float far = 0.02f;
    Vec3 place = pose_apply(&crossing->pose, point);
    Foot foot;
    return surface_closest(crossing->target, place, far * crossing->unit, &foot)
               ? vec3_scale(vec3_sub(place, foot.point), 1 / crossing->unit)
               : vec3(far, 0, 0);
}

static const Sag *sag_of_side(Trial *trial, int side, Arena *arena) {
    if (!trial->sags[side].bends)
        trial->sags[side] = sag_of(&trial->sides[side]->model->mesh, &trial->sides[side]->surface, arena);
    return &trial->sags[side];
}

typedef struct {
    const Mesh *mesh;
    Vec3 normal;
} Facing;

static Vec3 normal_of(const Mesh *mesh, uint32_t face) {
    return vec3_scale(mesh_face_cross(mesh, face), 0.5 / mesh_face_area(mesh, face));
}

static bool is_parallel(void *context, uint32_t face) {
    const Facing *facing = context;
    return fabsf(vec3_dot(normal_of(facing->mesh, face), facing->normal)) > PARALLEL;
}

static bool has_parallel(const Trial *trial, int side, const Crossing *crossing, TrialProbe probe) {
    Vec3 normal = mat3_apply(&crossing->pose.linear, normal_of(&trial->sides[side]->model->mesh, probe.face));
    return surface_any(crossing->target, pose_apply(&crossing->pose, probe.point), COPY_CAP * crossing->unit,
                       is_parallel, &(Facing){&trial->sides[!side]->model->mesh, vec3_unit(normal)});
}

static bool sag_explains(Trial *trial, int side, const Crossing *crossing, const Limits *limits,
                         TrialProbe probe, Vec3 offset, Arena *arena) {
    bool corner = probe.face == AT_CORNER;
    if (!corner && !has_parallel(trial, side, crossing, probe))
        return false;
    float deviation = vec3_length(offset) + limits->error, scale = pose_scale(&crossing->pose);
    float reach = NEARBY * deviation * crossing->unit,
          least = (deviation - limits->floor) * crossing->unit / (corner ? limits->corner_safety : SAFETY);
    Vec3 place = pose_apply(&crossing->pose, probe.point), either_side = {0};
    const Sag *theirs = sag_of_side(trial, !side, arena);
    if (corner && deviation > CORNER_SLACK * limits->floor)
        return sag_reaches(theirs, place, reach, least, offset);
    return sag_reaches(theirs, place, reach, least, either_side) ||
           sag_reaches(sag_of_side(trial, side, arena), probe.point, reach / scale, least / scale,
                       either_side);
}

/* Each face's corners and centre, and more on a face that is large; neighbours follow each other. */
static void set_probes(Trial *trial, int side, uint32_t samples, Arena *arena) {
    const Specimen *specimen = trial->sides[side];
    const Mesh *mesh = &specimen->model->mesh;
    arena_free(arena, trial->probes[side]);
    trial->samples[side] = samples;
    TrialProbe *probes = trial->probes[side] =
        NEW_UNSET(arena, TrialProbe, mesh->point_count + mesh->face_count + samples + 1);
    bool *probed = NEW(arena, bool, mesh->point_count);
    for (uint32_t place = 0; place < mesh->face_count; place++) {
        uint32_t face = surface_face(&specimen->surface, place);
        for (int i = 0; i < 3; i++) {
            uint32_t corner = mesh->faces[face].corner[i];
            if (!probed[corner])
                *probes++ = (TrialProbe){mesh->points[corner], AT_CORNER};
            probed[corner] = true;
        }
        uint32_t count = samples * mesh_face_area(mesh, face) / specimen->moments.area;
        *probes++ = (TrialProbe){mesh_face_centre(mesh, face), face};
        for (uint32_t i = 0; i < count; i++)
            *probes++ = (TrialProbe){mesh_lattice_point(mesh, face, (i + 0.5f) / count, i), face};
    }
    arena_free(arena, probed);
    trial->probe_counts[side] = probes - trial->probes[side];
}

/* With `lenient`, stops only at what no sag can excuse: most failures need no more, and no sags. */
static Sameness try_side(Trial *trial, int side, const Pose *pose, bool lenient, Arena *arena) {
    Limits limits = limits_of(trial, pose);
    Crossing crossing = crossing_from(trial, side, pose);
    Sameness sameness = limits.error < limits.close / 2 ? SURFACES_COINCIDE : SURFACES_AGREE;
    uint32_t hint = 0;
    for (uint32_t i = 0; i < trial->probe_counts[side]; i++) {
        TrialProbe probe = trial->probes[side][i];
        float enough = sameness == SURFACES_COINCIDE ? limits.close : lenient ? limits.cap : limits.floor;
        if (enough > limits.error && surface_within(crossing.target, pose_apply(&crossing.pose, probe.point),
                                                    (enough - limits.error) * crossing.unit, &hint))
            continue;
        sameness = SURFACES_AGREE;
        Vec3 offset = offset_of(&crossing, probe.point);
        float deviation = vec3_length(offset), worst = deviation + limits.error;
        if (worst <= limits.floor ||
            (worst <= limits.cap &&
             (lenient || sag_explains(trial, side, &crossing, &limits, probe, offset, arena))))
            continue;
        trial->witnesses[trial->witness_count++ % MOST_WITNESSES] = (Witness){side, probe.point, deviation};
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
    bool settled = sameness == SURFACES_DIFFER ||
                   (sameness == SURFACES_COINCIDE && area_change(trial, pose) < SAME_AREA);
    return settled ? sameness : try_both(trial, pose, MANY_SAMPLES, false, arena);
}

bool trial_refutes(const Trial *trial, const Pose *pose, float doubt) {
    for (uint32_t i = 0; i < trial->witness_count && i < MOST_WITNESSES; i++) {
        const Witness *witness = &trial->witnesses[i];
        Crossing crossing = crossing_from(trial, witness->side, pose);
        if (vec3_length(offset_of(&crossing, witness->point)) > fmaxf(0.9f * witness->deviation, doubt))
            return true;
    }
    return false;
}
