#include "engine/pool/crew.h"

#include <glib.h>

#include "engine/threads.h"

/* The chores of one call of `share_out`. */
typedef struct {
    CrewStep *step;
    void *context;
    uint32_t count, begun, done;
} Batch;

typedef struct {
    Crew crew;
    Arena *arena;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    GQueue open; /* the batches that have chores left to begin, oldest first */
    uint32_t thread_count, working;
    pthread_t *threads;
    bool dismissed;
} Threads;

/* The lock is held before and after. */
static void do_next(Threads *threads, Batch *batch) {
    uint32_t index = batch->begun++;
    if (batch->begun == batch->count)
        g_queue_remove(&threads->open, batch);
    pthread_mutex_unlock(&threads->lock);
    batch->step(batch->context, index);
    pthread_mutex_lock(&threads->lock);
    if (++batch->done == batch->count)
        pthread_cond_broadcast(&threads->changed);
}

/* Who waits for the last of a batch helps with others meanwhile: they may be what it waits for. */
static void run(Crew *crew, uint32_t count, CrewStep *step, void *context) {
    Threads *threads = (Threads *)crew;
    Batch batch = {step, context, count, 0, 0};
    LOCKED(&threads->lock);
    g_queue_push_tail(&threads->open, &batch);
    pthread_cond_broadcast(&threads->changed);
    while (batch.done < count)
        if (threads->open.length)
            do_next(threads, batch.begun < count ? &batch : g_queue_peek_tail(&threads->open));
        else
            pthread_cond_wait(&threads->changed, &threads->lock);
}

static void *work(void *argument) {
    Threads *threads = argument;
    LOCKED(&threads->lock);
    while (!threads->dismissed)
        if (threads->open.length && 1 + threads->working < threads->crew.hands) {
            threads->working++;
            do_next(threads, g_queue_peek_head(&threads->open));
            threads->working--;
        } else {
            pthread_cond_wait(&threads->changed, &threads->lock);
        }
    return NULL;
}

static void dismiss(void *resource) {
    Threads *threads = resource;
    pthread_mutex_lock(&threads->lock);
    threads->dismissed = true;
    pthread_cond_broadcast(&threads->changed);
    pthread_mutex_unlock(&threads->lock);
    for (uint32_t i = 0; i < threads->thread_count; i++)
        pthread_join(threads->threads[i], NULL);
    threads->arena->crew = NULL;
}

void crew_hire(Arena *arena, uint32_t hands) {
    Threads *threads = NEW(arena, Threads, 1);
    *threads = (Threads){{hands, run},
                         arena,
                         PTHREAD_MUTEX_INITIALIZER,
                         PTHREAD_COND_INITIALIZER,
                         .thread_count = hands - 1,
                         .threads = NEW(arena, pthread_t, hands - 1)};
    for (uint32_t i = 0; i < threads->thread_count; i++)
        threads->threads[i] = thread_start(work, threads);
    arena->crew = &threads->crew;
    arena_defer(arena, dismiss, threads);
}

void crew_employ(Crew *crew, uint32_t hands) {
    Threads *threads = (Threads *)crew;
    LOCKED(&threads->lock);
    crew->hands = MIN(hands, 1 + threads->thread_count);
}
