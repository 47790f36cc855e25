/* The threads behind core/base/share.h. */
#pragma once

#include "core/base/share.h"

/* Gives `arena` a crew, until this point of it is released. */
void crew_hire(Arena *arena, uint32_t hands);

/* How many of its hands take part from now on. No chores may be under way. */
void crew_employ(Crew *crew, uint32_t hands);
