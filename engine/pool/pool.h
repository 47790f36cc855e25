/* The pool: helper processes, each of which runs one job at a time.
 *
 * It has no threads of its own. Whoever has a job waits for a seat, talks to that seat's helper and gets the
 * answer, so callers read as straight-line code. A bad file costs one helper, and cancelling is killing.
 * A job that begins while other workers are idle borrows their cores, as threads of its helper. Later jobs do
 * not wait for it to give them back. */
#pragma once

#include <stdatomic.h>

#include "engine/log.h"
#include "engine/pool/jobs.h"

typedef struct Pool Pool;

typedef struct {
    uint32_t workers;    /* 0: one for each core */
    size_t memory;       /* for all jobs together; 0: two thirds of what the process may use */
    const char *scratch; /* a folder */
    Log log;
} PoolOptions;

Pool *pool_new(PoolOptions options);

/* Waits for the helpers to end, so that their CPU time counts as our children's. */
void pool_free(Pool *pool);

/* With the defaults filled in. */
const PoolOptions *pool_options(const Pool *pool);

typedef enum {
    PRIORITY_QUERY, /* goes first, and has one more helper than tasks have, so that no upload holds it up */
    PRIORITY_TASK,
} Priority;

/* On whose behalf jobs run. */
typedef struct {
    Pool *pool;
    Priority priority;
    const atomic_bool *cancel; /* optional */
} Ticket;

typedef struct {
    JobKind kind;
    Parcel input;
    uint32_t seconds; /* 0: ten minutes */
    /* Optional: takes each parcel that the job sends ahead with `work_flush`. */
    bool (*receive)(void *context, Parcel *parcel, Error *error);
    void *context;
} Job;

/* `output` lives in the arena of the job's input. A job that outgrows its share of the memory runs again with
 * all of it and one thread, so its fate does not depend on the load. One that kills its helper gets a second.
 */
bool pool_run(Ticket ticket, const Job *job, Parcel *output, Error *error);

typedef struct {
    size_t memory;
    uint32_t hands;
} Allowance;

/* For work that no helper does: waits for its turn, as a job of `input_size` bytes would. */
typedef bool SeatedWork(void *context, Allowance allowance, Error *error);
bool pool_run_outside(Ticket ticket, size_t input_size, SeatedWork *work, void *context, Error *error);

typedef struct {
    uint32_t busy, waiting;
    uint64_t deaths;
} PoolLoad;

PoolLoad pool_load(Pool *pool);

/* An error that a helper sent, made safe to use. */
Error error_received(const Error *sent);

/* Whether the file alone is to blame, so that other files of the same request may go on. */
bool is_fault_of_file(const Error *error);
