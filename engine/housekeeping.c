#include "engine/housekeeping.h"

#include <glib.h>

#include "engine/generations/generations.h"
#include "engine/parts/inverted.h"
#include "engine/search/index.h"
#include "engine/threads.h"
#include "storage/collections.h"
#include "storage/files.h"
#include "storage/signatures.h"
#include "storage/tasks.h"

static const double PAUSE_SECONDS = 1, ROUND_SECONDS = 15, STANDARD_TASK_SECONDS = 7 * 24 * 3600;

struct Housekeeper {
    Engine *engine;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t woken;
    atomic_bool nudged, stopping;
};

/* Each transaction is small, so that no upload waits long for the writer. */
static bool tidy_some(Engine *engine, bool *more, Error *error) {
    double task_seconds = engine->options.task_seconds ? engine->options.task_seconds : STANDARD_TASK_SECONDS;
    /* Files first: on a full disk they make the room that the database needs. */
    bool collected = files_collect(engine->store, more, error);
    Db *db = store_write(engine->store);
    codebooks_abandon_next(db, GENERATION_LANE);
    *more |= collections_purge(db) || tasks_prune(db, task_seconds) || changes_prune(db) || store_shrink(db);
    return store_commit(db, error) && collected;
}

static bool tidy(Housekeeper *housekeeper, bool due, Error *error) {
    bool fine = true;
    uint32_t turns = 0;
    for (bool more = true; fine && more && !housekeeper->stopping; turns++)
        fine = tidy_some(housekeeper->engine, &more, error);
    if (due || turns > 1)
        store_settle(housekeeper->engine->store);
    return fine;
}

static bool pause_for(Housekeeper *housekeeper, double seconds) {
    LOCKED(&housekeeper->lock);
    double deadline = clock_now() + seconds;
    while (!housekeeper->stopping && wait_until(&housekeeper->woken, &housekeeper->lock, deadline))
        continue;
    return !housekeeper->stopping;
}

static void *keep_house(void *argument) {
    Housekeeper *housekeeper = argument;
    Engine *engine = housekeeper->engine;
    uint32_t shelf = g_random_int_range(0, FILE_SHELVES); /* so that short runs too reach them all in time */
    for (double round = clock_now() + ROUND_SECONDS; pause_for(housekeeper, PAUSE_SECONDS);) {
        Error error;
        bool due = clock_now() >= round, fine = true;
        if (due) {
            round = clock_now() + ROUND_SECONDS;
            fine = indexes_follow(engine->indexes, &error) &&
                   files_sweep(engine->store, shelf++ % FILE_SHELVES, &error);
        }
        if (atomic_exchange(&housekeeper->nudged, false) || due)
            fine = tidy(housekeeper, due, &error) && fine;
        fine = inverted_follow(engine->inverted, due, &error) && fine;
        if (!fine)
            log_event(engine->options.log, LOG_ERROR, "housekeeping failed",
                      json_pack("{so}", "error", json_error(&error)));
    }
    for (bool more = true; more && files_collect(engine->store, &more, &(Error){0});)
        continue;
    return NULL;
}

Housekeeper *housekeeper_start(Engine *engine) {
    Housekeeper *housekeeper = g_new(Housekeeper, 1);
    *housekeeper = (Housekeeper){.engine = engine,
                                 .lock = PTHREAD_MUTEX_INITIALIZER,
                                 .woken = PTHREAD_COND_INITIALIZER,
                                 .nudged = true};
    housekeeper->thread = thread_start(keep_house, housekeeper);
    return housekeeper;
}

void housekeeper_nudge(Housekeeper *housekeeper) {
    housekeeper->nudged = true;
}

void housekeeper_stop(Housekeeper *housekeeper) {
    pthread_mutex_lock(&housekeeper->lock);
    housekeeper->stopping = true;
    pthread_cond_signal(&housekeeper->woken);
    pthread_mutex_unlock(&housekeeper->lock);
    pthread_join(housekeeper->thread, NULL);
    g_free(housekeeper);
}
