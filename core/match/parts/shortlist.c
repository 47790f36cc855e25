/* Guesses go through two heats, of which the second costs more and sees fewer. */
#include "core/match/parts/shortlist.h"

#include <stdlib.h>

#include "core/match/parts/poses.h"
#include "core/match/parts/target.h"

/* One guess at one candidate. */
typedef struct {
    const Candidate *candidate;
    const Target *target;
    Scaling scaling;
    PosedKeys posed;
    float standing; /* its votes, over the most that any candidate got for the piece */
    Seating seating;
    float promise;
    uint32_t serial;
} Runner;

typedef struct {
    Runner *at;
    uint32_t count;
} Runners;

typedef struct {
    uint32_t runners, runners_a_piece; /* take part */
    uint32_t most_a_shape;             /* are left */
    uint32_t points;
    IcpOptions icp;
} Heat;

/* The favourites get more: in a grille or a row of ribs, the right pose is one of many that look alike. */
enum { FAVOURITES = 3, MOST_GUESSES = 40 };
static const Effort USUAL = {.pairs = 96, .tries = 300, .guesses = 6};
static const Effort THOROUGH = {.pairs = MOST_PAIRS, .tries = 2500, .guesses = MOST_GUESSES};

static const Heat FIRST = {
    .runners = 200, .runners_a_piece = 8, .most_a_shape = 7, .points = 48, .icp = {0.05f, 0.015f, 4, false}};
static const Heat SECOND = {.runners = 40,
                            .runners_a_piece = 4,
                            .most_a_shape = LEAD_POSES,
                            .points = 150,
                            .icp = {0.025f, 0.004f, 5, false}};

static const float NEXT_GUESS = 0.9f;                /* the promise of a guess, against the one before it */
static const float RESIZED = 0.9f, MIRRORED = 0.98f; /* and of such a pose */
static const float STANDING_POWER = 0.17f, EXACT_BONUS = 0.2f;
static const float LEAST_STANDING = 0.03f, LEAST_COMPONENT_STANDING = 0.25f;
static const float LEAST_PIECE_SIZE = 0.2f, LEAST_RESIZED_SIZE = 0.09f; /* ratios of square roots of areas */

/* Seatings. */
static const float LEAST_FIT = 0.15f, GOOD = 0.8f, EXCELLENT = 0.9f;
static const float LEAST_EXACT = 0.17f, LEAST_RESIZED_EXACT = 0.5f;
enum { SURE_LEADS = 3, ENOUGH_SEATINGS = 3 };

static int by_promise(const void *first, const void *second) {
    const Runner *a = first, *b = second;
    return a->promise != b->promise ? (a->promise < b->promise) - (a->promise > b->promise)
                                    : (int)(a->serial - b->serial);
}

static void rank(Runners runners) {
    if (runners.count)
        qsort(runners.at, runners.count, sizeof *runners.at, by_promise);
}

/* How a candidate did in the vote. */
typedef struct {
    float standing;
    bool favourite, outvoted;
} Place;

static Place place_of(const Candidate *candidate, Candidates all) {
    uint32_t better = 0;
    float most = 0, most_of_components = 0;
    for (const Candidate *other = all.at; other < all.at + all.count; other++) {
        most_of_components = fmaxf(most_of_components, other->piece ? other->votes : 0);
        if (other->piece == candidate->piece) {
            better +=
                other->votes > candidate->votes || (other->votes == candidate->votes && other < candidate);
            most = fmaxf(most, other->votes);
        }
    }
    /* Where one component far outvotes the whole, the whole is only that with its supports or neighbours. */
    float least = candidate->piece
                      ? LEAST_COMPONENT_STANDING * most
                      : fmaxf(LEAST_STANDING * most, LEAST_COMPONENT_STANDING * most_of_components);
    return (Place){candidate->votes / most, better < (candidate->piece ? 1 : FAVOURITES),
                   candidate->votes < least};
}

static void enter(Runner runner, bool favourite, const KeyLadder *ladder, const StoredKeys *stored,
                  Runners *runners, Arena *arena) {
    bool main_piece = runner.candidate->piece <= 1; /* the whole, or its largest component */
    Guess guesses[MOST_GUESSES];
    uint32_t count = poses_from_keys(ladder, stored, runner.candidate->shift,
                                     favourite && main_piece ? THOROUGH : USUAL, guesses, arena);
    float prior = runner.standing;
    for (uint32_t g = 0; g < count; g++) {
        runner.posed = (PosedKeys){stored->keys, stored->vectors.rows, guesses[g].pose};
        runner.promise = favourite ? INFINITY : prior * guesses[g].agreement;
        runner.serial = runners->count;
        *APPEND(arena, runners->at, runners->count) = runner;
        prior *= NEXT_GUESS;
    }
}

/* Whether the sizes allow a relation with the whole query, where only a component has matched. A strut fits
 * countless shapes that could never be results. */
static bool sizes_allow(const Candidate *candidate, const Keypoints *keypoints, const Target *targets) {
    float size = 1 / step_radius(candidate->shift, keypoints->scaling),
          piece = targets[candidate->piece].size;
    bool piece_counts = piece >= LEAST_PIECE_SIZE * fminf(size, targets->size);
    return piece_counts && (!candidate->shift || size >= LEAST_RESIZED_SIZE * targets->size);
}

