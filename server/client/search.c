#include <glib.h>

#include "server/client/client.h"
#include "server/engine_options.h"
#include "server/table.h"
#include "server/terminal.h"

/* Each is the parameter of the same name. */
static const Option OPTIONS[] = {
    {"mode", "MODE", NULL, "similar ranks by likeness; copy and part give verified matches [similar]"},
    {"method", "NAME", NULL,
     "For similar: auto, spectral, spectral-standard, spectral-spatial, harmonic, harmonic-abs, views or "
     "intrinsic [auto]"},
    {"limit", "N", NULL, "The most results [10]"},
    {"filter", "FILTER", NULL, "Only shapes that pass, such as 'metadata.owner = ada AND triangles < 5000'"},
    {"size-within", "SHARE", NULL, "0.1 keeps shapes within 10% of the query's size on each side"},
    {"distinct", "FIELD", NULL, "Only the best result for each value of a field, such as metadata.model"},
    {"min-similarity", "N", NULL, "Drop weaker results; from 0 to 1"},
    {"units", "UNIT", NULL, "What the file's numbers are: mm, cm, m or in"},
    {0},
};
_Static_assert(COUNT_OF(OPTIONS) <= MOST_PARAMETERS, "a call must hold them all");

static void show_results(const json_t *reply, Arena *arena) {
    Table table =
        table_headed(">SCORE\t>SIMILARITY\tRELATION\t>OF QUERY\t>OF RESULT\t>SCALE\tHAND\tNAME\tID", arena);
    size_t i;
    const json_t *result;
    json_array_foreach (json_object_get(reply, "results"), i, result) {
        const json_t *match = json_object_get(result, "match"),
                     *coverage = json_object_get(match, "coverage");
        table_number(&table, json_object_get(result, "score"), "%.3f");
        table_number(&table, json_object_get(result, "similarity"), "%.3f");
        table_text(&table, json_text_at(match, "relation"));
        table_number(&table, json_object_get(coverage, "query"), "%.2f");
        table_number(&table, json_object_get(coverage, "result"), "%.2f");
        table_number(&table, json_object_get(match, "scale"), "%.4g");
        table_text(&table, json_is_true(json_object_get(match, "mirrored")) ? "mirrored" : NULL);
        table_text(&table, json_text_at(result, "name"));
        table_text(&table, json_text_at(result, "id"));
    }
    if (i)
        table_print(&table);
    else
        puts("Nothing matches.");
}

/* The environment and the file serve every search, so their units do not spoil one by id, nor their method
 * one for copies. */
static const char *value_for(const Invocation *invocation, const char *name, bool by_file) {
    const char *mode = option_text(invocation, "mode");
    bool applies = g_str_equal(name, "units")    ? by_file
                   : g_str_equal(name, "method") ? !mode || g_str_equal(mode, "similar")
                                                 : true;
    return applies || option_is_flag(invocation, name) ? option_text(invocation, name) : NULL;
}

static json_t *ask(const Client *client, const char *query) {
    const Invocation *invocation = client->invocation;
    Arena *arena = invocation->arena;
    HttpCall call = {"POST", arena_printf(arena, "%s/search", client->collection), .file = query};
    if (!names_file(query))
        call =
            (HttpCall){"GET", .path = arena_printf(arena, "%s/similar", client_shape(client, query, arena))};
    for (int i = 0; OPTIONS[i].name; i++)
        call.parameters[i] = (Parameter){g_strdelimit(arena_printf(arena, "%s", OPTIONS[i].name), "-", '_'),
                                         value_for(invocation, OPTIONS[i].name, call.file)};
    json_t *reply = client_call(client, call);
    if (!reply && invocation->error->code == ERROR_NO_SHAPE)
        error_set(invocation->error, ERROR_NO_SHAPE, "%s is neither a file nor the id of a shape", query);
    return reply;
}

static ExitCode search(const Invocation *invocation) {
    Client client;
    bool open = client_open(invocation, FOLDER_MUST_EXIST, &client);
    return client_finish(invocation, open ? ask(&client, invocation->arguments[0]) : NULL, show_results);
}

const Command SEARCH_COMMAND = {
    .name = "search",
    .arguments = "FILE|ID",
    .fewest = 1,
    .most = 1,
    .summary = "Find the shapes that are like a file, or like a stored shape",
    .examples = "  shapeseek search bracket.stl\n"
                "  shapeseek search fragment.stl --mode part\n"
                "  shapeseek search gear.step --size-within 0.05 --limit 3 --json\n",
    .options = {OPTIONS, COLLECTION_OPTIONS, CLIENT_OPTIONS, FOLDER_OPTIONS, POOL_OPTIONS},
    .run = search,
};
