/* Counts and times of requests, for Prometheus. */
#pragma once

#include "api/request.h"

typedef struct Metrics Metrics;

Metrics *metrics_new(void);
void metrics_free(Metrics *metrics);

/* `route` is NULL for a request that matched none. */
void metrics_count(Metrics *metrics, const Route *route, unsigned status, double seconds);
