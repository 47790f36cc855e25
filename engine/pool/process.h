/* The server's end of one helper. */
#pragma once

#include <sys/types.h>

#include "engine/pool/pool.h"

/* The zero value is a helper that starts when it is first needed. */
typedef struct {
    pid_t pid;
    int socket;
} Process;

/* Sets `heard` once the job's `receive` has been called, after which it cannot simply run again. */
bool process_run(Process *process, const Job *job, Allowance allowance, const atomic_bool *cancel,
                 Parcel *output, bool *heard, Error *error);

/* Runs `shapeseek COMMAND` in `folder` to its end, with `input` for its standard input, watched as a job is.
 */
bool process_run_alone(const char *command, int input, const char *folder, size_t memory,
                       const atomic_bool *cancel, Error *error);

/* Returns the status that it ended with. */
int process_stop(Process *process);
