#include "core/rank/auto.h"

#include "core/methods/intrinsic/intrinsic.h"
#include "core/methods/views/views.h"
#include "core/rank/code_kernel.h"
#include "core/rank/diffusion.h"
#include "core/words/cosines.h"
#include "core/words/scramble.h"

_Static_assert(VIEWS_AXES + INTRINSIC_AXES == CODE_VALUES, "a code is the two directions");

enum { MOST_NODES = 256 };

static const float INTRINSIC_WEIGHT = 0.08f; /* against 1 for `views` */
static const float GAUSSIAN_STEP = 0.335f;   /* the best for 16 even levels of a unit normal (Max 1960) */
static const float NEAR_COPY = 0.7f;         /* the similarity from which two shapes share a node */
static const float NEIGHBOURS_SHARE = 0.8f;  /* of a score; the rest is the similarity */

static const ViewsSignature *views_of(const Signatures *signatures) {
    Bytes bytes = signatures->of[METHOD_VIEWS];
    return bytes.size == sizeof(ViewsSignature) ? (const ViewsSignature *)bytes.data : NULL;
}

static const IntrinsicSignature *intrinsic_of(const Signatures *signatures) {
    Bytes bytes = signatures->of[METHOD_INTRINSIC];
    return bytes.size == sizeof(IntrinsicSignature) ? (const IntrinsicSignature *)bytes.data : NULL;
}

static void copy_direction(const int8_t *direction, uint32_t count, float weight, float *values) {
    for (uint32_t i = 0; i < count; i++)
        values[i] = direction[i];
    vector_set_length(values, count, sqrtf(weight));
}

static unsigned nibble_of(float steps) {
    return fminf(fmaxf(steps + 8, 0), 15);
}

Code code_of(const Signatures *signatures) {
    float values[CODE_VALUES] = {0}, spare[CODE_VALUES];
    if (views_of(signatures))
        copy_direction(views_of(signatures)->direction, VIEWS_AXES, 1, values);
    if (intrinsic_of(signatures))
        copy_direction(intrinsic_of(signatures)->direction, INTRINSIC_AXES, INTRINSIC_WEIGHT,
                       values + VIEWS_AXES);
    scramble(values, spare, CODE_VALUES);
    vector_set_length(values, CODE_VALUES, sqrtf(CODE_VALUES) / GAUSSIAN_STEP);

    Code code;
    for (int i = 0; i < CODE_BYTES; i++)
        code.bytes[i] = nibble_of(values[i]) | nibble_of(values[CODE_BYTES + i]) << 4;
    return code;
}

/* `intrinsic` can only close a share of the gap that `views` leaves. So a shape that lacks it, or whose copy
 * has come apart at its seams, is not held back. */
float auto_similarity(const Signatures *a, const Signatures *b) {
    float bent =
        intrinsic_of(a) && intrinsic_of(b) ? fmaxf(intrinsic_cosine(intrinsic_of(a), intrinsic_of(b)), 0) : 0;
    if (!views_of(a) || !views_of(b))
        return bent;
    float seen = views_similarity(views_of(a), views_of(b));
    return seen + (1 - seen) * INTRINSIC_WEIGHT * bent;
}

/* The graph's nodes. Near copies share one, or many of them would be each other's only neighbours. */
typedef struct {
    const Signatures *shapes[MOST_NODES];
    uint32_t count;
    Matrix similarities; /* the lower triangle */
} Nodes;

typedef struct {
    uint32_t node;
    float share; /* of the node's kinship */
} Seat;

/* The node of a near copy, or a new one; where there is no more room, a share of the most similar. */
static Seat seat_for(Nodes *nodes, const Signatures *shape) {
    float *row = matrix_row(nodes->similarities, nodes->count);
    uint32_t nearest = 0;
    for (uint32_t n = 0; n < nodes->count; n++) {
        row[n] = auto_similarity(shape, nodes->shapes[n]);
        if (row[n] >= NEAR_COPY)
            return (Seat){n, 1};
        nearest = row[n] > row[nearest] ? n : nearest;
    }
    if (nodes->count == MOST_NODES)
        return (Seat){nearest, row[nearest]};
    nodes->shapes[nodes->count] = shape;
    return (Seat){nodes->count++, 1};
}

void auto_rerank(const Signatures *query, const Signatures *candidates, uint32_t count, float *scores,
                 Arena *arena) {
    ArenaMark scratch = arena_mark(arena);
    Nodes nodes = {{query}, 1, matrix_new(MOST_NODES + 1, MOST_NODES, arena)};
    Seat *seats = NEW_UNSET(arena, Seat, count);
    for (uint32_t c = 0; c < count; c++)
        seats[c] = seat_for(&nodes, &candidates[c]);

    float *kinship = diffusion_kinship(matrix_slice(nodes.similarities, 0, nodes.count), arena);
    for (uint32_t c = 0; c < count; c++)
        scores[c] = NEIGHBOURS_SHARE * seats[c].share * kinship[seats[c].node] +
                    (1 - NEIGHBOURS_SHARE) * auto_similarity(query, &candidates[c]);
    arena_release(arena, scratch);
}
