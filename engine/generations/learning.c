#include "engine/generations/learning.h"

#include <glib.h>

#include "core/methods/training.h"
#include "engine/threads.h"

enum { LEARNING_SECONDS = 3600 };

typedef struct {
    Codebook codebook;
    uint32_t shapes;  /* that take part */
    uint32_t columns; /* of the sample, when learning */
} Lesson;

bool job_sample(Work *work, Error *error) {
    Lesson lesson = PARCEL_TAKE(&work->in, Lesson);
    Model model;
    if (!geometry_take(work, &model, error))
        return false;
    Matrix share = training_share(method_at(lesson.codebook.method), &model.mesh, &lesson.codebook.settings,
                                  lesson.shapes, work->arena);
    PARCEL_PUT(&work->out, uint32_t, share.columns);
    parcel_put(&work->out, bytes_of(share.values, sizeof(float) * share.rows * share.columns));
    return true;
}

/* Without a sample, as where the method means nothing on any of the shapes, procedural ones stand in. */
bool job_learn(Work *work, Error *error) {
    (void)error;
    Lesson lesson = PARCEL_TAKE(&work->in, Lesson);
    const Method *method = method_at(lesson.codebook.method);
    Matrix sample = {0};
    while (parcel_has_more(&work->in)) {
        Bytes share = parcel_take(&work->in);
        training_append(
            &sample,
            (Matrix){(float *)share.data, share.size / sizeof(float) / lesson.columns, lesson.columns},
            work->arena);
    }
    parcel_put(&work->out, sample.rows
                               ? method->train(sample, &lesson.codebook.settings, work->arena)
                               : learn_from_procedural(method, &lesson.codebook.settings, work->arena));
    return true;
}

/* One shape's share of one method's sample. */
typedef struct {
    uint32_t signing, shapes;
    int64_t row;
    uint32_t columns;
    Bytes values;
} Draw;

typedef struct {
    Run *run;
    Signing *signings;
    Draw *draws;
    uint32_t draw_count;
    atomic_uint drawn;
    float share;
} Course;

static bool draw(const Call *call, const Codebook *codebook, Draw *draw, Arena *keep) {
    Shape shape;
    Db *db = store_read(call->engine->store);
    bool there = shapes_at(db, draw->row, call->arena, &shape);
    if (!store_done(db, call->error))
        return false;
    if (!there)
        return true;
    Geometry geometry;
    bool original = codebook_wants_original(codebook);
    if (!geometry_load(call->ticket, call->engine->store, &shape, original, call->arena, &geometry,
                       call->error))
        return call->error->code == ERROR_NO_FILE; /* it has just been deleted */
    Job job = {.kind = JOB_SAMPLE, .input = {.arena = call->arena}};
    PARCEL_PUT(&job.input, Lesson, {*codebook, draw->shapes, 0});
    geometry_put(&job.input, &geometry, original);
    Parcel reply;
    if (!pool_run(call->ticket, &job, &reply, call->error))
        return is_fault_of_file(call->error); /* the sample can do without it */
    draw->columns = PARCEL_TAKE(&reply, uint32_t);
    Bytes values = parcel_take(&reply);
    draw->values = bytes_of(NEW_COPY(keep, uint8_t, values.size, values.data), values.size);
    return true;
}

static bool draw_step(void *context, uint32_t index, Arena *arena, Error *error) {
    Course *course = context;
    SCOPED_ARENA(scratch);
    Call call = call_apart(&course->run->call, &scratch, error);
    course->run->progress = course->share * course->drawn++ / course->draw_count;
    return draw(&call, &course->signings[course->draws[index].signing].codebook, &course->draws[index],
                arena);
}

static bool learn_step(void *context, uint32_t index, Arena *arena, Error *error) {
    const Course *course = context;
    Signing *signing = &course->signings[index];
    if (signing->codebook.origin == ORIGIN_BUILT_IN || signing->words.size)
        return true;
    Lesson *lesson = NEW_COPY(arena, Lesson, 1, &(Lesson){.codebook = signing->codebook});
    Job job = {.kind = JOB_LEARN, .input = {.arena = arena}, .seconds = LEARNING_SECONDS};
    parcel_put(&job.input, bytes_of(lesson, sizeof *lesson));
    for (const Draw *each = course->draws; each < course->draws + course->draw_count; each++)
        if (each->signing == index && each->values.size) {
            lesson->columns = each->columns;
            parcel_put(&job.input, each->values);
        }
    Parcel reply;
    if (!pool_run(course->run->call.ticket, &job, &reply, error))
        return false;
    signing->words = parcel_take(&reply);
    return true;
}

bool learn(Run *run, RowList shapes, Signing *signings, uint32_t count, float share) {
    const Call *call = &run->call;
    Course course = {.run = run, .signings = signings, .share = share};
    for (uint32_t i = 0; i < count; i++) {
        if (signings[i].codebook.origin != ORIGIN_COLLECTION || signings[i].words.size)
            continue;
        uint32_t taken = MIN(shapes.count, method_at(signings[i].codebook.method)->training_shapes);
        for (uint64_t k = 0; k < taken; k++)
            *APPEND(call->arena, course.draws, course.draw_count) =
                (Draw){.signing = i, .shapes = taken, .row = shapes.at[k * shapes.count / taken]};
    }
    uint32_t threads = call->engine->options.workers + 1;
    return parallel_each(course.draw_count, threads, draw_step, &course, call->arena, call->error) &&
           parallel_each(count, threads, learn_step, &course, call->arena, call->error);
}
