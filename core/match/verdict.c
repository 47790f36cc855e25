/* The result is laid on the query, whose surface serves for every candidate. Lengths are shares of the
 * query's diagonal. */
#include "core/match/verdict.h"

#include "core/match/align.h"
#include "core/match/guesses.h"
#include "core/match/identical.h"
#include "core/match/sameness.h"

/* A variant keeps most of the surface exactly (a revision), or nearly all of it roughly (noise, remeshing).
 */
static const struct {
    float tolerance, coverage;
} VARIANT_RULES[] = {{0.002f, VARIANT_COVERAGE}, {0.01f, 0.9f}};

static const float COPY_GAP = 0.0015f; /* no copy fits worse, even roughly aligned */
static const float EXPLAINED = 10;     /* a fit explains deviations of up to this many times its gap */
static const float FAR_BETTER = 4; /* a pose with this many times less gap is tested whatever the patience */
enum { PATIENCE = 15 };            /* the most poses of one hand that get the full test */

/* Whether the spreads along the principal axes have about the same proportions. */
static bool proportions_agree(const Specimen *a, const Specimen *b, float tolerance) {
    return vec3_distance_squared(vec3_unit(a->moments.spread), vec3_unit(b->moments.spread)) <=
           tolerance * tolerance;
}

/* Whether the originals of simplified models may be copies, where those fit so well. */
static bool leaves_doubt(const Pair *pair, const Fit *fit) {
    float error = pair->fixed->model->error + pair->moving->model->error * pose_scale(&fit->pose);
    return error > 0 && fit->gap < COPY_GAP + error / pair->fixed->diagonal;
}

static Verdict verdict_of(const Pair *pair, Relation relation, const Fit *fit, float tolerance,
                          Coverage coverage) {
    Pose pose = pose_inverse(&fit->pose);
    float in_result = tolerance * pair->fixed->diagonal * pose_scale(&pose);
    return (Verdict){
        .match = match_of(relation, pair->fixed->model, pair->moving->model, &pose, in_result, coverage),
        .pose = pose,
        .gap = fit->gap,
        .doubtful = relation != RELATION_NONE && leaves_doubt(pair, fit)};
}

Verdict verdict_identical(double diagonal) {
    return (Verdict){
        .match = match_identical(COPY_FLOOR * diagonal), .pose = pose_identity(), .coincide = true};
}

/* The same fit at a scale of 1, unless another scale fits `advantage` times as well. */
static Fit settle(const Pair *pair, Fit fit, float advantage) {
    const float exact = 2e-5f, near_one = 0.03f;
    bool rigid = pose_keeps_size(&fit.pose);
    if (!pair->scaled || (rigid ? fit.gap < exact : fabsf(pose_scale(&fit.pose) - 1) > near_one))
        return fit;
    Fit other = align_finely(pair, fit.pose, !rigid), same_size = rigid ? fit : other,
        resized = rigid ? other : fit;
    return same_size.gap <= advantage * resized.gap + exact ? same_size : resized;
}

static Fit polish(const Pair *pair, const Fit *rough) {
    return align_finely(pair, rough->pose, pose_keeps_size(&rough->pose));
}

static bool may_be_copy(const Pair *pair, const Trial *trial, const Fit *rough) {
    return rough->gap <= COPY_GAP && !trial_refutes(trial, &rough->pose, EXPLAINED * rough->gap) &&
           probes_coverage(probes_first(pair->moving->probes, 128), &rough->pose, &pair->fixed->surface,
                           3 * COPY_CAP * pair->fixed->diagonal) > 0.97f;
}

static Sameness try_copy(const Pair *pair, Trial *trial, const Fit *rough, Arena *arena, Fit *out) {
    /* A coarser mesh of a round part is smaller too, so only a far better fit is another size. */
    Fit polished = polish(pair, rough);
    *out = settle(pair, polished, 5);
    Sameness sameness = trial_run(trial, &out->pose, arena);
    if (sameness || polished.gap >= out->gap / 2)
        return sameness;
    *out = polished;
    return trial_run(trial, &out->pose, arena);
}

