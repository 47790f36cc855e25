#include "engine/copies/duplicates.h"

#include <glib.h>
#include <stdlib.h>

#include "engine/copies/roster.h"
#include "engine/search/search.h"
#include "engine/shapes.h"
#include "storage/duplicates.h"

/* A stored group, as one reader sees it. */
typedef struct {
    int64_t id, wasted;
    const Member *members;
    uint32_t count;
    bool dismissed;
} Group;

typedef struct {
    Collection collection;
    Selection visible;
    Group *groups;
    uint32_t count;
} View;

static int by_row(const void *first, const void *second) {
    const int64_t *a = first, *b = second;
    return (*a > *b) - (*a < *b);
}

/* All but the largest file is counted as waste, so that it is saved whichever is kept. */
static Group group_of(const Member *members, uint32_t count, RowList dismissed) {
    Group group = {members->group, 0, members, count, true};
    int64_t largest = 0;
    for (const Member *member = members; member < members + count; member++) {
        group.wasted += member->bytes;
        group.dismissed &=
            dismissed.count && bsearch(&member->row, dismissed.at, dismissed.count, sizeof(int64_t), by_row);
        largest = MAX(largest, member->bytes);
    }
    group.wasted -= largest;
    return group;
}

static void view_load(const Call *call, View *view, Db *db) {
    Arena *arena = call->arena;
    uint32_t stored, count = 0;
    Member *members = roster_members(call->engine->roster, db, view->collection.id, arena, &stored);
    RowList dismissed = duplicates_dismissed(db, view->collection.id, arena);
    for (uint32_t i = 0; i < stored; i++)
        if (selection_has(&view->visible, members[i].row))
            members[count++] = members[i];
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && members[end].group == members[first].group)
            end++;
        if (end - first > 1)
            *APPEND(arena, view->groups, view->count) = group_of(members + first, end - first, dismissed);
    }
}

static int most_wasted_first(const void *first, const void *second) {
    const Group *a = first, *b = second;
    return a->wasted != b->wasted ? (a->wasted < b->wasted ? 1 : -1) : (a->id > b->id) - (a->id < b->id);
}

/* Their evidence starts from the group's first shape, which need not be the one that they were found by. */
static json_t *show_related(const View *view, Db *db, const Group *group, Arena *arena) {
    json_t *shown = json_array();
    Match to_leader = duplicates_match(db, group->members->row);
    to_leader = match_reversed(&to_leader);
    Relatives relatives = duplicates_relatives(db, view->collection.id, group->id, arena);
    for (uint32_t i = 0; i < relatives.count; i++) {
        const Relative *each = &relatives.at[i];
        Match match = match_through(&to_leader, &each->match);
        Shape shape;
        if (selection_has(&view->visible, each->row) && shapes_at(db, each->row, arena, &shape))
            json_array_append_new(shown, result_show(&shape, each->score, each->similarity,
                                                     json_kept(match_show(&match), arena)));
    }
    return shown;
}

static json_t *show_group(const View *view, Db *db, const Group *group) {
    SCOPED_ARENA(arena);
    json_t *shapes = json_array();
    bool identical = true;
    for (const Member *member = group->members; member < group->members + group->count; member++) {
        Shape shape;
        if (shapes_at(db, member->row, &arena, &shape))
            json_array_append_new(shapes, shape_show(&shape));
        identical &= member->twin == group->members->twin;
    }
    return json_pack("{ss ss sI so so}", "id", arena_printf(&arena, "%ld", group->id), "relation",
                     relation_name(identical ? RELATION_IDENTICAL : RELATION_COPY), "wasted_bytes",
                     (json_int_t)group->wasted, "shapes", shapes, "related",
                     show_related(view, db, group, &arena));
}

/* A cursor holds the place of the last group shown, so that deleting shapes between pages skips no group. */
static bool read_cursor(const char *cursor, Group *out, Error *error) {
    *out = (Group){.wasted = INT64_MAX};
    g_auto(GStrv) parts = g_strsplit(cursor ? cursor : "", "-", 2);
    return !parts[0] ||
           (parts[1] && g_ascii_string_to_signed(parts[0], 10, 0, INT64_MAX, &out->wasted, NULL) &&
            g_ascii_string_to_signed(parts[1], 10, 0, INT64_MAX, &out->id, NULL)) ||
           FAIL(error, ERROR_INVALID_PARAMETER, "cursor takes the \"next\" of an earlier page");
}

json_t *duplicates_list(const Call *call, DuplicateListing listing) {
    View view = {0};
    Group last;
    if (!read_cursor(listing.cursor, &last, call->error) ||
        !collection_select(call, listing.filter, &view.collection, &view.visible))
        return NULL;
    Db *db = store_read(call->engine->store);
    view_load(call, &view, db);
    if (view.count > 0)
        qsort(view.groups, view.count, sizeof(Group), most_wasted_first);
    json_t *groups = json_kept(json_array(), call->arena);
    json_int_t total = 0, wasted = 0;
    bool more = false;
    for (uint32_t i = 0; i < view.count; i++) {
        const Group *group = &view.groups[i];
        if (group->dismissed != listing.dismissed)
            continue;
        total++;
        wasted += group->wasted;
        if (most_wasted_first(&last, group) >= 0 || (more = json_array_size(groups) == listing.limit))
            continue;
        json_array_append_new(groups, show_group(&view, db, group));
        last = *group;
    }
    const char *next = more ? arena_printf(call->arena, "%ld-%ld", last.wasted, last.id) : NULL;
    json_t *page =
        json_pack("{sO ss? sI sI ss?}", "groups", groups, "next", next, "total", total, "wasted_bytes",
                  wasted, "grouped_at", duplicates_time(db, view.collection.id, call->arena));
    json_kept(page, call->arena);
    return store_done(db, call->error) ? page : NULL;
}

json_t *duplicates_dismiss(const Call *call, const char *id, bool dismissed) {
    View view = {0};
    int64_t wanted = 0;
    g_ascii_string_to_signed(id, 10, 1, INT64_MAX, &wanted, NULL);
    if (!collection_select(call, NULL, &view.collection, &view.visible))
        return NULL;
    Db *db = store_read(call->engine->store);
    view_load(call, &view, db);
    if (!store_done(db, call->error))
        return NULL;
    for (const Group *group = view.groups; group && group < view.groups + view.count; group++) {
        if (group->id != wanted)
            continue;
        db = store_write(call->engine->store);
        for (uint32_t i = 0; i < group->count; i++)
            duplicates_mark(db, group->members[i].row, dismissed);
        return store_commit(db, call->error)
                   ? json_kept(json_pack("{ss sb}", "id", id, "dismissed", dismissed), call->arena)
                   : NULL;
    }
    return REFUSE(call, ERROR_NO_GROUP, "there is no group of duplicates %s in the collection %s", id,
                  call->collection);
}
