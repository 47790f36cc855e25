/* Threads and time, as the engine uses them. */
#pragma once

#include <pthread.h>

#include "core/base/arena.h"

/* Seconds on a clock that never jumps. */
double clock_now(void);

/* Waits as pthread_cond_wait does, and is false once `clock_now` has passed `deadline`. */
bool wait_until(pthread_cond_t *condition, pthread_mutex_t *mutex, double deadline);

/* Aborts where the system has no thread to give. */
pthread_t thread_start(void *(*run)(void *), void *argument);

/* Holds a mutex to the end of the scope. */
#define LOCKED(mutex) \
    __attribute__((cleanup(mutex_release), unused)) pthread_mutex_t *held = mutex_take(mutex)

static inline pthread_mutex_t *mutex_take(pthread_mutex_t *mutex) {
    pthread_mutex_lock(mutex);
    return mutex;
}

static inline void mutex_release(pthread_mutex_t **mutex) {
    pthread_mutex_unlock(*mutex);
}

typedef bool Step(void *context, uint32_t index, Arena *arena, Error *error);

/* Runs `count` steps on up to `threads` threads, this one included, and stops at the first that fails. What a
 * step puts in its arena lives as long as `keep` or, where that is NULL, as the step. */
bool parallel_each(uint32_t count, uint32_t threads, Step *step, void *context, Arena *keep, Error *error);