static Runners runners_of(Pieces pieces, QueryKeys keys, Candidates candidates, const Bytes *signatures,
                          const Lexicon *lexicon, Arena *arena) {
    Target *targets = NEW(arena, Target, pieces.count);
    KeyLadder ladders[MOST_PIECES];
    for (uint32_t p = 0; p < pieces.count; p++) {
        targets[p] = target_of(&pieces.at[p], arena);
        ladders[p] = key_ladder(keys, p, arena);
    }
    Runners runners = {0};
    StoredKeys stored = {0};
    for (uint32_t c = 0; c < candidates.count; c++) {
        const Candidate *candidate = &candidates.at[c];
        const Keypoints *keypoints = keypoints_in(signatures[c]);
        if (!keypoints || candidate->piece >= pieces.count ||
            (candidate->piece && !sizes_allow(candidate, keypoints, targets)))
            continue;
        Place place = place_of(candidate, candidates);
        if (place.outvoted)
            continue;
        if (keypoints != stored.packed) {
            arena_free(arena, stored.vectors.values);
            stored = keypoints_unpack(keypoints, lexicon, arena);
        }
        Runner runner = {candidate, &targets[candidate->piece], keypoints->scaling,
                         .standing = place.standing};
        enter(runner, place.favourite, &ladders[candidate->piece], &stored, &runners, arena);
    }
    rank(runners);
    return runners;
}

static bool repeats(const Runner *runner, Runners before) {
    for (const Runner *other = before.at; other < before.at + before.count; other++)
        if (other->candidate->row == runner->candidate->row && other->target == runner->target &&
            !other->candidate->shift == !runner->candidate->shift &&
            target_sees_alike(runner->target, &other->posed.pose, &runner->posed.pose))
            return true;
    return false;
}

/* Whether enough runners before this one have seated its shape well, and unmirrored. */
static bool is_outrun(const Runner *runner, const Runner *first) {
    uint32_t seated = 0;
    for (const Runner *other = first; other < runner; other++)
        seated += other->candidate->row == runner->candidate->row && other->seating.fit >= EXCELLENT &&
                  other->seating.exact >= GOOD && !pose_mirrors(&other->posed.pose);
    return seated >= ENOUGH_SEATINGS;
}

/* Leaves those that took part and came to different poses, best first. */
static Runners run(Runners runners, uint32_t pieces, Heat heat) {
    uint32_t most = heat.runners + (pieces - 1) * heat.runners_a_piece;
    runners.count = runners.count < most ? runners.count : most;
    for (Runner *runner = runners.at; runner < runners.at + runners.count; runner++) {
        if (is_outrun(runner, runners.at)) {
            runner->seating = (Seating){0};
            runner->promise = 0;
            continue;
        }
        heat.icp.free_scale = runner->candidate->shift != 0;
        runner->seating = target_settle(runner->target, &runner->posed, heat.points, heat.icp);
        /* Plain pieces fit many shapes equally well, and then the votes know best. */
        runner->promise = runner->seating.fit * powf(runner->standing, STANDING_POWER) *
                          (1 + EXACT_BONUS * fminf(runner->seating.exact, 1)) *
                          (heat.icp.free_scale ? RESIZED : 1) *
                          (pose_mirrors(&runner->posed.pose) ? MIRRORED : 1);
    }
    rank(runners);
    Runners left = {runners.at, 0};
    for (const Runner *runner = runners.at; runner < runners.at + runners.count; runner++) {
        uint32_t fellows = 0;
        for (uint32_t i = 0; i < left.count; i++)
            fellows += left.at[i].candidate->row == runner->candidate->row;
        if (fellows < heat.most_a_shape && !repeats(runner, left))
            left.at[left.count++] = *runner;
    }
    return left;
}

static Placing placing_of(const Runner *runner) {
    Frame centre = {runner->scaling.centre, pose_identity().linear}, origin = {.axes = centre.axes};
    Pose to_keys = pose_between(&centre, &origin, 1 / runner->scaling.size);
    return (Placing){pose_then(&to_keys, &runner->posed.pose), runner->candidate->shift != 0,
                     runner->seating.fit};
}

/* Most shapes of the query's kind fit it roughly, and fail on their meshes. So past the best few, a shape
 * must fit well, or exactly in part. */
static bool worth_verifying(const Runner *runner, bool among_best) {
    bool resized = runner->candidate->shift != 0;
    return runner->seating.fit >= (among_best ? LEAST_FIT : GOOD) ||
           runner->seating.exact >= (resized ? LEAST_RESIZED_EXACT : LEAST_EXACT);
}

Leads shortlist(Pieces pieces, QueryKeys keys, Candidates candidates, const Bytes *signatures,
                const Lexicon *lexicon, Arena *arena) {
    Runners runners = runners_of(pieces, keys, candidates, signatures, lexicon, arena);
    runners = run(runners, pieces.count, FIRST);
    runners = run(runners, pieces.count, SECOND);

    uint32_t most = LEADS_A_ROUND + pieces.count - 1;
    Leads leads = {NEW(arena, Lead, most), 0};
    for (const Runner *runner = runners.at; runner < runners.at + runners.count; runner++) {
        Lead *lead = leads.at;
        while (lead < leads.at + leads.count && lead->row != runner->candidate->row)
            lead++;
        if (lead == leads.at + most ||
            !worth_verifying(runner, lead < leads.at + leads.count || leads.count < SURE_LEADS))
            continue;
        leads.count += lead == leads.at + leads.count;
        lead->row = runner->candidate->row;
        lead->placings[lead->count++] = placing_of(runner);
    }
    return leads;
}
