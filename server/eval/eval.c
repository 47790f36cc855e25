/* shapeseek eval: the papers' experiments, on the engine that the server runs. */
#include <glib.h>

#include "core/rank/auto.h"
#include "engine/generations/generations.h"
#include "engine/search/search.h"
#include "engine/settings.h"
#include "server/engine_options.h"
#include "server/eval/report.h"
#include "server/eval/scores.h"
#include "server/terminal.h"

static const Option OPTIONS[] = {
    {"method", "NAME", "auto", "A method of searching; repeat it, or use commas, to compare several"},
    {"train", NULL, NULL, "Learn the vocabularies from the set first"},
    {"settings", "JSON", NULL, "Settings of the collection"},
    {"seed", "N", "1", "For the random rotation that each shape gets"},
    {"as-posed", NULL, NULL, "Rotate no shape"},
    {"queries", "DIR", NULL, "Score the queries that DIR/truth.json lists, by NDCG"},
    {"depth", "N", "20", "The results of each such query that count"},
    {"svg", "FILE", NULL, "Draw precision against recall or, for queries, NDCG against rank"},
    {"json", NULL, NULL, "Print JSON, with the curves"},
    {0},
};

typedef struct {
    BenchOptions bench;
    const char **methods;
    uint32_t method_count, depth;
} Plan;

static bool read_methods(const Invocation *invocation, Plan *plan, MethodSet *needed) {
    Arena *arena = invocation->arena;
    for (const char **text = option_texts(invocation, "method"); *text; text++)
        for (char *rest = arena_printf(arena, "%s", *text), *name; (name = strsep(&rest, ","));) {
            MethodId id = METHOD_COUNT;
            if (!g_str_equal(name, "auto") && !measure_named(name, &id))
                return FAIL(invocation->error, ERROR_INVALID_SETTING, "there is no method \"%.60s\": try %s",
                            name, choices_listed(measure_names(arena), arena));
            *needed |= id < METHOD_COUNT ? METHOD_BIT(id) : AUTO_METHODS;
            *APPEND(arena, plan->methods, plan->method_count) = name;
        }
    return true;
}

/* The user's settings, over ones that compute only what the methods need. */
static bool read_settings(const Invocation *invocation, MethodSet needed, Plan *plan) {
    json_t *given = json_kept(json_object(), invocation->arena);
    if (!option_object(invocation, "settings", &given))
        return false;
    json_t *lean = json_kept(json_pack("{s[] s[s]}", "methods", "modes", "similar"), invocation->arena);
    for (MethodId id = 0; id < METHOD_COUNT; id++)
        if (needed & METHOD_BIT(id))
            json_array_append_new(json_object_get(lean, "methods"), json_string(method_at(id)->name));
    plan->bench.settings = json_kept(json_patched(lean, given), invocation->arena);
    Settings settings;
    return settings_parse(plan->bench.settings, &settings, invocation->error) &&
           (!settings.split_parts ||
            FAIL(invocation->error, ERROR_INVALID_SETTING, "eval scores whole files, so it takes no split"));
}

static bool is_cla(const char *path) {
    return g_str_has_suffix(path, ".cla") || g_str_has_suffix(path, ".CLA");
}

static bool read_plan(const Invocation *invocation, Plan *plan) {
    *plan = (Plan){
        .bench = {.train = option_on(invocation, "train"), .as_posed = option_on(invocation, "as-posed")}};
    if (invocation->argument_count == 2 && !is_cla(invocation->arguments[0]))
        return FAIL(invocation->error, ERROR_INVALID_SETTING,
                    "eval takes one folder, or a .cla file and then its models' folder");
    MethodSet needed = 0;
    return engine_options_read(invocation, &plan->bench.engine) && read_methods(invocation, plan, &needed) &&
           read_settings(invocation, needed, plan) &&
           option_count(invocation, "seed", 0, UINT32_MAX, &plan->bench.seed) &&
           option_count(invocation, "depth", 1, LARGEST_LIMIT, &plan->depth);
}

static bool read_set(const Invocation *invocation, EvalSet *set) {
    const char *path = invocation->arguments[0], *queries = option_text(invocation, "queries");
    const char *models = invocation->argument_count == 2 ? invocation->arguments[1] : NULL;
    Arena *arena = invocation->arena;
    Error *error = invocation->error;
    if (!(is_cla(path) ? eval_set_of_cla(path, models, arena, set, error)
                       : eval_set_of_folders(path, arena, set, error)))
        return false;
    if (!queries && set->member_count == set->class_count)
        return FAIL(
            error, ERROR_TOO_FEW_SHAPES,
            "no class of %s has two files: put each class in a folder of its own, or give a .cla file", path);
    if (option_on(invocation, "train") && set->member_count < FEWEST_TO_TRAIN)
        return FAIL(error, ERROR_TOO_FEW_SHAPES, "training needs %d shapes, and the set has %u",
                    FEWEST_TO_TRAIN, set->member_count);
    return !queries || eval_set_add_queries(set, queries, arena, error);
}

static json_t *measure(const Plan *plan, EvalSet *set, Arena *arena, Error *error) {
    SCOPED_ARENA(scratch);
    Bench bench;
    if (!bench_open(set, plan->bench, &scratch, &bench, error))
        return NULL;
    json_t *results = json_kept(json_array(), arena);
    for (uint32_t i = 0; i < plan->method_count; i++)
        if (!(set->query_count ? score_queries(&bench, plan->methods[i], plan->depth, results, error)
                               : score_classes(&bench, plan->methods[i], results, error)))
            return NULL;
    return json_kept(json_pack("{si sO}", "shapes", bench.stored_count, "results", results), arena);
}

static bool write_chart(const char *path, const json_t *results, uint32_t query_depth, Error *error) {
    FILE *file = fopen(path, "we");
    if (file && query_depth)
        draw_ndcg(results, query_depth, file);
    else if (file)
        draw_precision_recall(results, file);
    return (file && fclose(file) == 0) || FAIL(error, ERROR_STORAGE, "cannot write %s: %m", path);
}

static ExitCode eval(const Invocation *invocation) {
    Plan plan;
    EvalSet set;
    if (!read_plan(invocation, &plan))
        return EXIT_USAGE;
    const json_t *report =
        read_set(invocation, &set) ? measure(&plan, &set, invocation->arena, invocation->error) : NULL;
    if (!report)
        return EXIT_FAILED;

    const json_t *results = json_object_get(report, "results");
    if (option_on(invocation, "json"))
        print_json(report);
    else if (set.query_count)
        print_query_scores(results, plan.depth);
    else
        print_class_scores(results);
    const char *chart = option_text(invocation, "svg");
    return !chart || write_chart(chart, results, set.query_count ? plan.depth : 0, invocation->error)
               ? EXIT_FINE
               : EXIT_FAILED;
}

const Command EVAL_COMMAND = {
    .name = "eval",
    .arguments = "FOLDER | FILE.cla [FOLDER]",
    .fewest = 1,
    .most = 2,
    .summary = "Score methods on a benchmark: a folder of class folders, or a Princeton .cla file",
    .examples = "  shapeseek eval shrec07 --method spectral,harmonic --train --svg curves.svg\n"
                "  shapeseek eval benchmark/classification/v1/base/test.cla --method harmonic\n"
                "  shapeseek eval mcgill --method spectral --settings '{\"spectral\": {\"words\": 300}}'\n"
                "  shapeseek eval shrec07 --queries hybrids\n",
    .options = {OPTIONS, POOL_OPTIONS},
    .run = eval,
};
