/* For storage/ alone: metadata and the format, laid out for filters. */
#pragma once

#include "storage/db.h"
#include "storage/shapes.h"

/* These values are blobs, which no text or number equals. So is that of any other object. */
#define SQL_EMPTY "x'00'" /* {} and [] */
#define SQL_NULL "x'02'"

enum { ROWS_A_BLOCK = 1024 }; /* of the table `holders` */

void attributes_set(Db *db, const Shape *shape, int64_t row);
