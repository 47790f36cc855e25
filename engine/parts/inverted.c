#include "engine/parts/inverted.h"

#include "engine/parts/chains.h"
#include "engine/threads.h"
#include "storage/collections.h"
#include "storage/signatures.h"

/* In shapes. */
enum {
    SMALLEST_SEGMENT = 64,
    LONGEST_TAIL = 1024, /* that a search reads from the database; past it, the search writes segments */
    LARGEST_SEGMENT = 1 << 18, /* 2.4 GB: it bounds the time and the disk that one merge takes */
};
enum { MERGED_AT_ONCE = 4 }; /* segments of one size */

struct Inverted {
    Store *store;
    Indexes *indexes;
    Chains *chains;
    const atomic_bool *interrupted;
    int64_t followed; /* the latest change that `inverted_follow` has seen */

    pthread_mutex_t lengths; /* held while a chain grows or goes; merging needs none */
};

/* The shapes past a chain. */
typedef struct {
    SegmentName name;
    RowKeypoints *shapes;
    uint32_t count, read;
    Arena *arena;
} Tail;

static void add_to_tail(void *context, int64_t row, Bytes signature) {
    Tail *tail = context;
    tail->name.last = row;
    tail->read++;
    if (keypoints_in(signature))
        *APPEND(tail->arena, tail->shapes, tail->count) =
            (RowKeypoints){row, arena_copy(tail->arena, signature.data, signature.size, 1)};
}

static bool read_tail(Store *store, int64_t codebook, int64_t after, Arena *arena, Tail *out, Error *error) {
    Db *db = store_read(store);
    *out = (Tail){{codebook, after, after, changes_latest(db)}, .arena = arena};
    signatures_each(db, codebook, after, LONGEST_TAIL, add_to_tail, out);
    return store_done(db, error);
}

typedef struct {
    Inverted *inverted;
    Spool *spool;
    Error *error;
} Writing;

static bool write_some(void *context, Bytes bytes) {
    const Writing *writing = context;
    if (*writing->inverted->interrupted)
        return FAIL(writing->error, ERROR_SHUTTING_DOWN, "the server is shutting down");
    return spool_write(writing->spool, bytes, writing->error);
}

static bool publish(const Writing *writing, SegmentName name) {
    spool_end(writing->spool);
    return chains_put(writing->inverted->chains, writing->spool, name, writing->error);
}

/* Writes segments until fewer than `least` shapes are past the chain. */
static bool extend(Inverted *inverted, int64_t codebook, uint32_t least, Error *error) {
    for (;;) {
        LOCKED(&inverted->lengths);
        SCOPED_ARENA(arena);
        Tail tail;
        if (!read_tail(inverted->store, codebook, chains_get(inverted->chains, codebook, &arena).last, &arena,
                       &tail, error))
            return false;
        if (tail.read < least)
            return true;
        Writing writing = {inverted, spool_new(inverted->store, SPOOL_UPLOAD, &arena, error), error};
        if (!writing.spool || !write_some(&writing, segment_build(tail.shapes, tail.count, &arena)) ||
            !publish(&writing, tail.name))
            return false;
    }
}

bool inverted_segments(Inverted *inverted, int64_t codebook, Arena *arena, Segments *out, Error *error) {
    for (;;) {
        SCOPED_ARENA(scratch);
        ArenaMark before = arena_mark(arena);
        Chain chain = chains_get(inverted->chains, codebook, arena);
        Tail tail;
        if (!read_tail(inverted->store, codebook, chain.last, &scratch, &tail, error))
            return false;
        if (tail.read < LONGEST_TAIL) {
            *out = chain.segments;
            return segment_in(segment_build(tail.shapes, tail.count, arena),
                              APPEND(arena, out->at, out->count));
        }
        arena_release(arena, before);
        if (!extend(inverted, codebook, LONGEST_TAIL, error))
            return false;
    }
}

void segments_want(Segments segments, const Selection *selection, Arena *arena) {
    RowList rows = selection_rows(selection, 0, UINT32_MAX, arena);
    uint32_t next = 0;
    for (Segment *segment = segments.at; segment < segments.at + segments.count; segment++) {
        bool *wanted = NEW_UNSET(arena, bool, segment->shape_count);
        for (uint32_t s = 0; s < segment->shape_count; s++) {
            while (next < rows.count && rows.at[next] < segment->shapes[s].row)
                next++;
            wanted[s] = next < rows.count && rows.at[next] == segment->shapes[s].row;
        }
        segment->wanted = wanted;
    }
    arena_free(arena, rows.at);
}

