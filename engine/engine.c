#include "engine/engine.h"

#include <glib.h>

#include "engine/copies/roster.h"
#include "engine/generations/generations.h"
#include "engine/housekeeping.h"
#include "engine/parts/inverted.h"
#include "engine/queue.h"
#include "engine/search/index.h"
#include "storage/spool.h"

Call engine_call(Engine *engine, const char *collection, Arena *arena, Error *error) {
    return (Call){.engine = engine,
                  .collection = collection,
                  .ticket = {engine->pool, PRIORITY_QUERY, &engine->interrupted},
                  .arena = arena,
                  .error = error};
}

Engine *engine_open(EngineOptions options, Error *error) {
    Store *store = store_open(options.folder, options.disk_reserve, error);
    if (!store)
        return NULL;
    SCOPED_ARENA(arena);
    Engine *engine = g_new0(Engine, 1);
    engine->options = options;
    engine->store = store;
    engine->indexes = indexes_new(store);
    engine->inverted = inverted_open(store, engine->indexes, &engine->interrupted, error);
    if (!engine->inverted) {
        indexes_free(engine->indexes);
        store_close(store);
        g_free(engine);
        return NULL;
    }
    engine->pool =
        pool_new((PoolOptions){options.workers, options.memory, spool_folder(store, &arena), options.log});
    engine->options.workers = pool_options(engine->pool)->workers;
    engine->roster = roster_new();
    engine->queue = queue_new(engine);
    engine->housekeeper = housekeeper_start(engine);
    if (!indexes_follow(engine->indexes, error) || !generations_update(engine, error)) {
        engine_close(engine);
        return NULL;
    }
    queue_start(engine->queue);
    return engine;
}

void engine_interrupt(Engine *engine) {
    engine->interrupted = true;
    queue_interrupt(engine->queue);
}

void engine_close(Engine *engine) {
    if (!engine)
        return;
    engine_interrupt(engine);
    queue_free(engine->queue);
    housekeeper_stop(engine->housekeeper);
    roster_free(engine->roster);
    inverted_close(engine->inverted);
    indexes_free(engine->indexes);
    pool_free(engine->pool);
    store_close(engine->store);
    g_free(engine);
}
