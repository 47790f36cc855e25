/* The jobs that helpers do. Each is written beside the function that asks for it, so that both ends of its
 * parcels are in one file. */
#pragma once

#include "engine/pool/parcel.h"

/* What a job has in its helper. */
typedef struct {
    Parcel in, out;
    Arena *arena;  /* under the job's budget, and with its crew */
    void **memory; /* for `job_sign`, which keeps vocabularies from job to job */
    const Wire *wire;
} Work;

/* Sends `out` ahead to the job's `receive`, and empties it. */
void work_flush(Work *work);

enum { MOST_HANDS = 8 }; /* that share one job; few jobs have work for more */

#define JOBS(X)                         \
    X(JOB_READ, job_read)               \
    X(JOB_UNPACK, job_unpack)           \
    X(JOB_SIGN, job_sign)               \
    X(JOB_JUDGE, job_judge)             \
    X(JOB_COMPARE, job_compare)         \
    X(JOB_PART_KEYS, job_part_keys)     \
    X(JOB_PART_LEADS, job_part_leads)   \
    X(JOB_PART_VERIFY, job_part_verify) \
    X(JOB_SAMPLE, job_sample)           \
    X(JOB_DRAW, job_draw)               \
    X(JOB_LEARN, job_learn)

#define JOB_ENUMERATOR(kind, function) kind,
typedef enum { JOBS(JOB_ENUMERATOR) } JobKind;

#define JOB_DECLARATION(kind, function) bool function(Work *work, Error *error);
JOBS(JOB_DECLARATION)

/* The parcel before a job's input, and the one before each output. */
typedef struct {
    JobKind kind;
    uint32_t seconds, hands;
    size_t memory;
} JobHeading;

typedef struct {
    bool last;
    Error error;
} ReplyHeading;
