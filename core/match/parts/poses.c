#include "core/match/parts/poses.h"

#include <string.h>

/* In radii of the keys. */
static const float LEAST_SPAN = 0.5f, SPAN_SLACK = 0.3f, REACH = 0.3f, SAME_POSE = 0.5f;
static const float SCALE_SLACK = 0.15f; /* of a scale that was voted for */
static const float FARTHEST = 1.3f;     /* of two like vectors, in spacings of the words */
static const float NOISE = 0.1f;        /* about how far sampling alone moves a vector */
static const float SLOPE_SLACK = 0.25f, LEAST_COSINE = 0.95f;

typedef struct {
    Oriented stored, query;
    float radius; /* in the query's units */
    float weight;
} Pair;

/* Heaviest first. */
typedef struct {
    Pair at[MOST_PAIRS];
    uint32_t count, most;
} Pairs;

KeyLadder key_ladder(QueryKeys keys, uint16_t piece, Arena *arena) {
    KeyLadder ladder = {0};
    for (uint32_t first = 0, end = 0; first < keys.count; first = end) {
        const QueryKey *key = &keys.at[first];
        while (end < keys.count && keys.at[end].piece == key->piece && keys.at[end].step == key->step)
            end++;
        if (key->piece != piece)
            continue;
        Matrix vectors = matrix_new(end - first, KEY_DIMENSIONS, arena);
        for (uint32_t k = 0; k < vectors.rows; k++)
            memcpy(matrix_row(vectors, k), key[k].vector, sizeof key->vector);
        *APPEND(arena, ladder.steps, ladder.count) = (KeyStep){key, word_index(vectors, arena)};
    }
    return ladder;
}

static void keep_pair(Pairs *pairs, Pair pair) {
    if (pairs->count == pairs->most && pair.weight <= pairs->at[pairs->count - 1].weight)
        return;
    uint32_t place = pairs->count < pairs->most ? pairs->count++ : pairs->count - 1;
    for (; place > 0 && pairs->at[place - 1].weight < pair.weight; place--)
        pairs->at[place] = pairs->at[place - 1];
    pairs->at[place] = pair;
}

/* Each stored key with the query's most like it, where that is closer than chance would have it. */
static void pair_keys(const KeyLadder *query, const StoredKeys *stored, int shift, Pairs *pairs) {
    for (const KeyStep *step = query->steps; step < query->steps + query->count; step++) {
        int above = step->keys->step + shift - stored->packed->first_step, level = above / STORED_STRIDE;
        if (above < 0 || above % STORED_STRIDE || level >= STORED_STEPS)
            continue;
        uint32_t start = keypoints_start(stored->packed, level), nearest[MOST_KEYPOINTS];
        Matrix vectors = matrix_slice(stored->vectors, start, stored->packed->ends[level] - start);
        SIMD(nearest_words)(&step->vectors, vectors, nearest);
        float radius = step_radius(step->keys->step, (Scaling){.size = 1});
        for (uint32_t k = 0; k < vectors.rows; k++) {
            const QueryKey *key = &step->keys[nearest[k]];
            float square = 0;
            for (int c = 0; c < KEY_DIMENSIONS; c++)
                square += (key->vector[c] - matrix_row(vectors, k)[c]) *
                          (key->vector[c] - matrix_row(vectors, k)[c]);
            float weight = (FARTHEST * key->spacing - sqrtf(square)) / (key->spacing + NOISE);
            if (weight > 0)
                keep_pair(pairs, (Pair){stored->keys[start + k], key->at, radius, weight});
        }
    }
}

static PairBlocks blocks_of_pairs(const Pairs *pairs, Arena *arena) {
    PairBlocks blocks = {0};
    Oriented stored[MOST_PAIRS], query[MOST_PAIRS];
    for (uint32_t i = 0; i < pairs->count; i++) {
        stored[i] = pairs->at[i].stored;
        query[i] = pairs->at[i].query;
        blocks.weights[i] = pairs->at[i].weight;
        blocks.reaches[i] = REACH * pairs->at[i].radius;
    }
    blocks.stored = blocks_of(stored, pairs->count, pairs->count, arena);
    blocks.query = blocks_of(query, pairs->count, pairs->count, arena);
    return blocks;
}

/* Between two keys: along the line that joins them, and about it by their normals. */
static Frame frame_of(Oriented a, Oriented b, Vec3 along, float side) {
    Vec3 across = vec3_unit(vec3_cross(along, vec3_along(a.normal, b.normal, side)));
    return (Frame){vec3_scale(vec3_add(a.place, b.place), 0.5f),
                   {{along, across, vec3_cross(along, across)}}};
}

