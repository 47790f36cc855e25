/* Groups of duplicates as they were last found, and which of their shapes users have dismissed. */
#pragma once

#include "core/match/match.h"
#include "storage/store.h"

typedef struct {
    int64_t group, row;
    int64_t twin; /* equal among the members that are identical */
    int64_t bytes;
} Member;

/* A verified copy or variant of some shape. */
typedef struct {
    int64_t row;
    float score, similarity;
    Match match;
} Relative;

typedef struct {
    Relative *at;
    uint32_t count;
} Relatives;

/* Forgets a collection's groups, for the new ones that follow in the same transaction. */
void duplicates_begin(Db *db, int64_t collection);

/* Evidence starts from the group's leader. `match` is NULL where the shape is that one, or has its content.
 */
void duplicates_add(Db *db, int64_t collection, int64_t group, int64_t row, int64_t twin, const Match *match);
void duplicates_relate(Db *db, int64_t collection, int64_t group, Relatives relatives);

/* NULL where the collection was never grouped. */
const char *duplicates_time(Db *db, int64_t collection, Arena *arena);

/* Those that still exist, by group and then by row. */
Member *duplicates_members(Db *db, int64_t collection, Arena *arena, uint32_t *count);
Match duplicates_match(Db *db, int64_t row);
Relatives duplicates_relatives(Db *db, int64_t collection, int64_t group, Arena *arena);

/* The mark is on the shape's id and hash, so it outlasts another upload of the same file. */
void duplicates_mark(Db *db, int64_t row, bool dismissed);
RowList duplicates_dismissed(Db *db, int64_t collection, Arena *arena); /* rising */
