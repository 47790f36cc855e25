#include "engine/generations/generations.h"

#include <glib.h>

#include "engine/collections.h"
#include "engine/generations/learning.h"
#include "engine/search/index.h"
#include "engine/threads.h"
#include "storage/signatures.h"
#include "storage/tasks.h"

static const float LEARNING_SHARE = 0.3f; /* of the progress */

typedef struct {
    Run *run;
    Collection collection;
    json_t *given;
    Settings settings;
    Signing fresh[METHOD_COUNT]; /* the new codebooks */
    uint32_t fresh_count;
    MethodSet renewed, dropped;
    Codebook after[METHOD_COUNT]; /* what will be current */
    RowList shapes;
    atomic_uint encoded;
} Rebuild;

/* By id, so that the same shapes teach the same words in whatever order they came. */
static bool list_shapes(const Call *call, int64_t collection, RowList *out) {
    Db *db = store_read(call->engine->store);
    *out = shapes_by_id(db, collection, call->arena);
    return store_done(db, call->error);
}

static bool has_enough_shapes(const Call *call, uint32_t count) {
    return count >= FEWEST_TO_TRAIN ||
           FAIL(call->error, ERROR_TOO_FEW_SHAPES,
                "training needs %d shapes or more, and %s has %u: the built-in vocabulary serves until then",
                FEWEST_TO_TRAIN, call->collection, count);
}

/* Chooses a method's new codebook, whose words are yet to be learnt where it has none and is not built in. */
static Signing renewal(Db *db, const Rebuild *rebuild, MethodId id, bool retrain) {
    const Method *method = method_at(id);
    const Codebook *old = &rebuild->collection.current[id];
    Signing fresh = {.codebook = {.method = id, .settings = rebuild->settings.of[id]}};
    MethodSettings standard = settings_standard(method->settings);
    bool trained = retrain || old->origin == ORIGIN_COLLECTION ||
                   rebuild->collection.outdated[id].origin == ORIGIN_COLLECTION;
    bool built_in_fits =
        !method->train || method_settings_agree(method, &standard, &fresh.codebook.settings, true);
    const Codebook *begun = &rebuild->collection.next[id]; /* by this task, before a restart */
    if (begun->id && method_settings_agree(method, &begun->settings, &fresh.codebook.settings, false) &&
        (!retrain || begun->origin == ORIGIN_COLLECTION)) {
        fresh = codebook_signing(db, begun, rebuild->run->call.arena);
    } else if (old->id && !retrain &&
               method_settings_agree(method, &old->settings, &fresh.codebook.settings, true)) {
        fresh.codebook.origin = old->origin;
        fresh.words = codebooks_words(db, old->id, rebuild->run->call.arena);
    } else if (method->train && rebuild->shapes.count >= FEWEST_TO_TRAIN && (trained || !built_in_fits)) {
        fresh.codebook.origin = ORIGIN_COLLECTION;
    } else {
        fresh.codebook.origin = built_in_fits ? ORIGIN_BUILT_IN : ORIGIN_PROCEDURAL;
    }
    return fresh;
}

static bool plan(Rebuild *rebuild, bool train) {
    const Call *call = &rebuild->run->call;
    MethodSet wanted = settings_signed(&rebuild->settings);
    Db *db = store_read(call->engine->store);
    for (MethodId id = 0; id < METHOD_COUNT; id++) {
        const Codebook *old = &rebuild->collection.current[id];
        bool retrain = train && wanted & METHOD_BIT(id) && method_at(id)->train;
        if (!(wanted & METHOD_BIT(id))) {
            rebuild->dropped |= old->id ? METHOD_BIT(id) : 0;
        } else if (old->id && !retrain &&
                   method_settings_agree(method_at(id), &old->settings, &rebuild->settings.of[id], false)) {
            rebuild->after[id] = *old;
        } else {
            rebuild->renewed |= METHOD_BIT(id);
            rebuild->fresh[rebuild->fresh_count++] = renewal(db, rebuild, id, retrain);
        }
    }
    return store_done(db, call->error);
}