static bool normals_meet(const Frame *from, const Frame *to, const Pair *pair) {
    return vec3_dot(mat3_apply(&from->axes, pair->stored.normal), mat3_apply(&to->axes, pair->query.normal)) >
           LEAST_COSINE;
}

/* Writes the poses, of either hand, that bring both pairs together, and returns their number. */
static int poses_of(const Pair *a, const Pair *b, float scale, float slack, Pose out[2]) {
    Vec3 from = vec3_sub(a->stored.place, b->stored.place), to = vec3_sub(a->query.place, b->query.place);
    float from_span = vec3_length(from), to_span = vec3_length(to), radius = (a->radius + b->radius) / 2;
    if (to_span < LEAST_SPAN * radius ||
        fabsf(from_span * scale - to_span) > SPAN_SLACK * radius + slack * to_span)
        return 0;
    from = vec3_scale(from, 1 / from_span);
    to = vec3_scale(to, 1 / to_span);
    if (fabsf(vec3_dot(from, a->stored.normal) - vec3_dot(to, a->query.normal)) > SLOPE_SLACK ||
        fabsf(vec3_dot(from, b->stored.normal) - vec3_dot(to, b->query.normal)) > SLOPE_SLACK)
        return 0;

    float side = copysignf(1, vec3_dot(vec3_cross(to, a->query.normal), vec3_cross(to, b->query.normal)));
    Frame source = frame_of(a->stored, b->stored, from, side),
          target = frame_of(a->query, b->query, to, side);
    scale = fminf(fmaxf(to_span / from_span, scale * (1 - slack)), scale * (1 + slack));
    int count = 0;
    for (int hand = 0; hand < 2; hand++) {
        if (vec3_length(source.axes.rows[1]) * vec3_length(target.axes.rows[1]) > 0 &&
            normals_meet(&source, &target, a) && normals_meet(&source, &target, b))
            out[count++] = pose_between(&source, &target, scale);
        source.axes.rows[1] = vec3_scale(source.axes.rows[1], -1);
    }
    return count;
}

/* Whether both carry the surroundings of a stored key to about the same place. */
static bool alike(const Pose *a, const Pose *b, const Pair *at) {
    float gap = 0;
    for (int row = 0; row < 3; row++)
        gap += vec3_distance_squared(a->linear.rows[row], b->linear.rows[row]);
    return sqrtf(gap) < SAME_POSE * pose_scale(a) &&
           vec3_distance_squared(pose_apply(a, at->stored.place), pose_apply(b, at->stored.place)) <
               (SAME_POSE * at->radius) * (SAME_POSE * at->radius);
}

static uint32_t keep_guess(Guess *guesses, uint32_t count, uint32_t most, Guess new, const Pair *at) {
    if (count == most && new.agreement <= guesses[count - 1].agreement)
        return count;
    uint32_t place = 0;
    while (place < count && !alike(&guesses[place].pose, &new.pose, at))
        place++;
    if (place < count && guesses[place].agreement >= new.agreement)
        return count;
    if (place == count)
        place = count < most ? count++ : count - 1;
    for (; place > 0 && guesses[place - 1].agreement < new.agreement; place--)
        guesses[place] = guesses[place - 1];
    guesses[place] = new;
    return count;
}

uint32_t poses_from_keys(const KeyLadder *query, const StoredKeys *stored, int shift, Effort effort,
                         Guess *out, Arena *arena) {
    Pairs pairs = {.most = effort.pairs};
    pair_keys(query, stored, shift, &pairs);
    PairBlocks blocks = blocks_of_pairs(&pairs, arena);
    float scale = 1 / step_radius(shift, stored->packed->scaling);
    uint32_t count = 0;
    for (uint32_t i = 1, tries = 0; i < pairs.count && tries < effort.tries; i++)
        for (uint32_t j = 0; j < i; j++) {
            Pose poses[2];
            for (int p = poses_of(&pairs.at[i], &pairs.at[j], scale, shift ? SCALE_SLACK : 0, poses); p-- > 0;
                 tries++)
                count = keep_guess(out, count, effort.guesses,
                                   (Guess){poses[p], SIMD(pairs_agreeing)(&blocks, &poses[p])}, &pairs.at[j]);
        }
    return count;
}