/* A search for a pose under which two shapes are copies. */
typedef struct {
    const Pair *pair;
    Specimen *result;
    Fits fits;
    Trial trial;
} CopySearch;

/* Tries the fits of one hand. `patience` is how many may fail, and is left with what remains. */
static Sameness try_hand(CopySearch *search, bool mirrored, uint32_t *patience, Arena *arena, Fit *out) {
    float best_gap = INFINITY; /* of the poses that failed */
    for (const Fit *rough = search->fits.fits; rough < search->fits.fits + search->fits.count; rough++) {
        if (pose_mirrors(&rough->pose) != mirrored ||
            (*patience == 0 && rough->gap * FAR_BETTER >= best_gap) ||
            !may_be_copy(search->pair, &search->trial, rough))
            continue;
        specimen_add_surface(search->result, arena);
        Sameness sameness = try_copy(search->pair, &search->trial, rough, arena, out);
        if (sameness)
            return sameness;
        best_gap = fminf(best_gap, rough->gap);
        /* A failure that does not stand out from the general misfit would return under every pose. */
        bool stands_out = trial_refutes(&search->trial, &out->pose, EXPLAINED * out->gap);
        *patience = stands_out && *patience > 0 ? *patience - 1 : *patience / 4;
    }
    return SURFACES_DIFFER;
}

/* Tries the close rotations before any mirror image, and the rest of them before it settles for one. */
static Sameness find_copy(const Pair *pair, Specimen *result, Fits fits, Arena *arena, Fit *out) {
    CopySearch search = {pair, result, fits, {.sides = {pair->moving, pair->fixed}}};
    uint32_t patience = PATIENCE;
    Sameness turned = try_hand(&search, false, &patience, arena, out);
    if (turned)
        return turned;
    Sameness mirrored = try_hand(&search, true, &(uint32_t){PATIENCE}, arena, out);
    if (!mirrored || patience > 0)
        return mirrored;
    Fit mirror_fit = *out;
    turned = try_hand(&search, false, &(uint32_t){fits.count}, arena, out);
    if (turned)
        return turned;
    *out = mirror_fit;
    return mirrored;
}

/* The gap in both directions. */
static float mutual_gap(const Pair *pair, const Probes probes[2], const Pose *pose) {
    const float limit = 0.005f, length = limit * pair->fixed->diagonal;
    Pose back = pose_inverse(pose);
    return limit / 2 *
           (probes_misfit(probes[0], pose, &pair->fixed->surface, length) +
            probes_misfit(probes[1], &back, &pair->moving->surface, length * pose_scale(&back)));
}

/* The fit under which least differs. A mirror image must be clearly better than a rotation, and a later guess
 * better than an earlier one. */
static Fit best_fit(const Pair *pair, Fits fits, bool careful, Arena *arena) {
    enum { FINALISTS_OF_HAND = 2, CAREFUL_FINALISTS_OF_HAND = 24, PROBES = 512, CAREFUL_PROBES = 8192 };
    Probes probes[2] = {probes_first(pair->moving->probes, PROBES),
                        probes_first(pair->fixed->probes, PROBES)};
    if (careful) {
        probes[0] = probes_of(&pair->moving->model->mesh, CAREFUL_PROBES, arena);
        probes[1] = probes_of(&pair->fixed->model->mesh, CAREFUL_PROBES, arena);
    }
    const float hopeful = 1.5f * fits.fits[0].gap + 0.0005f, sampling_error = 0.005f * 2 / probes[0].count;
    Fit best = {0};
    float best_cost = INFINITY;
    uint32_t of_hand[2] = {0};
    for (const Fit *rough = fits.fits; rough < fits.fits + fits.count && rough->gap <= hopeful; rough++) {
        bool mirrored = pose_mirrors(&rough->pose);
        if (of_hand[mirrored]++ >= (careful ? CAREFUL_FINALISTS_OF_HAND : FINALISTS_OF_HAND))
            continue;
        Fit fit = polish(pair, rough);
        float gap = fits.count > 1 && fits.fits[1].gap <= hopeful ? mutual_gap(pair, probes, &fit.pose) : 0;
        float cost = mirrored ? 1.1f * gap + 2 * sampling_error : gap;
        if (cost < best_cost - sampling_error) {
            best = fit;
            best_cost = cost;
        }
    }
    return settle(pair, best, 1.1f);
}