/* From this commit on, uploads sign with the new codebooks themselves. */
static bool announce(Rebuild *rebuild) {
    Db *db = run_write(rebuild->run);
    for (Signing *fresh = rebuild->fresh; fresh < rebuild->fresh + rebuild->fresh_count; fresh++) {
        if (!fresh->codebook.id)
            codebook_store(db, rebuild->collection.id, &fresh->codebook, fresh->words, true);
        rebuild->after[fresh->codebook.method] = fresh->codebook;
    }
    uint32_t count;
    const CodebookRecord *all = codebooks_list(db, rebuild->collection.id, rebuild->run->call.arena, &count);
    for (uint32_t i = 0; i < count; i++) {
        MethodId id = method_named(all[i].method);
        if (all[i].next && (id == METHOD_COUNT || all[i].id != rebuild->after[id].id))
            codebooks_retire(db, all[i].id);
    }
    return store_commit(db, rebuild->run->call.error);
}

static bool sign_again(const Call *call, const Shape *shape, Signing *signings, uint32_t count) {
    bool original = false;
    for (uint32_t i = 0; i < count; i++)
        original |= codebook_wants_original(&signings[i].codebook);
    Geometry geometry;
    if (geometry_load(call->ticket, call->engine->store, shape, original, call->arena, &geometry,
                      call->error) &&
        sign(call->ticket, &geometry, signings, count, call->arena, call->error))
        return true;
    if (call->error->code != ERROR_NO_FILE && !is_fault_of_file(call->error))
        return false;
    /* One shape must not hold up a million: it goes without these signatures. */
    log_event(call->engine->options.log, LOG_WARNING, "a shape could not be encoded again",
              json_pack("{ss ss so}", "collection", call->collection, "shape", shape->id, "error",
                        json_error(call->error)));
    return true;
}

static bool encode_step(void *context, uint32_t index, Arena *arena, Error *error) {
    Rebuild *rebuild = context;
    Call call = call_apart(&rebuild->run->call, arena, error);
    rebuild->run->progress =
        LEARNING_SHARE + (1 - LEARNING_SHARE) * rebuild->encoded++ / rebuild->shapes.count;
    if (*call.ticket.cancel)
        return FAIL(error, ERROR_CANCELED, "the task was canceled");
    Shape shape;
    Db *db = store_read(call.engine->store);
    bool done = rebuild->fresh_count; /* before a restart, or by its upload */
    for (uint32_t i = 0; i < rebuild->fresh_count; i++)
        done &= signatures_exist(db, rebuild->fresh[i].codebook.id, rebuild->shapes.at[index]);
    bool due = !done && shapes_at(db, rebuild->shapes.at[index], arena, &shape);
    if (!store_done(db, error))
        return false;
    if (!due)
        return true;
    Signing *signings = NEW_COPY(arena, Signing, rebuild->fresh_count, rebuild->fresh);
    if (!sign_again(&call, &shape, signings, rebuild->fresh_count))
        return false;

    db = run_write(rebuild->run);
    if (shapes_exist(db, shape.row)) {
        for (uint32_t i = 0; i < rebuild->fresh_count; i++)
            signatures_put(db, signings[i].codebook.id, shape.row, signings[i].signature);
        /* Codes are not in use while there are no views. Otherwise they must wait for the swap. */
        if (rebuild->renewed & METHOD_BIT(METHOD_VIEWS)) {
            Signatures signatures = signatures_load(db, rebuild->after, CODE_METHODS, shape.row, arena);
            index_enter(db, shape.collection, shape.row, &signatures);
        }
    }
    return store_commit(db, error);
}

static bool encode(Rebuild *rebuild) {
    const Call *call = &rebuild->run->call;
    if (!rebuild->renewed)
        return true;
    return list_shapes(call, rebuild->collection.id, &rebuild->shapes) &&
           parallel_each(rebuild->shapes.count, 2 * call->engine->options.workers, encode_step, rebuild, NULL,
                         call->error);
}

