#include "core/match/parts/verify.h"

#include "core/match/icp.h"
#include "core/match/parts/overlap.h"
#include "core/match/verdict.h"

/* The smaller of the two shapes, laid on the larger. Lengths are shares of the smaller's diagonal. */
typedef struct {
    const Specimen *smaller, *larger;
    Pose pose;
    bool free_scale;
    float misfit;
} Laid;

/* Tolerances. */
static const float FLAT = 0.0005f, SHARED = 0.003f, CLOSE = 0.005f, ROUGH = 0.01f;

/* Coverages: a little above the 0.9 and 0.2 that the relations promise, since they are measured by sampling.
 */
static const float LEAST_INSIDE = 0.92f, LEAST_ROUGHLY_INSIDE = 0.95f, LEAST_SHARED = 0.22f;

/* Misfits, as in probes.h, with a limit of ROUGH. */
static const float EXACT = 0.005f, PLAIN_RESIZED_MISFIT = 0.012f, PLAIN_MISFIT = 0.035f, NEAR_MISS = 0.4f,
                   HOPELESS = 0.6f;
static const float RESIZING_COST = 0.01f, MIRRORING_FACTOR = 1.1f;

/* As in overlap.h. */
static const float HELD = 0.02f, HELD_BY_A_PIECE = 0.035f, FIRMLY_HELD = 0.1f, LEAST_SOLID = 0.05f,
                   LEAST_RESIZED_SOLID = 0.5f, LEAST_SHAPED = 0.005f, LEAST_RESIZED_SHAPED = 0.1f;

/* As `share_of` gives them. */
static const double LEAST_RESIZED_SHARE = 0.011, LEAST_WHOLE_SHARE = 0.65;

static const float NEAR_ONE = 0.03f;  /* a scale that may be 1 */
static const float RIVAL_FIT = 0.75f; /* of the best placing's fit: others are tried too */
static const float VARIANT_SCORE = 0.95f, PART_SCORE = 0.9f, OVERLAP_SCORE = 0.5f; /* at most */

static float diagonal_of(const Laid *laid) {
    return fminf(laid->smaller->diagonal * pose_scale(&laid->pose), laid->larger->diagonal);
}

static Laid refined(Laid laid, uint32_t probes, float first_width, float last_width, uint32_t steps) {
    float diagonal = diagonal_of(&laid);
    laid.pose = icp(probes_first(laid.smaller->probes, probes), &laid.larger->surface, laid.pose,
                    (IcpOptions){first_width * diagonal, last_width * diagonal, steps, laid.free_scale});
    laid.misfit = probes_misfit(probes_first(laid.smaller->probes, 512), &laid.pose, &laid.larger->surface,
                                ROUGH * diagonal_of(&laid));
    return laid;
}

static Laid better(Laid a, Laid b) {
    return b.misfit < a.misfit ? b : a;
}

/* A flat shape is its own mirror image, so turning it over does what mirroring it does. */
static Pose unmirrored(const Specimen *specimen, Pose pose) {
    const Moments *moments = &specimen->moments;
    if (!pose_mirrors(&pose) ||
        mesh_box_sides(&specimen->model->mesh, &moments->axes).z > FLAT * specimen->diagonal)
        return pose;
    Frame frame = {moments->centroid, moments->axes}, reflected = frame_signed(frame, 1 << 2);
    Pose reflection = pose_between(&frame, &reflected, 1);
    return pose_then(&reflection, &pose);
}

static Laid lay(const Specimen *query, const Specimen *result, const Placing *placing) {
    double scale = pose_scale(&placing->pose);
    Laid laid = result->moments.area * scale * scale < query->moments.area
                    ? (Laid){result, query, placing->pose, placing->free_scale, 1}
                    : (Laid){query, result, pose_inverse(&placing->pose), placing->free_scale, 1};
    laid.pose = unmirrored(laid.smaller, laid.pose);
    laid = refined(laid, 256, 0.015f, 0.002f, 6);
    /* Mostly flat parts slide: the few faces that fix them need many probes, and a wide weight once more. */
    if (laid.misfit > EXACT && laid.misfit < NEAR_MISS)
        laid = better(laid, refined(laid, 768, 0.05f, 0.002f, 8));
    return laid;
}

/* At the same size, unless another fits far better. */
static Laid settled(Laid laid) {
    float scale = pose_scale(&laid.pose);
    if (laid.free_scale ? fabsf(scale - 1) > NEAR_ONE : laid.misfit < EXACT || laid.misfit > HOPELESS)
        return laid;
    Laid other = laid;
    other.free_scale = !laid.free_scale;
    Pose to_size =
        pose_about(pose_apply(&laid.pose, laid.smaller->moments.centroid), vec3(0, 0, 0), 1 / scale);
    other.pose = pose_then(&laid.pose, &to_size);
    other = refined(other, 512, 0.02f, 0.002f, 6);
    Laid same = laid.free_scale ? other : laid, resized = laid.free_scale ? laid : other;
    return resized.misfit + EXACT < same.misfit / 2 ? resized : same;
}

static float cost_of(const Laid *laid) {
    return pose_mirrors(&laid->pose) ? MIRRORING_FACTOR * laid->misfit + EXACT : laid->misfit;
}

