/* The task that groups duplicates.
 *
 * Shapes of the same content need no verdict. Each of the others in turn leads a group, and gathers the
 * copies among the shapes of its size that have no group yet. So a shape costs about one verdict, however
 * many copies it has. Nothing joins through a chain: see `admit`. */
#include <glib.h>
#include <stdlib.h>

#include "engine/copies/duplicates.h"
#include "engine/copies/relatives.h"
#include "engine/queue.h"
#include "engine/search/search.h"
#include "engine/threads.h"

enum { FIRST_ROUND = 4, LARGEST_ROUND = 128, MOST_ANCHORS = 12, MOST_RELATED = 10, READ_AT_ONCE = 1000 };
static const double ROUNDED_AREA = 1e-4,
                    SAME_AREA = 0.03;      /* of the same triangles, and of the same surface */
static const float GATHERING_SHARE = 0.6f; /* of the progress */

typedef struct Entry {
    int64_t row;
    double log_area, extent[3];
    struct Entry *next;    /* in its group */
    struct Entry *content; /* the first of its content; the rest is set in that one alone */
    struct Entry *leader;  /* NULL until it has a group, if only of itself */
    Match *match;          /* from the leader; NULL in the leader */
    struct Entry *first;   /* in a leader: its members, by rising row */
    Relatives relatives;   /* likewise */
} Entry;

typedef struct {
    Run *run;
    Collection collection;
    Selection all, contents;
    Entry *entries; /* by rising row */
    uint32_t count;
    Entry **queue; /* what the steps of a stage work through */
    uint32_t queued;
    uint32_t *starts; /* of each step's share of the queue */
    atomic_uint done;
} Grouping;

static int by_row(const void *row, const void *entry) {
    int64_t a = *(const int64_t *)row, b = ((const Entry *)entry)->row;
    return (a > b) - (a < b);
}

static Entry *entry_at(const Grouping *grouping, int64_t row) {
    return bsearch(&row, grouping->entries, grouping->count, sizeof(Entry), by_row);
}

/* The parts of a file are no files, and cannot be deleted to save room. */
static bool list_entries(Grouping *grouping) {
    const Call *call = &grouping->run->call;
    SCOPED_ARENA(names);
    g_autoptr(GHashTable) by_content = g_hash_table_new(g_str_hash, g_str_equal);
    RowList rows = selection_rows(&grouping->all, 0, UINT32_MAX, &names);
    grouping->entries = NEW(call->arena, Entry, rows.count);
    grouping->contents = selection_copy(&grouping->all, call->arena);
    for (uint32_t first = 0; first < rows.count; first += READ_AT_ONCE) {
        SCOPED_ARENA(arena);
        Db *db = store_read(call->engine->store);
        for (uint32_t i = first; i < MIN(first + READ_AT_ONCE, rows.count); i++) {
            Shape shape;
            Entry *entry = &grouping->entries[grouping->count];
            if (shapes_at(db, rows.at[i], &arena, &shape) && !shape.parent) {
                const char *content = content_of(&shape, &names);
                if (!g_hash_table_contains(by_content, content))
                    g_hash_table_insert(by_content, (char *)content, entry);
                *entry = (Entry){shape.row, log(shape.measures.area),
                                 .content = g_hash_table_lookup(by_content, content)};
                memcpy(entry->extent, shape.measures.extent, sizeof entry->extent);
                grouping->count++;
            }
            if (entry->content != entry)
                selection_drop(&grouping->contents, rows.at[i]);
        }
        if (!store_done(db, call->error))
            return false;
    }
    return true;
}

/* An entry, ready to have others judged against it. */
typedef struct {
    Shape shape;
    Subject subject;
    Signatures signatures;
} Opened;

/* Fails with ERROR_NO_FILE where the shape has gone. */
static bool open_entry(const Grouping *grouping, const Call *call, int64_t row, Opened *out) {
    Db *db = store_read(call->engine->store);
    if (!shapes_at(db, row, call->arena, &out->shape))
        store_refuse(db, ERROR_NO_FILE, "the shape has gone");
    out->signatures = signatures_load(db, grouping->collection.current, CODE_METHODS, row, call->arena);
    return store_done(db, call->error) && subject_load(call, &out->shape, &out->subject);
}

/* One shape's trouble does not end the task: it only goes without a group. */
static bool is_forgiven(const Error *error) {
    return error->code == ERROR_NO_FILE || is_fault_of_file(error);
}

/* A group that is being gathered. */
typedef struct {
    const Grouping *grouping;
    const Call *call;
    Arena *lasting;
    Entry *leader;
    Opened anchors[1 + MOST_ANCHORS]; /* the leader, and the members that coincide with no earlier one */
    uint32_t anchor_count;
} Gathering;

