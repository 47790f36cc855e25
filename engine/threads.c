#include "engine/threads.h"

#include <glib.h>
#include <math.h>
#include <stdatomic.h>
#include <time.h>

enum { STACK_BYTES = 8 << 20 }; /* as the main thread has, since a crew runs the same code */

double clock_now(void) {
    return g_get_monotonic_time() / 1e6;
}

bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline) {
    double seconds, fraction = modf(deadline, &seconds);
    struct timespec time = {(time_t)seconds, (long)(fraction * 1e9)};
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, &time) == 0;
}

pthread_t thread_start(void *(*run)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_t thread;
    int failure = pthread_create(&thread, &attributes, run, argument);
    if (failure)
        g_error("cannot start a thread: %s", g_strerror(failure));
    pthread_attr_destroy(&attributes);
    return thread;
}

typedef struct {
    Step *step;
    void *context;
    uint32_t count;
    atomic_uint next;
    atomic_bool failed;
    Error *error;
} Steps;

typedef struct {
    Steps *steps;
    Arena arena;
    bool keeps;
    pthread_t thread;
} Walker;

static void *walk(void *argument) {
    Walker *walker = argument;
    Steps *steps = walker->steps;
    for (uint32_t index; !steps->failed && (index = steps->next++) < steps->count;) {
        Error error = {0};
        if (!steps->step(steps->context, index, &walker->arena, &error) &&
            !atomic_exchange(&steps->failed, true))
            *steps->error = error;
        if (!walker->keeps)
            arena_clear(&walker->arena);
    }
    return NULL;
}

static void clear(void *arena) {
    arena_clear(arena);
}

bool parallel_each(uint32_t count, uint32_t threads, Step *step, void *context, Arena *keep, Error *error) {
    SCOPED_ARENA(scratch);
    Arena *arena = keep ? keep : &scratch;
    Steps steps = {.step = step, .context = context, .count = count, .error = error};
    threads = MAX(MIN(threads, count), 1);
    Walker *walkers = NEW(arena, Walker, threads);
    for (uint32_t i = 0; i < threads; i++) {
        walkers[i] = (Walker){.steps = &steps, .keeps = keep};
        arena_defer(arena, clear, &walkers[i].arena);
        if (i)
            walkers[i].thread = thread_start(walk, &walkers[i]);
    }
    walk(&walkers[0]);
    for (uint32_t i = 1; i < threads; i++)
        pthread_join(walkers[i].thread, NULL);
    return !steps.failed;
}
