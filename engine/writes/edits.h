/* Changing and removing stored shapes. Each gives the id of its task, or 0. */
#pragma once

#include "engine/engine.h"

enum { MOST_NAME_BYTES = 4096, MOST_METADATA_BYTES = 65536 };

/* Fails unless `metadata` is an object within the limits. */
bool metadata_check(json_t *metadata, Error *error);

/* `changes` may have "name", "source" and "metadata", which is a merge patch. The result is the shape. */
int64_t shape_patch(const Call *call, const char *id, json_t *changes);

int64_t shape_delete(const Call *call, const char *id);

/* Removes all that pass the filter. The result is {"deleted": how many}. */
int64_t shapes_prune(const Call *call, const Filter *filter);

/* Fails the transaction where a shape, as just written, lies outside the call's scope. */
void refuse_outside_scope(Db *db, const Call *call, int64_t row);
