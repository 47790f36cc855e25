#include "engine/search/search.h"

#include <glib.h>

#include "api/handlers.h"
#include "engine/threads.h"

static const double LARGEST_SIZE_WITHIN = 100;

static bool read_method(Request *request, SearchOptions *options) {
    const char **names = measure_names(&request->arena);
    int choice = 0;
    if (!parameter_choice(request, "method", names, &choice))
        return false;
    options->method = choice ? names[choice] : NULL;
    return !choice || options->mode == MODE_SIMILAR ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER, "method is for mode=similar alone");
}

static bool read_distinct(Request *request, SearchOptions *options) {
    static const char *const MEMBERS[] = {"name", "sha256", "format", "parent", NULL};
    const char *field = options->distinct = parameter(request, "distinct");
    return !field || g_strv_contains(MEMBERS, field) ||
           (g_str_has_prefix(field, "metadata.") && !g_str_has_suffix(field, ".")) ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER, "distinct takes metadata.NAME, %s",
                choices_listed(MEMBERS, &request->arena));
}

static bool read_options(Request *request, SearchOptions *options) {
    int mode = MODE_SIMILAR;
    if (!parameter_choice(request, "mode", MODE_NAMES, &mode))
        return false;
    *options =
        (SearchOptions){.mode = mode, .limit = STANDARD_LIMIT, .sized = parameter(request, "size_within")};
    return read_method(request, options) && read_distinct(request, options) &&
           parameter_count(request, "limit", 1, LARGEST_LIMIT, &options->limit) &&
           parameter_filter(request, &options->filter) &&
           parameter_number(request, "size_within", 0, LARGEST_SIZE_WITHIN, &options->size_within) &&
           parameter_number(request, "min_similarity", 0, 1, &options->min_similarity);
}

static bool reply_results(Request *request, json_t *results, double started) {
    double milliseconds = round(1e4 * (clock_now() - started)) / 10;
    return results && reply_json(request, MHD_HTTP_OK,
                                 json_kept(json_pack("{sO sf}", "results", results, "took_ms", milliseconds),
                                           &request->arena));
}

bool get_similar(Request *request) {
    SearchOptions options;
    double started = clock_now();
    return read_options(request, &options) &&
           reply_results(request, search_by_shape(&request->call, request->id, &options), started);
}

bool post_search(Request *request) {
    SearchOptions options;
    double started = clock_now(), unit = 0;
    return read_options(request, &options) && parameter_unit(request, &unit) &&
           reply_results(request, search_by_file(&request->call, request->files[0].spool, unit, &options),
                         started);
}
