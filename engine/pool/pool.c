#include "engine/pool/pool.h"

#include <glib.h>

#include "core/base/json.h"
#include "engine/pool/machine.h"
#include "engine/pool/process.h"
#include "engine/threads.h"

enum {
    LEAST_SHARE = 192 << 20,
    MEMORY_PER_INPUT_BYTE = 4,
};
static const double CANCEL_NOTICED_WITHIN = 0.1;

typedef struct {
    Process process;
    bool taken;
    Priority priority;
    Allowance allowance;
} Seat;

struct Pool {
    PoolOptions options;
    size_t share, largest_share; /* the largest leaves room for one query */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue lines[2]; /* of those who wait, for each priority */
    uint32_t busy[2], hands;
    size_t memory_taken;
    _Atomic uint64_t deaths;
    Seat seats[];
};

Pool *pool_new(PoolOptions options) {
    if (!options.memory)
        options.memory = machine_memory() / 3 * 2;
    if (!options.workers)
        options.workers = MIN(machine_cores(), MAX(options.memory / LEAST_SHARE, 2) - 1);
    options.scratch = g_strdup(options.scratch);
    Pool *pool = g_malloc0(sizeof(Pool) + (options.workers + 1) * sizeof(Seat));
    pool->options = options;
    pool->share = MIN(options.memory / (options.workers + 1), MAX(options.memory / 8, LEAST_SHARE));
    pool->largest_share = options.memory - pool->share;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    return pool;
}

void pool_free(Pool *pool) {
    if (!pool)
        return;
    for (uint32_t i = 0; i <= pool->options.workers; i++)
        process_stop(&pool->seats[i].process);
    g_free((char *)pool->options.scratch);
    g_free(pool);
}

const PoolOptions *pool_options(const Pool *pool) {
    return &pool->options;
}

PoolLoad pool_load(Pool *pool) {
    LOCKED(&pool->lock);
    return (PoolLoad){pool->busy[0] + pool->busy[1], pool->lines[0].length + pool->lines[1].length,
                      pool->deaths};
}

/* Only the head of a line may sit, so that small jobs do not starve a large one. */
static bool may_sit(const Pool *pool, const GList *place, Priority priority, size_t memory) {
    uint32_t workers = pool->options.workers, busy = pool->busy[0] + pool->busy[1];
    bool before_queries =
        !pool->busy[PRIORITY_TASK] && busy == workers; /* so that they cannot starve tasks */
    bool room = priority == PRIORITY_QUERY
                    ? busy <= workers && pool->busy[priority] < workers
                    : before_queries || (busy < workers && !pool->lines[PRIORITY_QUERY].length);
    return room && pool->lines[priority].head == place && pool->memory_taken + memory <= pool->options.memory;
}

/* The seat has all the memory that is asked for, and as many of the hands as are idle. */
static Seat *sit(Ticket ticket, Allowance asked, Error *error) {
    Pool *pool = ticket.pool;
    LOCKED(&pool->lock);
    GList place = {0};
    g_queue_push_tail_link(&pool->lines[ticket.priority], &place);
    bool canceled;
    while (!(canceled = ticket.cancel && *ticket.cancel) &&
           !may_sit(pool, &place, ticket.priority, asked.memory))
        wait_until(&pool->changed, &pool->lock, clock_now() + CANCEL_NOTICED_WITHIN);
    g_queue_unlink(&pool->lines[ticket.priority], &place);
    pthread_cond_broadcast(&pool->changed);
    if (canceled) {
        error_set(error, ERROR_CANCELED, "it was canceled");
        return NULL;
    }
    Seat *seat = pool->seats;
    while (seat->taken)
        seat++;
    int64_t idle =
        (int64_t)pool->options.workers - pool->hands - pool->lines[0].length - pool->lines[1].length;
    *seat = (Seat){seat->process, true, ticket.priority, {asked.memory, CLAMP(idle, 1, asked.hands)}};
    pool->hands += seat->allowance.hands;
    pool->busy[ticket.priority]++;
    pool->memory_taken += asked.memory;
    return seat;
}

static void stand(Pool *pool, Seat *seat) {
    LOCKED(&pool->lock);
    seat->taken = false;
    pool->busy[seat->priority]--;
    pool->hands -= seat->allowance.hands;
    pool->memory_taken -= seat->allowance.memory;
    pthread_cond_broadcast(&pool->changed);
}

static Allowance first_allowance(const Pool *pool, size_t input_size) {
    return (Allowance){CLAMP(MEMORY_PER_INPUT_BYTE * input_size, pool->share, pool->largest_share),
                       MOST_HANDS};
}

/* Whether work that failed with `given` may still fit, with what this then asks for. */
static bool ask_for_more(const Pool *pool, const Error *error, Allowance given, Allowance *asked) {
    if (error->code != ERROR_OUT_OF_MEMORY || (given.memory == pool->largest_share && given.hands == 1))
        return false;
    *asked = (Allowance){pool->largest_share, 1};
    return true;
}

bool pool_run(Ticket ticket, const Job *job, Parcel *output, Error *error) {
    Pool *pool = ticket.pool;
    Allowance asked = first_allowance(pool, parcel_size(&job->input));
    for (bool died = false, heard = false;;) {
        Seat *seat = sit(ticket, asked, error);
        if (!seat)
            return false;
        Allowance given = seat->allowance;
        bool done = process_run(&seat->process, job, given, ticket.cancel, output, &heard, error);
        stand(pool, seat);
        if (done || heard)
            return done;
        if (error->code == ERROR_HELPER_DIED) {
            pool->deaths++;
            log_event(pool->options.log, LOG_WARNING, "a helper died",
                      json_pack("{so}", "error", json_error(error)));
        }
        if (error->code == ERROR_HELPER_DIED && !died)
            died = true;
        else if (!ask_for_more(pool, error, given, &asked))
            return false;
    }
}

bool pool_run_outside(Ticket ticket, size_t input_size, SeatedWork *work, void *context, Error *error) {
    for (Allowance asked = first_allowance(ticket.pool, input_size);;) {
        Seat *seat = sit(ticket, asked, error);
        if (!seat)
            return false;
        Allowance given = seat->allowance;
        bool done = work(context, given, error);
        stand(ticket.pool, seat);
        if (done || !ask_for_more(ticket.pool, error, given, &asked))
            return done;
    }
}

Error error_received(const Error *sent) {
    Error error = *sent;
    error.code = error.code < ERROR_CODE_COUNT ? error.code : ERROR_INTERNAL;
    error.message[sizeof error.message - 1] = '\0';
    return error;
}

bool is_fault_of_file(const Error *error) {
    Fault fault = error_fault(error->code);
    return fault == FAULT_CONTENT || fault == FAULT_UNSUPPORTED || fault == FAULT_TOO_LARGE ||
           fault == FAULT_FORBIDDEN;
}