static Verdict variant_or_none(const Pair *pair, const Fit *fit) {
    Pose back = pose_inverse(&fit->pose);
    for (size_t i = 0; i < COUNT_OF(VARIANT_RULES); i++) {
        float tolerance = VARIANT_RULES[i].tolerance, length = tolerance * pair->fixed->diagonal;
        Coverage coverage = {
            probes_coverage(pair->fixed->probes, &back, &pair->moving->surface, length * pose_scale(&back)),
            probes_coverage(pair->moving->probes, &fit->pose, &pair->fixed->surface, length)};
        /* A long whisker on the query must not loosen the tolerance past what suits the result. */
        bool sizes_agree = pair->fixed->diagonal < 2 * pair->moving->diagonal * pose_scale(&fit->pose);
        if (sizes_agree && fminf(coverage.query, coverage.result) >= VARIANT_RULES[i].coverage)
            return verdict_of(pair, RELATION_VARIANT, fit, tolerance, coverage);
    }
    return verdict_of(pair, RELATION_NONE, fit, 0, (Coverage){0});
}

static Verdict copy_verdict(const Pair *pair, Relation relation, const Fit *fit, Sameness sameness) {
    bool coincide = sameness == SURFACES_COINCIDE;
    Verdict verdict = verdict_of(pair, relation, fit, coincide ? COPY_FLOOR : COPY_CAP, (Coverage){1, 1});
    verdict.coincide = coincide;
    return verdict;
}

static Verdict verdict_in_place(const Pair *pair, Specimen *result, Fit fit, Arena *arena) {
    specimen_add_surface(result, arena);
    Sameness sameness = trial_run(&(Trial){.sides = {pair->moving, pair->fixed}}, &fit.pose, arena);
    return sameness ? copy_verdict(pair, RELATION_COPY, &fit, sameness) : variant_or_none(pair, &fit);
}

Verdict verdict_on(const Specimen *query, Specimen *result, VerdictOptions options, Arena *arena) {
    Pair pair = {result, query, options.alignment == ALIGN_SCALED};
    Fit fit = {.pose = pose_of_files(result->model, query->model)};
    if (same_triangles(result->model, query->model, arena))
        return copy_verdict(&pair, RELATION_IDENTICAL, &fit, SURFACES_COINCIDE);
    if (options.alignment == ALIGN_NONE)
        return verdict_in_place(&pair, result, fit, arena);

    bool any = options.seeking == SEEK_POSE, proportional = proportions_agree(query, result, 0.02f);
    if (!proportional && !any && (options.seeking == SEEK_COPIES || !proportions_agree(query, result, 0.2f)))
        return (Verdict){0};
    Fits fits = align_roughly(&pair, any, arena);
    Sameness sameness = proportional ? find_copy(&pair, result, fits, arena, &fit) : SURFACES_DIFFER;
    if (sameness)
        return copy_verdict(&pair, RELATION_COPY, &fit, sameness);
    if (fits.count == 0 || options.seeking == SEEK_COPIES)
        return (Verdict){.doubtful = fits.count > 0 && leaves_doubt(&pair, fits.fits)};
    specimen_add_surface(result, arena);
    fit = best_fit(&pair, fits, any && !fits.hopeless, arena);
    return variant_or_none(&pair, &fit);
}
