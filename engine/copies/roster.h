/* The members of the grouping that was read last, so that each of its pages need not fetch them all again. */
#pragma once

#include "storage/duplicates.h"

typedef struct Roster Roster;

Roster *roster_new(void);
void roster_free(Roster *roster);

/* A copy, by group and then by row. It may hold shapes that have gone since the grouping. */
Member *roster_members(Roster *roster, Db *db, int64_t collection, Arena *arena, uint32_t *count);