static uint32_t live_in(const Segment *segment) {
    uint32_t live = 0;
    for (uint32_t s = 0; s < segment->shape_count; s++)
        live += segment->wanted[s];
    return live;
}

/* A run of segments that is due: one that is mostly deleted, or one that those after it have outgrown. So a
 * chain has logarithmically many, and a posting is written as often. */
static Segments due_for_merging(Segments all) {
    for (uint32_t first = 0; first < all.count; first++) {
        uint32_t own = live_in(&all.at[first]), total = own, end = first + 1;
        for (; end < all.count && total + all.at[end].shape_count <= LARGEST_SEGMENT; end++)
            total += live_in(&all.at[end]);
        if (end > first + 1 && total >= MERGED_AT_ONCE * own)
            return (Segments){&all.at[first], end - first};
        if (2 * own < all.at[first].shape_count)
            return (Segments){&all.at[first], 1};
    }
    return (Segments){0};
}

static bool follow_one(Inverted *inverted, int64_t collection, int64_t codebook, Error *error) {
    for (;;) {
        SCOPED_ARENA(arena);
        Chain chain = chains_get(inverted->chains, codebook, &arena);
        Selection live; /* made after the chain, so that it knows all the chain's shapes */
        if (!selection_new(inverted->indexes, collection, &arena, &live, error))
            return false;
        segments_want(chain.segments, &live, &arena);
        Segments run = due_for_merging(chain.segments);
        if (!run.count)
            return selection_rows(&live, chain.last, SMALLEST_SEGMENT, &arena).count < SMALLEST_SEGMENT ||
                   extend(inverted, codebook, SMALLEST_SEGMENT, error);

        const SegmentName *old = &chain.names[run.at - chain.segments.at];
        Db *db = store_read(inverted->store);
        SegmentName name = {codebook, old[0].after, old[run.count - 1].last, changes_latest(db)};
        if (!store_done(db, error))
            return false;
        Writing writing = {inverted, spool_new(inverted->store, SPOOL_UPLOAD, &arena, error), error};
        if (!writing.spool || !segment_merge(run, write_some, &writing, &arena) || !publish(&writing, name))
            return false;
    }
}

/* The keypoint codebooks that searches use, each with its collection. */
typedef struct {
    struct Use {
        int64_t collection, codebook;
    } * at;
    uint32_t count;
} Uses;

static Uses uses_in(Db *db, Arena *arena) {
    Uses uses = {0};
    uint32_t collection_count, count;
    const CollectionRecord *collections = collections_list(db, arena, &collection_count);
    for (uint32_t c = 0; c < collection_count; c++) {
        const CodebookRecord *codebooks = codebooks_list(db, collections[c].id, arena, &count);
        for (const CodebookRecord *each = codebooks; each < codebooks + count; each++)
            if (!each->next && g_str_equal(each->method, KEYPOINTS_METHOD.name) &&
                each->version == KEYPOINTS_METHOD.version)
                *APPEND(arena, uses.at, uses.count) = (struct Use){collections[c].id, each->id};
    }
    return uses;
}

/* Lists the uses, where there is a reason to look at them, and removes the chains that have none. */
static bool review(Inverted *inverted, bool thorough, Arena *arena, Uses *uses, Error *error) {
    LOCKED(&inverted->lengths);
    Db *db = store_read(inverted->store);
    int64_t latest = changes_latest(db);
    bool due = thorough || latest != inverted->followed;
    *uses = due ? uses_in(db, arena) : (Uses){0};
    if (!store_done(db, error))
        return false;
    inverted->followed = latest;
    g_autoptr(GHashTable) used = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t i = 0; i < uses->count; i++)
        g_hash_table_add(used, &uses->at[i].codebook);
    if (due)
        chains_keep_only(inverted->chains, used);
    return true;
}

bool inverted_follow(Inverted *inverted, bool thorough, Error *error) {
    SCOPED_ARENA(arena);
    Uses uses;
    bool fine = review(inverted, thorough, &arena, &uses, error);
    for (uint32_t i = 0; i < uses.count && !*inverted->interrupted; i++)
        fine = follow_one(inverted, uses.at[i].collection, uses.at[i].codebook, error) && fine;
    return fine || *inverted->interrupted;
}

Inverted *inverted_open(Store *store, Indexes *indexes, const atomic_bool *interrupted, Error *error) {
    Chains *chains = chains_open(store, error);
    if (!chains)
        return NULL;
    Inverted *inverted = g_new(Inverted, 1);
    *inverted = (Inverted){store, indexes, chains, interrupted, .lengths = PTHREAD_MUTEX_INITIALIZER};
    return inverted;
}

void inverted_close(Inverted *inverted) {
    chains_close(inverted->chains);
    g_free(inverted);
}
