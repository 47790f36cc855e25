#include "core/match/parts/vote.h"

#include <glib.h>

#include "core/base/share.h"
#include "core/base/sort.h"

enum {
    NEIGHBOURS = 16,      /* with different codes: a library's many copies of one model count as one */
    MOST_NEIGHBOURS = 64, /* with those copies */
    FAR = 28,             /* bits; unrelated codes differ in about 32 */
    CANDIDATES = 100,
    COMPONENT_CANDIDATES = 24, /* shared by the components, beyond the fewest */
    FEWEST_A_PIECE = 6,
    KEYS_A_BOX = 32,
};

static const float NEXT_STEP = 0.6f; /* of a vote goes to the scales on either side too */
static const float SAME_SIZE = 1.3f; /* favours the query's own size */

typedef struct {
    int distance;
    uint32_t owner;
    uint64_t code;
    const Segment *segment;
} Neighbour;

/* Nearest first, and equal codes together. */
typedef struct {
    Neighbour at[MOST_NEIGHBOURS + 1];
    uint32_t count, different;
    int bound; /* the distance that a posting must be below to vote, */
    int gate;  /* and to enter: less, where copies have filled the list */
} Nearest;

static void enter(Nearest *nearest, Neighbour new) {
    Neighbour *at = nearest->at;
    uint32_t place = nearest->count++;
    for (; place > 0 && (at[place - 1].distance > new.distance ||
                         (at[place - 1].distance == new.distance &&at[place - 1].code > new.code));
         place--)
        at[place] = at[place - 1];
    at[place] = new;
    nearest->different += place == 0 || at[place - 1].code != new.code;

    while (nearest->different > NEIGHBOURS || nearest->count > MOST_NEIGHBOURS) {
        nearest->count--;
        nearest->different -= at[nearest->count].code != at[nearest->count - 1].code;
    }
    if (nearest->different == NEIGHBOURS)
        nearest->bound = at[nearest->count - 1].distance;
    nearest->gate = nearest->count == MOST_NEIGHBOURS
                        ? MIN(at[MOST_NEIGHBOURS - 1].distance + 1, nearest->bound)
                        : nearest->bound;
}

/* In batches, so that the owners of a batch are fetched from memory all at once. */
static void scan(const Segment *segment, uint16_t word, uint64_t code, Nearest *nearest) {
    for (uint32_t from = segment->starts[word], end = segment->starts[word + 1]; from < end;) {
        NearCodes near;
        from = SIMD(find_near_codes)(segment->codes, from, end, code, nearest->gate, &near);
        for (uint32_t i = 0; i < near.count; i++)
            __builtin_prefetch(&segment->owners[near.places[i]]);
        for (uint32_t i = 0; i < near.count; i++) {
            uint32_t posting = near.places[i], owner = segment->owners[posting];
            if (near.distances[i] < nearest->gate && owner / STORED_STEPS < segment->shape_count &&
                segment->wanted[owner / STORED_STEPS])
                enter(nearest, (Neighbour){near.distances[i], owner, segment->codes[posting], segment});
        }
    }
}

static void cast(const QueryKey *key, Segments segments, Candidates *ballots, Arena *arena) {
    Nearest nearest;
    nearest.count = nearest.different = 0;
    nearest.bound = nearest.gate = FAR;
    for (int p = 0; p < PROBED_WORDS; p++)
        for (uint32_t s = 0; s < segments.count; s++)
            scan(&segments.at[s], key->words[p], key->codes[p], &nearest);
    for (const Neighbour *near = nearest.at;
         near < nearest.at + nearest.count && near->distance < nearest.bound; near++) {
        const SegmentShape *shape = &near->segment->shapes[near->owner / STORED_STEPS];
        int64_t step = (int64_t)shape->first_step + near->owner % STORED_STEPS * STORED_STRIDE;
        *APPEND(arena, ballots->at, ballots->count) =
            (Candidate){shape->row, step - key->step, key->piece, nearest.bound - near->distance};
    }
}

typedef struct {
    QueryKeys keys;
    Segments segments;
    Candidates *boxes;
} Poll;

