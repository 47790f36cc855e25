/* The engine: collections of shapes in one data folder, and the work on them.
 *
 * Its other headers each offer one kind of operation. All take a Call, are safe from any thread, and answer
 * with JSON that lives in the call's arena, or with NULL and the call's error. */
#pragma once

#include "core/base/json.h"
#include "engine/pool/pool.h"
#include "storage/filter.h"

typedef struct {
    const char *folder;
    uint32_t workers;      /* 0: one for each core */
    size_t memory;         /* for all helpers together; 0: two thirds of what the process may use */
    uint64_t disk_reserve; /* bytes that uploads leave free */
    uint32_t most_queued;  /* tasks; 0: any number */
    double task_seconds;   /* for which an ended task is remembered; 0: a week */
    Log log;
} EngineOptions;

typedef struct {
    EngineOptions options;
    Store *store;
    Pool *pool;
    struct Indexes *indexes;
    struct Inverted *inverted;
    struct Roster *roster;
    struct Queue *queue;
    struct Housekeeper *housekeeper;
    atomic_bool interrupted;
} Engine;

/* Loads every collection's index, and resumes the tasks that were left. NULL on failure. */
Engine *engine_open(EngineOptions options, Error *error);

/* Makes all waiting and working end soon. Tasks stay queued for the next start. */
void engine_interrupt(Engine *engine);

/* No call may be under way. Accepts NULL. */
void engine_close(Engine *engine);

/* One request's or one task's use of the engine. */
typedef struct {
    Engine *engine;
    const char *collection;
    const Filter *scope; /* shapes outside it are absent; NULL: none are */
    const char *key;     /* the id of the caller's key, or NULL */
    Ticket ticket;
    Arena *arena;
    Error *error;
} Call;

/* A call that sees everything, with the priority of a query. */
Call engine_call(Engine *engine, const char *collection, Arena *arena, Error *error);

/* The same call, for a step on another thread. */
static inline Call call_apart(const Call *call, Arena *arena, Error *error) {
    Call apart = *call;
    apart.arena = arena;
    apart.error = error;
    return apart;
}

/* Sets the call's error and is NULL, for `return REFUSE(call, code, "…")`. */
#define REFUSE(call, ...) (error_set((call)->error, __VA_ARGS__), NULL)
