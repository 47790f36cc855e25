/* A data folder: its lock, its database and its files.
 *
 * Records are read and written inside a transaction, whose first error sticks: later calls do nothing and
 * find nothing, and the call that ends the transaction reports it.
 *
 *     Db *db = store_write(store);
 *     shapes_remove(db, row);
 *     return store_commit(db, error);
 */
#pragma once

#include "core/base/arena.h"

typedef struct Store Store;
typedef struct Db Db;

/* Rows of shapes, and how many. */
typedef struct {
    int64_t *at;
    uint32_t count;
} RowList;

/* The rows from `first` on. */
typedef struct {
    int64_t first;
    uint64_t size;
} RowSpan;

/* Makes the folder where there is none, and brings an older schema up to date. Uploads are refused when they
 * would leave less than `reserve` bytes free. NULL on failure, as when another process holds the folder. */
Store *store_open(const char *folder, uint64_t reserve, Error *error);
void store_close(Store *store);

const char *store_folder(const Store *store);

/* A snapshot. Any number may be open at once; keep it short, since the log grows meanwhile. */
Db *store_read(Store *store);
bool store_done(Db *db, Error *error);

/* The one writer. `store_commit` returns once the changes are on disk, or undoes them all. Writers that wait
 * meanwhile share one commit. */
Db *store_write(Store *store);
bool store_commit(Db *db, Error *error);

/* Fails the transaction for a reason of the caller's, unless it has failed already. */
__attribute__((format(printf, 3, 4))) void store_refuse(Db *db, ErrorCode code, const char *format, ...);

/* Gives some of the database's free pages back to the disk, and says whether more are left. */
bool store_shrink(Db *db);

/* Empties the database's log, which readers that overlap without a break would let grow for ever. It holds up
 * writers for a moment at most, and does nothing while a long reader such as a backup is open. */
void store_settle(Store *store);