static void fill_box(void *context, uint32_t box, Arena *arena) {
    const Poll *poll = context;
    for (uint32_t k = box * KEYS_A_BOX; k < (box + 1) * KEYS_A_BOX && k < poll->keys.count; k++)
        cast(&poll->keys.at[k], poll->segments, &poll->boxes[box], arena);
}

static Candidates ballots_of(QueryKeys keys, Segments segments, Arena *arena) {
    uint32_t box_count = keys.count / KEYS_A_BOX + 1;
    Poll poll = {keys, segments, NEW(arena, Candidates, box_count)};
    share_out(box_count, fill_box, &poll, arena);
    Candidates ballots = {0};
    for (const Candidates *box = poll.boxes; box < poll.boxes + box_count; box++)
        for (uint32_t i = 0; i < box->count; i++)
            *APPEND(arena, ballots.at, ballots.count) = box->at[i];
    return ballots;
}

typedef uint32_t SortKey(const Candidate *candidate);

/* Equals keep their order. */
static void sort(Candidates candidates, SortKey *key_of, Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    const Candidate *before = NEW_COPY(arena, Candidate, candidates.count, candidates.at);
    uint32_t *keys = NEW_UNSET(arena, uint32_t, candidates.count);
    for (uint32_t i = 0; i < candidates.count; i++)
        keys[i] = key_of(&before[i]);
    const uint32_t *order = order_by_keys(keys, candidates.count, arena);
    for (uint32_t i = 0; i < candidates.count; i++)
        candidates.at[i] = before[order[i]];
    arena_release(arena, scratch);
}

static uint32_t by_piece_and_shift(const Candidate *candidate) {
    return (uint32_t)candidate->piece << 16 | (candidate->shift - INT16_MIN);
}

/* Its lower half is enough to bring a shape's candidates together. */
static uint32_t by_row(const Candidate *candidate) {
    return (uint32_t)candidate->row;
}

static uint32_t by_falling_votes(const Candidate *candidate) {
    return ~key_of_float(candidate->votes);
}

static void sort_by_shape(Candidates candidates, Arena *arena) {
    sort(candidates, by_piece_and_shift, arena);
    sort(candidates, by_row, arena);
}

/* Of the ballots for one shape and piece, by shift: the count at the query's size, and the best other. */
static void tally(const Candidate *first, const Candidate *end, Candidates *out, Arena *arena) {
    Candidate same = {first->row, 0, first->piece, 0}, other = same;
    for (int shift = first->shift - 1; first < end; shift++) {
        shift = shift < first->shift - 1 ? first->shift - 1 : shift;
        float votes = 0;
        for (const Candidate *ballot = first; ballot < end && ballot->shift <= shift + 1; ballot++)
            votes += ballot->shift == shift ? ballot->votes : NEXT_STEP * ballot->votes;
        if (shift == 0)
            same.votes = SAME_SIZE * votes;
        else if (votes > other.votes)
            other = (Candidate){same.row, shift, same.piece, votes};
        while (first < end && first->shift < shift)
            first++;
    }
    if (same.votes > 0)
        *APPEND(arena, out->at, out->count) = same;
    *APPEND(arena, out->at, out->count) = other;
}

Candidates vote(QueryKeys keys, Segments segments, Arena *arena) {
    Candidates ballots = ballots_of(keys, segments, arena), all = {0};
    sort_by_shape(ballots, arena);
    for (uint32_t first = 0, end = 0; first < ballots.count; first = end) {
        while (end < ballots.count && ballots.at[end].row == ballots.at[first].row &&
               ballots.at[end].piece == ballots.at[first].piece)
            end++;
        tally(&ballots.at[first], &ballots.at[end], &all, arena);
    }
    arena_free(arena, ballots.at);
    sort(all, by_falling_votes, arena);

    uint32_t taken[MOST_PIECES] = {0}, kept = 0, pieces = keys.count ? keys.at[keys.count - 1].piece + 1 : 1;
    for (uint32_t i = 0; i < all.count; i++)
        if (taken[all.at[i].piece]++ <
            (all.at[i].piece ? FEWEST_A_PIECE + COMPONENT_CANDIDATES / pieces : CANDIDATES))
            all.at[kept++] = all.at[i];
    all.count = kept;
    sort_by_shape(all, arena);
    return all;
}
