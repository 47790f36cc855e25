/* For storage/ alone: the schema and its versions. */
#pragma once

#include "storage/db.h"

/* Runs those of the `steps` that the database has not had, each in a transaction of its own. Step n leads to
 * version n + 1. Refuses a database that is newer, or another program's. */
void schema_migrate(Db *db, const Bytes *steps, uint32_t count);

/* The same, with this program's steps. */
void schema_update(Db *db);

/* Only refuses. */
void schema_check(Db *db);
