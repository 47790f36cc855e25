#include "engine/signing.h"

#include <glib.h>

#include "engine/settings.h"
#include "engine/summing.h"
#include "engine/threads.h"

enum {
    VOCABULARIES_KEPT = 12,
    MOST_SUMMERS = 4, /* each must unpack and pose the mesh for itself, so more would gain little */
};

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

const void *work_vocabulary(Work *work, const Codebook *codebook, Bytes words) {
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
    return work_vocabulary(work, codebook, parcel_take(&work->in));
}

bool job_sign(Work *work, Error *error) {
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    while (parcel_has_more(&work->in)) {
        Codebook codebook;
        const void *words = signing_take(work, &codebook);
        parcel_put(&work->out, method_sign(method_at(codebook.method), &model.mesh, words, &codebook.settings,
                                           work->arena));
    }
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

static bool sign_in_turn(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count,
                         Arena *arena, Error *error) {
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && codebook_wants_original(&signings[end].codebook) ==
                                  codebook_wants_original(&signings[first].codebook))
            end++;
        if (!sign_some(ticket, geometry, signings + first, end - first, arena, error))
            return false;
    }
    return true;
}

/* The methods that one helper must do whole come first. Whoever is free after them helps with the sum. */
typedef struct {
    Ticket ticket;
    const Geometry *geometry;
    Signing **whole;
    uint32_t whole_count;
    Sum *sum;
} Team;

static bool team_step(void *context, uint32_t index, Arena *arena, Error *error) {
    const Team *team = context;
    return index < team->whole_count
               ? sign_some(team->ticket, team->geometry, team->whole[index], 1, arena, error)
               : sum_help(team->sum, arena, error);
}

static bool sign_side_by_side(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count,
                              uint32_t helpers, Arena *arena, Error *error) {
    Team team = {.ticket = ticket, .geometry = geometry};
    for (Signing *each = signings; each < signings + count; each++)
        if (!team.sum && method_at(each->codebook.method)->summing)
            team.sum = sum_new(ticket, geometry, each, arena);
        else
            *APPEND(arena, team.whole, team.whole_count) = each;
    uint32_t steps = team.whole_count + (team.sum ? MIN(helpers, MOST_SUMMERS) : 0);
    return parallel_each(steps, helpers, team_step, &team, arena, error) &&
           (!team.sum || sum_sign(team.sum, arena, error));
}

bool sign(Ticket ticket, const Geometry *geometry, Signing *signings, uint32_t count, Arena *arena,
          Error *error) {
    uint32_t workers = pool_options(ticket.pool)->workers;
    uint32_t idle =
        ticket.priority == PRIORITY_QUERY ? workers - MIN(pool_load(ticket.pool).busy, workers) : 0;
    if (idle > 1) {
        Error failure;
        if (sign_side_by_side(ticket, geometry, signings, count, idle, arena, &failure))
            return true;
        /* The pool cannot give a share of a sum a second try, or more memory. */
        if (failure.code != ERROR_HELPER_DIED && failure.code != ERROR_OUT_OF_MEMORY) {
            *error = failure;
            return false;
        }
    }
    return sign_in_turn(ticket, geometry, signings, count, arena, error);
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