/* Writes the lead's placings that are worth refining, refined, with the best first. Returns their number. */
static uint32_t lay_all(const Specimen *query, const Specimen *result, const Lead *lead, Laid *out) {
    uint32_t count = 1;
    Laid best = lay(query, result, &lead->placings[0]);
    for (const Placing *placing = lead->placings + 1; placing < lead->placings + lead->count; placing++) {
        bool may_be_better =
            best.misfit > EXACT || (pose_mirrors(&best.pose) && !pose_mirrors(&placing->pose));
        if (may_be_better && placing->fit > RIVAL_FIT * lead->placings[0].fit) {
            Laid laid = lay(query, result, placing);
            bool wins = cost_of(&laid) < cost_of(&best);
            out[count++] = wins ? best : laid;
            best = wins ? laid : best;
        }
    }
    out[0] = settled(best);
    return count;
}

/* Of the smaller area in the larger. */
static double share_of(const Laid *laid) {
    double scale = pose_scale(&laid->pose);
    return laid->smaller->moments.area * scale * scale / laid->larger->moments.area;
}

static float coverage_at(const Laid *laid, float tolerance) {
    return probes_coverage(laid->smaller->probes, &laid->pose, &laid->larger->surface,
                           tolerance * diagonal_of(laid));
}

/* `relation` is that of the smaller to the larger. */
static Finding finding(const Laid *laid, const Specimen *query, Relation relation, float tolerance,
                       float score) {
    Pose back = pose_inverse(&laid->pose);
    float length = tolerance * diagonal_of(laid);
    Coverage coverage = {
        coverage_at(laid, tolerance),
        probes_coverage(laid->larger->probes, &back, &laid->smaller->surface, length * pose_scale(&back))};
    if (relation == RELATION_PART_OF && coverage.result >= LEAST_INSIDE)
        relation = RELATION_VARIANT; /* each lies on the other */
    Match match =
        match_of(relation, laid->smaller->model, laid->larger->model, &laid->pose, length, coverage);
    return (Finding){laid->smaller == query ? match : match_reversed(&match), score};
}

/* A piece of a slab or of a rod nearly fits a great many shapes, at one size or another. So a part must fit
 * all but exactly, or be held in its pose by what does fit. */
static Finding part_or_overlap(const Laid *laid, const Specimen *query, Arena *arena) {
    float inside = coverage_at(laid, CLOSE), diagonal = diagonal_of(laid);
    float score = PART_SCORE - (PART_SCORE - OVERLAP_SCORE) *
                                   fminf(cost_of(laid) + (laid->free_scale ? RESIZING_COST : 0), 1);
    double share = share_of(laid);
    if (inside < LEAST_SHARED ||
        (laid->free_scale && !(share > LEAST_RESIZED_SHARE && share < 1 / LEAST_RESIZED_SHARE)))
        return (Finding){0};
    if (inside >= LEAST_INSIDE && laid->misfit < (laid->free_scale ? PLAIN_RESIZED_MISFIT : PLAIN_MISFIT))
        return finding(laid, query, RELATION_PART_OF, CLOSE, score);

    Overlap overlap = overlap_of(laid->smaller, laid->larger, &laid->pose, SHARED * diagonal,
                                 laid->free_scale ? LEAST_RESIZED_SOLID : LEAST_SHARED, arena);
    if (inside >= LEAST_INSIDE && overlap.stiffness >= HELD)
        return finding(laid, query, RELATION_PART_OF, CLOSE, score);
    if (coverage_at(laid, ROUGH) >= LEAST_ROUGHLY_INSIDE &&
        hold_of(laid->smaller->probes, &laid->pose, &laid->larger->surface, ROUGH * diagonal, arena) >=
            FIRMLY_HELD)
        return finding(laid, query, RELATION_PART_OF, ROUGH, score);
    if (overlap.stiffness >= HELD_BY_A_PIECE &&
        overlap.solid >= (laid->free_scale ? LEAST_RESIZED_SOLID : LEAST_SOLID) &&
        overlap.shaped >= (laid->free_scale ? LEAST_RESIZED_SHAPED : LEAST_SHAPED))
        return finding(laid, query, RELATION_OVERLAPS, SHARED, OVERLAP_SCORE * overlap.shared);
    return (Finding){0};
}

bool is_whole(const Match *match) {
    return match->relation && fminf(match->coverage.query, match->coverage.result) >= LEAST_INSIDE;
}

float score_of_whole(const Match *match) {
    return match->relation == RELATION_VARIANT ? VARIANT_SCORE : 1;
}

Finding verify_lead(const Specimen *query, Specimen result, const Lead *lead, Arena *arena) {
    specimen_add_surface(&result, arena);
    Laid laid[LEAD_POSES];
    uint32_t count = lay_all(query, &result, lead, laid);
    /* The pose that shares most may only lay flat on flat, while another shares a real piece. */
    Finding part = {0};
    for (uint32_t i = 0; i < count && !part.match.relation; i++)
        part = part_or_overlap(&laid[i], query, arena);
    if (share_of(laid) < LEAST_WHOLE_SHARE || laid->misfit > HOPELESS)
        return part;
    /* Of a shape with a quarter cut away, "part-of" says more than "variant". */
    Match whole = verdict_on(query, &result, (VerdictOptions){0}, arena).match;
    bool is_part = part.match.relation == RELATION_PART_OF || part.match.relation == RELATION_CONTAINS;
    if (!whole.relation || (is_part && !is_whole(&whole)))
        return part;
    return (Finding){whole, score_of_whole(&whole)};
}
