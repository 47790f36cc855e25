/* Building a collection's next generation of codebooks and signatures beside the current one, and swapping it
 * in by one transaction. Searches and uploads go on meanwhile. The result of each task is the collection. */
#pragma once

#include "engine/engine.h"

#define GENERATION_LANE "/generation"

enum { FEWEST_TO_TRAIN = 100 };

/* Each gives the id of its task, or 0. `changes` is a merge patch, and makes the collection where it is new.
 */
int64_t collection_train(const Call *call);
int64_t collection_configure(const Call *call, json_t *changes);

/* At start-up: queues a rebuild of each collection whose methods have changed with the program. */
bool generations_update(Engine *engine, Error *error);
