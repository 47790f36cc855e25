/* For storage/ alone: what an open data folder holds. */
#pragma once

#include "storage/db.h"

typedef struct Waiter Waiter;

struct Store {
    char *folder, *database;
    uint64_t reserve;
    int lock;

    pthread_mutex_t readers_lock;
    Db *idle_readers;
    uint32_t idle_count;

    pthread_mutex_t writer_lock; /* held from `store_write` to `store_commit` */
    pthread_cond_t committed;
    Db *writer;
    _Atomic uint32_t arriving; /* writers that wait for the lock */
    Waiter *group;             /* writers whose changes wait for the commit */
    uint32_t group_size;

    pthread_rwlock_t files_lock; /* see `files_hold` */
};
