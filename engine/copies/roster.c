#include "engine/copies/roster.h"

#include <glib.h>

#include "engine/threads.h"

struct Roster {
    pthread_mutex_t lock;
    Arena arena;
    int64_t collection;
    const char *grouped_at; /* NULL: nothing is kept */
    const Member *members;
    uint32_t count;
};

Roster *roster_new(void) {
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){.lock = PTHREAD_MUTEX_INITIALIZER};
    return roster;
}

void roster_free(Roster *roster) {
    arena_clear(&roster->arena);
    g_free(roster);
}

Member *roster_members(Roster *roster, Db *db, int64_t collection, Arena *arena, uint32_t *count) {
    const char *grouped_at = duplicates_time(db, collection, arena);
    *count = 0;
    if (!grouped_at)
        return NULL;
    LOCKED(&roster->lock);
    if (roster->collection != collection || g_strcmp0(roster->grouped_at, grouped_at) != 0) {
        arena_clear(&roster->arena);
        roster->collection = collection;
        roster->members = duplicates_members(db, collection, &roster->arena, &roster->count);
        /* Asked again, since a transaction that has failed midway finds nothing more. */
        roster->grouped_at = duplicates_time(db, collection, &roster->arena);
    }
    *count = roster->count;
    return NEW_COPY(arena, Member, roster->count, roster->members);
}
