/* What became of each file of an import. */
#pragma once

#include <pthread.h>

#include "core/base/json.h"

typedef enum {
    STATUS_ADDED,
    STATUS_REPLACED,
    STATUS_MOVED,
    STATUS_REMOVED,
    STATUS_UNCHANGED,
    STATUS_SKIPPED,
    STATUS_FAILED,
    STATUS_COUNT,
} Status;

typedef struct {
    Status status;
    const char *name;
    const char *id, *warning; /* optional */
    const Error *error;       /* optional */
} Outcome;

typedef struct {
    pthread_mutex_t lock;
    uint32_t counts[STATUS_COUNT];
    json_t *files; /* the outcomes of all but the unchanged ones */
} Report;

Report *report_new(Arena *arena);

/* Safe from any thread. */
void report_add(Report *report, Outcome outcome);

/* {"files": […]}, sorted by name, with the number of each status. */
json_t *report_show(const Report *report, Arena *arena);

/* Prints that for people: failures and warnings, with "dry_run" also every change, and then the numbers. */
void report_print(const json_t *shown, Arena *arena);
