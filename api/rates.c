#include "api/rates.h"

#include <glib.h>
#include <math.h>

#include "engine/threads.h"

typedef struct {
    double tokens, time;
} Bucket;

struct Rates {
    pthread_mutex_t lock;
    GHashTable *buckets;
};

Rates *rates_new(void) {
    Rates *rates = g_new(Rates, 1);
    *rates =
        (Rates){PTHREAD_MUTEX_INITIALIZER, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return rates;
}

void rates_free(Rates *rates) {
    g_hash_table_unref(rates->buckets);
    g_free(rates);
}

bool rates_admit(Rates *rates, const char *key, double rate) {
    if (!rate)
        return true;
    LOCKED(&rates->lock);
    Bucket *bucket = g_hash_table_lookup(rates->buckets, key);
    if (!bucket) {
        bucket = g_memdup2(&(Bucket){INFINITY, 0}, sizeof *bucket);
        g_hash_table_insert(rates->buckets, g_strdup(key), bucket);
    }
    double now = clock_now();
    *bucket = (Bucket){fmin(bucket->tokens + (now - bucket->time) * rate, fmax(rate, 1)), now};
    bool admitted = bucket->tokens >= 1;
    bucket->tokens -= admitted;
    return admitted;
}
