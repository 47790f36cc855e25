#include <glib.h>
#include <stdio.h>
#include <sys/resource.h>

#include "engine/settings.h"
#include "engine/signing.h"
#include "engine/threads.h"
#include "server/engine_options.h"
#include "server/files.h"
#include "server/terminal.h"

enum { BATCH = 128 }; /* files whose lines wait in memory, to be printed in order */

static const Option OPTIONS[] = {
    {"method", "NAME", "auto", "spectral, harmonic, views or intrinsic; auto is all that an upload computes"},
    {"settings", "JSON", NULL, "A collection's settings, as far as the built-in vocabularies serve them"},
    {"time", NULL, NULL, "Print only the mean CPU seconds a file, with reading and helper processes"},
    {0},
};

typedef struct {
    Ticket ticket;
    MethodSet methods;
    Signing signings[METHOD_COUNT];
    uint32_t signing_count;
    bool timed;
    char **paths;         /* of the batch at hand, */
    json_t *lines[BATCH]; /* and what is printed for each */
    atomic_uint failures;
} Plan;

static bool choose_methods(const Invocation *invocation, Plan *plan) {
    const char *name = option_text(invocation, "method");
    json_t *given = NULL;
    Settings settings;
    if (!option_object(invocation, "settings", &given) ||
        !settings_parse(given, &settings, invocation->error))
        return false;
    MethodId named = method_named(name);
    if (named == METHOD_COUNT && !g_str_equal(name, "auto") && !measure_named(name, &named))
        return FAIL(invocation->error, ERROR_INVALID_SETTING, "there is no method %s", name);
    plan->methods = named < METHOD_COUNT ? METHOD_BIT(named) : settings_signed(&settings);
    for (MethodId id = 0; id < METHOD_COUNT; id++) {
        if (!(plan->methods & METHOD_BIT(id)))
            continue;
        MethodSettings standard = settings_standard(method_at(id)->settings);
        if (!method_settings_agree(method_at(id), &standard, &settings.of[id], true))
            return FAIL(invocation->error, ERROR_INVALID_SETTING,
                        "these settings of %s need a vocabulary of their own, which a collection learns",
                        method_at(id)->name);
        plan->signings[plan->signing_count++].codebook =
            (Codebook){.method = id, .settings = settings.of[id]};
    }
    return true;
}

static bool describe_file(const Plan *plan, const char *path, Signatures *out, Arena *arena, Error *error) {
    int fd = plain_file_open(path, arena, error);
    Digest digest;
    Signing *signings = NEW_COPY(arena, Signing, plan->signing_count, plan->signings);
    if (fd < 0 || !digest_file(plan->ticket, fd, (ReadOptions){0}, arena, &digest, error) ||
        !sign(plan->ticket, &digest.pieces[0].geometry, signings, plan->signing_count, arena, error))
        return false;
    for (uint32_t i = 0; i < plan->signing_count; i++)
        out->of[signings[i].codebook.method] = signings[i].signature;
    return true;
}

static bool describe_step(void *context, uint32_t index, Arena *arena, Error *error) {
    SCOPED_ARENA(scratch);
    Plan *plan = context;
    const char *path = plan->paths[index];
    Signatures signatures = {0};
    bool done = describe_file(plan, path, &signatures, &scratch, error);
    if (!done) {
        plan->failures++;
        complain(error->code == ERROR_NO_FILE ? NULL : path, error->message);
    }
    if (!plan->timed)
        plan->lines[index] =
            json_kept(json_pack("{so so}", "file", json_text(path), done ? "signatures" : "error",
                                done ? signatures_show(&signatures, plan->methods) : json_error(error)),
                      arena);
    return true;
}

static void describe_batch(Plan *plan, char **paths, uint32_t count) {
    SCOPED_ARENA(arena);
    plan->paths = paths;
    parallel_each(count, pool_options(plan->ticket.pool)->workers + 1, describe_step, plan, &arena,
                  &(Error){0});
    for (uint32_t i = 0; !plan->timed && i < count; i++)
        print_json(plan->lines[i]);
}

static double cpu_seconds(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static ExitCode describe(const Invocation *invocation) {
    uint32_t count = invocation->argument_count;
    Plan plan = {.timed = option_on(invocation, "time")};
    EngineOptions options;
    if (!engine_options_read(invocation, &options) || !choose_methods(invocation, &plan))
        return EXIT_USAGE;
    double before = cpu_seconds(RUSAGE_SELF);
    Pool *pool = pool_new((PoolOptions){options.workers, options.memory, g_get_tmp_dir(), options.log});
    plan.ticket = (Ticket){pool, PRIORITY_TASK, NULL};
    for (uint32_t first = 0; first < count; first += BATCH)
        describe_batch(&plan, invocation->arguments + first, MIN(count - first, BATCH));
    pool_free(pool);
    if (plan.timed && !plan.failures)
        printf("%.6f\n", (cpu_seconds(RUSAGE_SELF) - before + cpu_seconds(RUSAGE_CHILDREN)) / count);
    return !plan.failures ? EXIT_FINE : plan.failures < count ? EXIT_PARTLY : EXIT_FAILED;
}

const Command DESCRIBE_COMMAND = {
    .name = "describe",
    .arguments = "FILE...",
    .fewest = 1,
    .most = UINT32_MAX,
    .summary = "Print the signatures of files, as a line of JSON for each",
    .examples = "  shapeseek describe --method spectral part.stl\n"
                "  shapeseek describe --time models/*.stl\n",
    .options = {OPTIONS, POOL_OPTIONS},
    .run = describe,
};
