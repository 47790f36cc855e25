/* A benchmark in a collection of its own, which an engine serves from a scratch folder. */
#pragma once

#include "engine/engine.h"
#include "engine/threads.h"
#include "server/eval/set.h"

typedef struct {
    EngineOptions engine;
    json_t *settings; /* of the collection */
    bool train;
    bool as_posed; /* otherwise each shape gets a rotation, drawn from the seed */
    uint32_t seed;
} BenchOptions;

typedef struct {
    EvalSet *set;
    Engine *engine;
    BenchOptions options;
    /* Shapes go up in a random order, under their places in it, so that no tie favours a class. */
    uint32_t *member_at, *place_of;
    bool *stored; /* for each member; a file that never was a mesh is not, and leaves its class */
    uint32_t stored_count;
} Bench;

/* Uploads the set, and trains where asked. The engine and its folder last as long as `arena`. From here on,
 * SIGINT and SIGTERM make the work fail, so that the folder is removed. */
bool bench_open(EvalSet *set, BenchOptions options, Arena *arena, Bench *out, Error *error);

/* Members, best first. */
typedef struct {
    uint32_t *members;
    uint32_t count;
} Ranking;

/* All the others, for a stored member; the best `limit`, for a file. `method` is a measure's name or "auto".
 */
bool bench_rank_member(const Bench *bench, uint32_t member, const char *method, Arena *arena, Ranking *out,
                       Error *error);
bool bench_rank_file(const Bench *bench, const char *path, const char *method, uint32_t limit, Arena *arena,
                     Ranking *out, Error *error);

/* Runs steps side by side, and shows their progress on standard error. */
bool bench_each(const Bench *bench, const char *doing, uint32_t count, Step *step, void *context,
                Error *error);
