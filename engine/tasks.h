/* Tasks as users see them. A call with a scope sees only those of its own key. */
#pragma once

#include "engine/engine.h"

json_t *task_get(const Call *call, int64_t id);

typedef struct {
    const char *status;      /* optional */
    const char *collections; /* optional: a JSON list of the names that may be seen */
    int64_t before;          /* a cursor, or 0 */
    uint32_t limit;
} TaskListing;

/* {"tasks", "next"}, newest first: of the call's collection or, where it has none, of all. */
json_t *task_list(const Call *call, TaskListing listing);
