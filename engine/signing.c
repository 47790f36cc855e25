#include "engine/signing.h"

#include <glib.h>

#include "core/base/share.h"
#include "engine/settings.h"

enum { VOCABULARIES_KEPT = 12 };
_Static_assert(VOCABULARIES_KEPT >= 2 * METHOD_COUNT, "one job signs for two generations");

/* The vocabularies that a helper has laid out. */
typedef struct {
    uint64_t clock;
    struct Loaded {
        Codebook codebook;
        const void *words;
        uint64_t used; /* 0: the place is free */
        Arena arena;
    } at[VOCABULARIES_KEPT];
} Shelf;

static bool same_vocabulary(const Codebook *a, const Codebook *b) {
    if (a->origin != ORIGIN_BUILT_IN || b->origin != ORIGIN_BUILT_IN)
        return a->id == b->id;
    return a->method == b->method &&
           method_settings_agree(method_at(a->method), &a->settings, &b->settings, false);
}

static const void *vocabulary_of(Work *work, const Codebook *codebook, Bytes words) {
    if (!*work->memory)
        *work->memory = g_new0(Shelf, 1);
    Shelf *shelf = *work->memory;
    struct Loaded *oldest = shelf->at;
    for (struct Loaded *each = shelf->at; each < shelf->at + VOCABULARIES_KEPT; each++) {
        if (each->used && same_vocabulary(&each->codebook, codebook)) {
            each->used = ++shelf->clock;
            return each->words;
        }
        oldest = each->used < oldest->used ? each : oldest;
    }
    const Method *method = method_at(codebook->method);
    arena_clear(&oldest->arena);
    if (codebook->origin == ORIGIN_BUILT_IN)
        words = method->builtin();
    else
        words.data = NEW_COPY(&oldest->arena, uint8_t, words.size, words.data);
    oldest->codebook = *codebook;
    oldest->words = method->load(words, &oldest->codebook.settings, &oldest->arena);
    oldest->used = ++shelf->clock;
    return oldest->words;
}

void signing_put(Parcel *parcel, const Signing *signing) {
    PARCEL_PUT(parcel, Codebook, signing->codebook);
    parcel_put(parcel, signing->words);
}

const void *signing_take(Work *work, Codebook *codebook) {
    *codebook = PARCEL_TAKE(&work->in, Codebook);
    return vocabulary_of(work, codebook, parcel_take(&work->in));
}

typedef struct {
    const Mesh *mesh;
    Codebook codebook;
    const void *vocabulary;
    Bytes signature;
} Order;

static void sign_one(void *orders, uint32_t index, Arena *arena) {
    Order *order = (Order *)orders + index;
    order->signature = method_sign(method_at(order->codebook.method), order->mesh, order->vocabulary,
                                   &order->codebook.settings, arena);
}

bool job_sign(Work *work, Error *error) {
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    Order *orders = NULL;
    uint32_t count = 0;
    while (parcel_has_more(&work->in)) {
        Order *order = APPEND(work->arena, orders, count);
        order->mesh = &model.mesh;
        order->vocabulary = signing_take(work, &order->codebook);
    }
    share_out(count, sign_one, orders, work->arena);
    for (uint32_t i = 0; i < count; i++)
        parcel_put(&work->out, orders[i].signature);
    return true;
}

bool codebook_wants_original(const Codebook *codebook) {
    const Method *method = method_at(codebook->method);
    return method->wants_original && method->wants_original(&codebook->settings);
}

/* One job. The codebooks agree on whether they want the original. */
static bool sign_some(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count,
                      Arena *arena, Error *error) {
    Job job = {.kind = JOB_SIGN, .input = {.arena = arena}};
    geometry_put(&job.input, geometry, codebook_wants_original(&signings->codebook));
    for (uint32_t i = 0; i < count; i++)
        signing_put(&job.input, &signings[i]);
    Parcel reply;
    if (!pool_run(ticket, &job, &reply, error))
        return false;
    for (uint32_t i = 0; i < count; i++)
        signings[i].signature = parcel_take(&reply);
    return true;
}

bool sign(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count, Arena *arena,
          Error *error) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && codebook_wants_original(&signings[end].codebook) ==
                                  codebook_wants_original(&signings[first].codebook))
            end++;
        if (!sign_some(ticket, geometry, signings + first, end - first, arena, error))
            return false;
    }
    return true;
}

json_t *signatures_show(const Signatures *signatures, MethodSet methods) {
    json_t *shown = json_object();
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (methods & METHOD_BIT(id))
            json_object_set_new(shown, method_at(id)->name,
                                signatures->of[id].size ? method_at(id)->show(signatures->of[id])
                                                        : json_null());
    return shown;
}
