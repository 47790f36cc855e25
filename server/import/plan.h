/* What an import must do: each file of the scan, paired with what the collection already has of it.
 *
 * A shape carries metadata that exists nowhere else, so wherever the evidence leaves a doubt it stays. */
#pragma once

#include "server/import/stock.h"

typedef enum {
    ACTION_NONE,
    ACTION_SKIP,  /* it is no model */
    ACTION_FAIL,  /* it cannot be read, or is no longer what it was */
    ACTION_TOUCH, /* its content is the same, but its source is to be noted anew */
    ACTION_MOVE,
    ACTION_ADD,
    ACTION_REPLACE,
} Action;

typedef struct {
    bool sync, allow_empty;
    const char *units; /* optional */
} PlanOptions;

typedef struct {
    const Scan *scan;
    const Stock *stock;
    PlanOptions options;
    Known **vanished; /* and safe to remove */
    uint32_t vanished_count;
    uint32_t held_count; /* of shapes whose files were not found, but may only be out of sight */
    const char *held_reason;
    uint32_t foreign_count; /* of shapes from the same paths on another machine */
} Plan;

/* Reads only those files whose stamps have changed. */
Plan plan_make(const Scan *scan, const Stock *stock, PlanOptions options, Arena *arena);

Action action_for(const File *file);
