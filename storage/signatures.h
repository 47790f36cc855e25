/* What is derived from each shape: a signature for each codebook, and its entry in the index in memory. */
#pragma once

#include "storage/store.h"

/* Empty where there is none. */
Bytes signatures_get(Db *db, int64_t codebook, int64_t shape, Arena *arena);
bool signatures_exist(Db *db, int64_t codebook, int64_t shape);
void signatures_put(Db *db, int64_t codebook, int64_t shape, Bytes signature);

/* `bytes` is good only during the call, and is not aligned. */
typedef void ShapeVisitor(void *context, int64_t shape, Bytes bytes);

/* Visits up to `limit` of a codebook's signatures, by rising row, from the shape after `after`. */
void signatures_each(Db *db, int64_t codebook, int64_t after, uint32_t limit, ShapeVisitor *visit,
                     void *context);

void entries_put(Db *db, int64_t collection, int64_t shape, Bytes entry);

/* Holds all of a collection's rows, and may hold others between them. */
RowSpan entries_span(Db *db, int64_t collection);

/* Brings some into the system's cache. */
void entries_fetch(Db *db, int64_t collection, RowSpan span);

/* Visits every entry, by rising row. */
void entries_each(Db *db, int64_t collection, ShapeVisitor *visit, void *context);

/* Visits the shapes that changed after `serial`, by rising row. Those that are gone have no bytes. */
void entries_changed(Db *db, int64_t collection, int64_t serial, ShapeVisitor *visit, void *context);

/* The serial of the latest change, in any collection. */
int64_t changes_latest(Db *db);

/* Whether every change after `serial` is still known. */
bool changes_reach(Db *db, int64_t serial);

/* Forgets some old changes, and says whether more are left. */
bool changes_prune(Db *db);
