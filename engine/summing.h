/* A signature that several helpers make together. Each takes slices of the method until none is left, so one
 * that comes late, or runs slowly, takes fewer. */
#pragma once

#include <pthread.h>

#include "engine/signing.h"

typedef struct {
    Ticket ticket;
    const Geometry *geometry;
    Signing *signing; /* of a method with `summing` */
    atomic_uint turns;
    pthread_mutex_t lock;
    uint32_t *totals;
} Sum;

Sum *sum_new(Ticket ticket, const Geometry *geometry, Signing *signing, Arena *arena);

/* Has one helper take part. Where it fails, its slices are lost, and the sum with them. */
bool sum_help(Sum *sum, Arena *arena, Error *error);

/* Fills in the signature, once every `sum_help` has returned. */
bool sum_sign(const Sum *sum, Arena *arena, Error *error);