static void follow_up(Db *db, const Collection *collection, const TaskKind *kind) {
    tasks_add(db, &(Task){.collection = collection->id,
                          .name = collection->name,
                          .kind = kind->name,
                          .lane = GENERATION_LANE,
                          .input = "{\"changes\": {}}"});
}

static bool swap(Rebuild *rebuild) {
    const Call *call = &rebuild->run->call;
    const Collection *collection = &rebuild->collection;
    Db *db = run_write(rebuild->run);
    for (MethodId id = 0; id < METHOD_COUNT; id++) {
        if (collection->current[id].id != rebuild->after[id].id)
            codebooks_retire(db, collection->current[id].id);
        codebooks_retire(db, collection->outdated[id].id);
    }
    if (rebuild->after[METHOD_VIEWS].id && !(rebuild->renewed & METHOD_BIT(METHOD_VIEWS)) &&
        (rebuild->renewed | rebuild->dropped) & CODE_METHODS)
        follow_up(db, collection, &RECODE_TASK);
    codebooks_swap(db, collection->id, json_printed(rebuild->given, call->arena));
    return store_commit(db, call->error);
}

static json_t *rebuild(Run *run, bool train) {
    const Call *call = &run->call;
    Rebuild *rebuild = NEW(call->arena, Rebuild, 1);
    rebuild->run = run;
    if (!collection_open(call, &rebuild->collection))
        return NULL;
    rebuild->given = json_kept(
        json_patched(rebuild->collection.given, json_object_get(run->input, "changes")), call->arena);
    if (settings_parse(rebuild->given, &rebuild->settings, call->error) &&
        list_shapes(call, rebuild->collection.id, &rebuild->shapes) &&
        (!train || has_enough_shapes(call, rebuild->shapes.count)) && plan(rebuild, train) &&
        learn(run, rebuild->shapes, rebuild->fresh, rebuild->fresh_count, LEARNING_SHARE) &&
        announce(rebuild) && encode(rebuild) && swap(rebuild)) {
        json_t *collection = collection_get(call), *pending = json_object_get(collection, "pending");
        json_integer_set(pending, MAX(json_integer_value(pending) - 1, 0)); /* this very task */
        return collection;
    }
    return NULL;
}

static json_t *run_train(Run *run) {
    return rebuild(run, true);
}

static json_t *run_settings(Run *run) {
    return rebuild(run, false);
}

const TaskKind TRAIN_TASK = {"train", .run = run_train};
const TaskKind SETTINGS_TASK = {"settings", .run = run_settings, .makes_collection = true};

int64_t collection_train(const Call *call) {
    return task_submit(call, (Order){&TRAIN_TASK, GENERATION_LANE, .input = json_pack("{s{}}", "changes")});
}

int64_t collection_configure(const Call *call, json_t *changes) {
    /* Tried now too, so that a mistake is refused at once and makes no collection. */
    Collection collection = {0};
    if (!collection_open(call, &collection) && call->error->code != ERROR_NO_COLLECTION)
        return 0;
    if (!settings_parse(json_kept(json_patched(collection.given, changes), call->arena), &collection.settings,
                        call->error))
        return 0;
    return task_submit(
        call, (Order){&SETTINGS_TASK, GENERATION_LANE, .input = json_pack("{sO}", "changes", changes)});
}

static void update(Db *db, const char *name) {
    SCOPED_ARENA(arena);
    Collection collection;
    if (!collection_load(db, name, &arena, &collection))
        return;
    bool behind = false;
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        behind |= settings_signed(&collection.settings) & METHOD_BIT(id) && !collection.current[id].id;
    if (behind)
        follow_up(db, &collection, &SETTINGS_TASK);
}

bool generations_update(Engine *engine, Error *error) {
    SCOPED_ARENA(arena);
    uint32_t count;
    Db *db = store_write(engine->store);
    const CollectionRecord *collections = collections_list(db, &arena, &count);
    for (uint32_t i = 0; i < count; i++)
        update(db, collections[i].name);
    return store_commit(db, error);
}
