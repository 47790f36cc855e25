/* Guesses go through two heats, of which the second costs more and sees fewer. */
#include "core/match/parts/shortlist.h"

#include <stdlib.h>

#include "core/base/share.h"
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

typedef struct {
    Pieces pieces;
    QueryKeys keys;
    Candidates candidates;
    const Bytes *signatures;
    const Lexicon *lexicon;
    Target targets[MOST_PIECES];
    KeyLadder ladders[MOST_PIECES];
    Runners *of_candidate; /* a shape's are all with its first */
} Field;

static void lay_out_piece(void *context, uint32_t index, Arena *arena) {
    Field *field = context;
    uint32_t piece = index / 2;
    if (index % 2 == 0)
        field->targets[piece] = target_of(&field->pieces.at[piece], arena);
    else
        field->ladders[piece] = key_ladder(field->keys, piece, arena);
}

static void enter_shape(void *context, uint32_t first, Arena *arena) {
    const Field *field = context;
    const Candidate *all = field->candidates.at, *end = all + field->candidates.count;
    const Keypoints *keypoints =
        first && all[first - 1].row == all[first].row ? NULL : keypoints_in(field->signatures[first]);
    StoredKeys stored = {0};
    for (const Candidate *each = &all[first]; keypoints && each < end && each->row == all[first].row;
         each++) {
        if (each->piece >= field->pieces.count ||
            (each->piece && !sizes_allow(each, keypoints, field->targets)))
            continue;
        Place place = place_of(each, field->candidates);
        if (place.outvoted)
            continue;
        if (!stored.packed)
            stored = keypoints_unpack(keypoints, field->lexicon, arena);
        Runner runner = {each, &field->targets[each->piece], keypoints->scaling, .standing = place.standing};
        enter(runner, place.favourite, &field->ladders[each->piece], &stored, &field->of_candidate[first],
              arena);
    }
    arena_free(arena, stored.vectors.values);
}

static Runners runners_of(Field *field, Arena *arena) {
    uint32_t count = field->candidates.count;
    field->of_candidate = NEW(arena, Runners, count);
    share_out(2 * field->pieces.count, lay_out_piece, field, arena);
    share_out(count, enter_shape, field, arena);
    Runners runners = {0};
    for (const Runners *some = field->of_candidate; some < field->of_candidate + count; some++)
        for (uint32_t i = 0; i < some->count; i++) {
            some->at[i].serial = runners.count;
            *APPEND(arena, runners.at, runners.count) = some->at[i];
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

static void settle(Runner *runner, Heat heat) {
    heat.icp.free_scale = runner->candidate->shift != 0;
    runner->seating = target_settle(runner->target, &runner->posed, heat.points, heat.icp);
    /* Plain pieces fit many shapes equally well, and then the votes know best. */
    runner->promise = runner->seating.fit * powf(runner->standing, STANDING_POWER) *
                      (1 + EXACT_BONUS * fminf(runner->seating.exact, 1)) *
                      (heat.icp.free_scale ? RESIZED : 1) *
                      (pose_mirrors(&runner->posed.pose) ? MIRRORED : 1);
}

static bool sits_well(const Runner *runner) {
    return runner->seating.fit >= EXCELLENT && runner->seating.exact >= GOOD &&
           !pose_mirrors(&runner->posed.pose);
}

typedef struct {
    Runners runners;
    Heat heat;
} Race;

/* A shape's first runner takes the others along, since they may rest once enough have seated it well. */
static void run_shape(void *context, uint32_t first, __attribute__((unused)) Arena *arena) {
    const Race *race = context;
    Runner *all = race->runners.at;
    for (uint32_t i = 0, seated = 0; i < race->runners.count; i++) {
        if (all[i].candidate->row != all[first].candidate->row)
            continue;
        if (i < first)
            return;
        all[i].seating = (Seating){0};
        all[i].promise = 0;
        if (seated < ENOUGH_SEATINGS)
            settle(&all[i], race->heat);
        seated += sits_well(&all[i]);
    }
}

/* Leaves those that took part and came to different poses, best first. */
static Runners run(Runners runners, uint32_t pieces, Heat heat, Arena *arena) {
    uint32_t most = heat.runners + (pieces - 1) * heat.runners_a_piece;
    runners.count = runners.count < most ? runners.count : most;
    share_out(runners.count, run_shape, &(Race){runners, heat}, arena);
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
    Field field = {pieces, keys, candidates, signatures, .lexicon = lexicon};
    Runners runners = runners_of(&field, arena);
    runners = run(runners, pieces.count, FIRST, arena);
    runners = run(runners, pieces.count, SECOND, arena);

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
