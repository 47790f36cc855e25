/* For the tasks that upload: from a file in the store to a shape, with its parts, in one transaction. */
#pragma once

#include "engine/queue.h"

typedef struct {
    const char *id;
    const char *name, *metadata; /* NULL: a replaced shape's stay */
    const char *source;
    int fd;
    uint64_t bytes;
    const char *sha256;
    Spool *spool; /* the file, where the store does not have it yet */
    double unit;
    bool replaces; /* otherwise a shape with this id is left as it is */
    bool ends_run; /* the task succeeds in the same transaction */
} Intake;

/* Gives the shape, with "replaced" and, where the file was split, the ids of its "parts". `call` is the
 * run's, or one set apart from it. */
json_t *intake(Run *run, const Call *call, const Intake *file);

/* What PUT and POST share: "metadata" and "unit" of a task's input. */
Intake intake_of(const Run *run, Arena *arena);
