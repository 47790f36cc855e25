/* A token bucket for each key. It holds one second's requests, and at least one. */
#pragma once

#include <stdbool.h>

typedef struct Rates Rates;

Rates *rates_new(void);
void rates_free(Rates *rates);

/* Counts a request, if there is room for it. A rate of 0 admits all. */
bool rates_admit(Rates *rates, const char *key, double rate);