/* Takes a copy of the leader as a member, if it is a copy of every other member too. Those that coincide with
 * an anchor need no test of their own, so there is one for each different tessellation. */
static bool admit(Gathering *gathering, const Judged *judged, bool *admitted) {
    bool covered = judged->verdict.coincide;
    for (uint32_t i = 1; !covered && i < gathering->anchor_count; i++) {
        const Judged *again = judge_rows(gathering->call, &gathering->anchors[i].subject,
                                         (RowList){&(int64_t){judged->row}, 1}, SEEK_COPIES);
        if (!again || !match_keeps_form(&again->verdict.match))
            return again;
        covered = again->verdict.coincide;
    }
    if (!covered && gathering->anchor_count == COUNT_OF(gathering->anchors))
        return true;
    if (!covered && !open_entry(gathering->grouping, gathering->call, judged->row,
                                &gathering->anchors[gathering->anchor_count++]))
        return false;
    Entry *entry = entry_at(gathering->grouping, judged->row);
    entry->leader = gathering->leader;
    entry->match = NEW_COPY(gathering->lasting, Match, 1, &judged->verdict.match);
    *admitted = true;
    return true;
}

/* Verifies the candidates, nearest first, for as long as that brings members or their mirror images. */
static bool gather_from(Gathering *gathering, Selection *candidates) {
    const Call *call = gathering->call;
    if (selection_count(candidates) == 0)
        return true;
    if (gathering->anchor_count == 0 && !open_entry(gathering->grouping, call, gathering->leader->row,
                                                    &gathering->anchors[gathering->anchor_count++]))
        return false;
    Code code = code_of(&gathering->anchors->signatures);
    bool fruitful = true;
    for (uint32_t size = FIRST_ROUND; fruitful; size = MIN(2 * size, LARGEST_ROUND)) {
        RowList rows = selection_nearest(candidates, &code, size, call->arena).rows;
        const Judged *judged = judge_rows(call, &gathering->anchors->subject, rows, SEEK_COPIES);
        if (!judged)
            return false;
        fruitful = false;
        for (const Judged *each = judged; each < judged + rows.count; each++) {
            selection_drop(candidates, each->row);
            fruitful |= each->verdict.coincide;
            if (match_keeps_form(&each->verdict.match) && !admit(gathering, each, &fruitful))
                return false;
        }
    }
    return true;
}

/* Shapes of the very same area go first: among many revisions, the codes cannot tell which is the copy. */
static bool gather(const Grouping *grouping, Entry *leader, Arena *lasting, Error *error) {
    SCOPED_ARENA(arena);
    Call call = call_apart(&grouping->run->call, &arena, error);
    leader->leader = leader;
    Selection near = selection_copy(&grouping->contents, &arena);
    selection_size_within(&near, leader->extent, SAME_EXTENT);
    Selection equal = selection_copy(&near, &arena);
    RowList rows = selection_rows(&near, 0, UINT32_MAX, &arena);
    for (uint32_t i = 0; i < rows.count; i++) {
        const Entry *entry = entry_at(grouping, rows.at[i]);
        double difference = fabs(entry->log_area - leader->log_area);
        bool open = difference < SAME_AREA && !entry->leader;
        if (!open || difference >= ROUNDED_AREA)
            selection_drop(&equal, entry->row);
        if (!open || difference < ROUNDED_AREA)
            selection_drop(&near, entry->row);
    }
    Gathering gathering = {grouping, &call, lasting, leader, .anchor_count = 0};
    return (gather_from(&gathering, &equal) && gather_from(&gathering, &near)) || is_forgiven(error);
}

/* A leader touches only its own band of areas and the two beside it, so bands that are three apart are
 * gathered side by side without a lock. */
enum { BANDS_APART = 3 };

static int64_t band_of(const Entry *entry) {
    return floor(entry->log_area / SAME_AREA);
}

static int64_t turn_of(const Entry *entry) {
    return (band_of(entry) % BANDS_APART + BANDS_APART) % BANDS_APART;
}

static int by_band(const void *first, const void *second) {
    const Entry *a = *(Entry *const *)first, *b = *(Entry *const *)second;
    return band_of(a) != band_of(b) ? (band_of(a) > band_of(b) ? 1 : -1) : (a > b) - (a < b);
}

static bool goes_on(const Grouping *grouping, Error *error) {
    return !*grouping->run->call.ticket.cancel || FAIL(error, ERROR_CANCELED, "the task was canceled");
}

static bool gather_band(void *context, uint32_t index, Arena *arena, Error *error) {
    Grouping *grouping = context;
    for (uint32_t i = grouping->starts[index]; i < grouping->starts[index + 1]; i++) {
        Entry *entry = grouping->queue[i];
        if (!goes_on(grouping, error) || (!entry->leader && !gather(grouping, entry, arena, error)))
            return false;
        grouping->run->progress = GATHERING_SHARE * ++grouping->done / grouping->count;
    }
    return true;
}

