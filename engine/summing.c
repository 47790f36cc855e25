#include "engine/summing.h"

#include "engine/threads.h"

static const Summing *summing_of(const Codebook *codebook) {
    return method_at(codebook->method)->summing;
}

static size_t totals_size(const Summing *summing) {
    return summing->totals * sizeof(uint32_t);
}

Sum *sum_new(Ticket ticket, const Geometry *geometry, Signing *signing, Arena *arena) {
    Sum *sum = NEW(arena, Sum, 1);
    *sum = (Sum){ticket, geometry, signing, .lock = PTHREAD_MUTEX_INITIALIZER,
                 .totals = NEW(arena, uint32_t, summing_of(&signing->codebook)->totals)};
    return sum;
}

static uint32_t next_turn(void *work) {
    return work_turn(work);
}

bool job_sum(Work *work, Error *error) {
    Codebook codebook;
    const void *words = signing_take(work, &codebook);
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    const Summing *summing = summing_of(&codebook);
    uint32_t *totals = NEW(work->arena, uint32_t, summing->totals);
    summing->add(&model.mesh, words, (Turns){next_turn, work}, totals, work->arena);
    parcel_put(&work->out, bytes_of(totals, totals_size(summing)));
    return true;
}

bool sum_help(Sum *sum, Arena *arena, Error *error) {
    const Summing *summing = summing_of(&sum->signing->codebook);
    if (sum->turns >= summing->slices)
        return true;
    Job job = {.kind = JOB_SUM, .input = {.arena = arena}, .turns = &sum->turns};
    signing_put(&job.input, sum->signing);
    geometry_put(&job.input, sum->geometry, false);
    Parcel reply;
    if (!pool_run(sum->ticket, &job, &reply, error))
        return false;
    const uint32_t *totals = parcel_take_sized(&reply, totals_size(summing));
    LOCKED(&sum->lock);
    for (uint32_t i = 0; i < summing->totals; i++)
        sum->totals[i] += totals[i];
    return true;
}

bool job_sign_sum(Work *work, Error *error) {
    (void)error;
    Codebook codebook;
    const void *words = signing_take(work, &codebook);
    const Summing *summing = summing_of(&codebook);
    const uint32_t *totals = parcel_take_sized(&work->in, totals_size(summing));
    parcel_put(&work->out, summing->encode(totals, words, work->arena));
    return true;
}

bool sum_sign(const Sum *sum, Arena *arena, Error *error) {
    Job job = {.kind = JOB_SIGN_SUM, .input = {.arena = arena}};
    signing_put(&job.input, sum->signing);
    parcel_put(&job.input, bytes_of(sum->totals, totals_size(summing_of(&sum->signing->codebook))));
    Parcel reply;
    if (!pool_run(sum->ticket, &job, &reply, error))
        return false;
    sum->signing->signature = parcel_take(&reply);
    return true;
}
