#include "engine/parts/chains.h"

#include "engine/threads.h"
#include "storage/signatures.h"

typedef struct {
    SegmentName name;
    Segment segment;
    _Atomic uint32_t users;
    Arena arena;
} Link;

struct Chains {
    Store *store;
    pthread_mutex_t lock;
    GPtrArray *links; /* those of one codebook are in the order of their rows */
};

static void link_release(void *resource) {
    Link *link = resource;
    if (--link->users)
        return;
    arena_clear(&link->arena);
    g_free(link);
}

/* NULL where the file is not a segment. */
static Link *link_open(const Store *store, SegmentName name) {
    Link *link = g_new(Link, 1);
    *link = (Link){.name = name, .users = 1};
    if (segment_in(segments_map(store, name, &link->arena), &link->segment))
        return link;
    link_release(link);
    return NULL;
}

/* A database from a backup has not seen the change that the segment has; another one has other shapes. */
static bool fits_database(Db *db, const Link *link) {
    if (link->name.serial > changes_latest(db))
        return false;
    SCOPED_ARENA(arena);
    for (uint32_t s = 0; s < link->segment.shape_count; s++) {
        SegmentShape shape = link->segment.shapes[s];
        const Keypoints *keypoints = keypoints_in(signatures_get(db, link->name.codebook, shape.row, &arena));
        if (keypoints)
            return keypoints->first_step == shape.first_step && keypoints_count(keypoints) == shape.key_count;
    }
    return link->segment.shape_count == 0;
}

Chains *chains_open(Store *store, Error *error) {
    SCOPED_ARENA(arena);
    SegmentName *names, reached = {0};
    uint32_t count;
    if (!segments_list(store, &arena, &names, &count, error))
        return NULL;
    Chains *chains = g_new(Chains, 1);
    *chains = (Chains){store, PTHREAD_MUTEX_INITIALIZER, g_ptr_array_new_with_free_func(link_release)};
    Db *db = store_read(store);
    for (uint32_t i = 0; i < count; i++) {
        /* A crash in a merge leaves the old segments beside the new one, which is met first. */
        bool continues = names[i].after == (names[i].codebook == reached.codebook ? reached.last : 0);
        Link *link = continues ? link_open(store, names[i]) : NULL;
        if (link && fits_database(db, link)) {
            g_ptr_array_add(chains->links, link);
            reached = names[i];
            continue;
        }
        segments_remove(store, names[i]);
        if (link)
            link_release(link);
    }
    if (store_done(db, error))
        return chains;
    chains_close(chains);
    return NULL;
}

void chains_close(Chains *chains) {
    g_ptr_array_unref(chains->links);
    g_free(chains);
}

Chain chains_get(Chains *chains, int64_t codebook, Arena *arena) {
    LOCKED(&chains->lock);
    Chain chain = {0};
    for (uint32_t i = 0, count = 0; i < chains->links->len; i++) {
        Link *link = chains->links->pdata[i];
        if (link->name.codebook != codebook)
            continue;
        link->users++;
        arena_defer(arena, link_release, link);
        *APPEND(arena, chain.names, count) = link->name;
        *APPEND(arena, chain.segments.at, chain.segments.count) = link->segment;
        chain.last = link->name.last;
    }
    return chain;
}

/* The caller holds the lock. */
static void remove_link(Chains *chains, uint32_t index) {
    const Link *link = chains->links->pdata[index];
    segments_remove(chains->store, link->name);
    g_ptr_array_remove_index(chains->links, index);
}

bool chains_put(Chains *chains, Spool *spool, SegmentName name, Error *error) {
    if (!segments_keep(spool, name, error))
        return false;
    Link *new = link_open(chains->store, name);
    if (!new) {
        segments_remove(chains->store, name);
        return FAIL(error, ERROR_STORAGE,
                    "the index of parts is damaged: stop the server and remove the folder postings, which it "
                    "rebuilds");
    }
    LOCKED(&chains->lock);
    int place = -1;
    for (uint32_t i = chains->links->len; i-- > 0;) {
        const Link *old = chains->links->pdata[i];
        if (old->name.codebook == name.codebook && old->name.after >= name.after &&
            old->name.last <= name.last) {
            remove_link(chains, i);
            place = (int)i;
        }
    }
    g_ptr_array_insert(chains->links, place, new);
    return true;
}

void chains_keep_only(Chains *chains, GHashTable *codebooks) {
    LOCKED(&chains->lock);
    for (uint32_t i = chains->links->len; i-- > 0;) {
        const Link *link = chains->links->pdata[i];
        if (!g_hash_table_contains(codebooks, &link->name.codebook))
            remove_link(chains, i);
    }
}
