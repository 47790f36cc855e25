/* Telling a file that was deleted from one that is only out of sight. */
#pragma once

#include "server/import/plan.h"

/* Each known file that the scan should have found, and did not, has either vanished or is held. */
void choose_removals(Plan *plan, Arena *arena);