static bool run_steps(Grouping *grouping, uint32_t count, Step *step) {
    const Call *call = &grouping->run->call;
    return parallel_each(count, pool_options(call->ticket.pool)->workers, step, grouping, call->arena,
                         call->error);
}

static bool gather_all(Grouping *grouping) {
    for (int turn = 0; turn < BANDS_APART; turn++) {
        grouping->queued = 0;
        for (Entry *entry = grouping->entries; entry < grouping->entries + grouping->count; entry++)
            if (entry->content == entry && turn_of(entry) == turn)
                grouping->queue[grouping->queued++] = entry;
        qsort(grouping->queue, grouping->queued, sizeof(Entry *), by_band);
        uint32_t bands = 0;
        for (uint32_t i = 0; i < grouping->queued; i++)
            if (i == 0 || band_of(grouping->queue[i]) != band_of(grouping->queue[i - 1]))
                grouping->starts[bands++] = i;
        grouping->starts[bands] = grouping->queued;
        if (!run_steps(grouping, bands, gather_band))
            return false;
    }
    return true;
}

static bool relate(void *context, uint32_t index, Arena *lasting, Error *error) {
    Grouping *grouping = context;
    Entry *leader = grouping->queue[index];
    SCOPED_ARENA(arena);
    Call call = call_apart(&grouping->run->call, &arena, error);
    Selection others = selection_copy(&grouping->all, &arena);
    for (const Entry *member = leader->first; member; member = member->next)
        selection_drop(&others, member->row);
    Opened opened;
    RelativesQuery query = {&grouping->collection, &opened.subject, &opened.signatures, MOST_RELATED, true};
    Relatives found;
    if (!goes_on(grouping, error) || !open_entry(grouping, &call, leader->row, &opened) ||
        !relatives_find(&call, &query, &others, &found))
        return is_forgiven(error);
    for (uint32_t i = 0; i < MIN(found.count, MOST_RELATED); i++)
        *APPEND(lasting, leader->relatives.at, leader->relatives.count) = found.at[i];
    grouping->run->progress = GATHERING_SHARE + (1 - GATHERING_SHARE) * ++grouping->done / grouping->queued;
    return true;
}

/* Links each group's members, and queues the leaders of two or more. */
static void link_members(Grouping *grouping) {
    for (uint32_t i = grouping->count; i-- > 0;) {
        Entry *entry = &grouping->entries[i], *leader = entry->content->leader;
        entry->next = leader->first;
        leader->first = entry;
    }
    grouping->queued = 0;
    grouping->done = 0;
    for (Entry *entry = grouping->entries; entry < grouping->entries + grouping->count; entry++)
        if (entry->first && entry->first->next)
            grouping->queue[grouping->queued++] = entry;
}

static bool store_groups(const Grouping *grouping) {
    Db *db = run_write(grouping->run);
    duplicates_begin(db, grouping->collection.id);
    for (uint32_t i = 0; i < grouping->queued; i++) {
        const Entry *leader = grouping->queue[i];
        int64_t group = leader->first->row;
        for (const Entry *member = leader->first; member; member = member->next) {
            const Match *match = member->content->match;
            const Entry *twin = match && match->relation != RELATION_IDENTICAL ? member->content : leader;
            duplicates_add(db, grouping->collection.id, group, member->row, twin->row, match);
        }
        duplicates_relate(db, grouping->collection.id, group, leader->relatives);
    }
    return store_commit(db, grouping->run->call.error);
}

static json_t *run_grouping(Run *run) {
    const Call *call = &run->call;
    Grouping grouping = {.run = run};
    Call unscoped = *call; /* the groups are everybody's */
    unscoped.scope = NULL;
    if (!collection_select(&unscoped, NULL, &grouping.collection, &grouping.all) || !list_entries(&grouping))
        return NULL;
    grouping.queue = NEW(call->arena, Entry *, grouping.count);
    grouping.starts = NEW(call->arena, uint32_t, grouping.count + 1);
    if (!gather_all(&grouping))
        return NULL;
    link_members(&grouping);
    if (!run_steps(&grouping, grouping.queued, relate) || !store_groups(&grouping))
        return NULL;
    json_t *summary = duplicates_list(call, (DuplicateListing){.limit = 0});
    json_object_del(summary, "groups");
    json_object_del(summary, "next");
    return summary;
}

const TaskKind DUPLICATES_TASK = {"duplicates", .run = run_grouping};

int64_t duplicates_find(const Call *call) {
    Collection collection;
    if (!collection_open(call, &collection) || !mode_is_offered(&collection, MODE_COPY, call->error))
        return 0;
    return task_submit(call, (Order){&DUPLICATES_TASK, "/duplicates", .input = json_object()});
}
