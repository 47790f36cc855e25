/* For storage/ alone: metadata, laid out for filters. */
#pragma once

#include "storage/db.h"

/* Stands for {} and []. Like the value of any other object it is a blob, which no text or number equals. */
#define SQL_EMPTY "x'00'"

void attributes_set(Db *db, int64_t collection, int64_t shape, const char *metadata);
