#include <glib.h>
#include <math.h>

#include "server/client/client.h"
#include "server/engine_options.h"
#include "server/table.h"
#include "server/terminal.h"

enum { MOST_REGIONS_SHOWN = 20 };

static const Option OPTIONS[] = {
    {"align", "HOW", NULL, "rigid turns and moves A onto B, scaled also resizes it, none leaves it [rigid]"},
    {"tolerance", "LENGTH", NULL, "Ignore smaller deviations; in B's units [0.1% of its size]"},
    {"units", "UNIT", NULL, "What the files' numbers are: mm, cm, m or in"},
    {0},
};

static void show_regions(const json_t *reply, Arena *arena) {
    Table table = table_headed("CHANGE\t>AREA\t>DEVIATION\t>X\t>Y\t>Z", arena);
    const json_t *regions = json_object_get(reply, "regions");
    size_t shown = MIN(json_array_size(regions), MOST_REGIONS_SHOWN);
    for (size_t i = 0; i < shown; i++) {
        const json_t *region = json_array_get(regions, i);
        table_text(&table, json_text_at(region, "change"));
        table_number(&table, json_object_get(region, "area"), "%.5g");
        table_number(&table, json_object_get(region, "deviation"), "%.3g");
        for (int axis = 0; axis < 3; axis++)
            table_number(&table, json_array_get(json_object_get(region, "centre"), axis), "%.4g");
    }
    putchar('\n');
    table_print(&table);
    if (json_number_at(reply, "region_count") > shown)
        printf("and %.0f smaller ones\n", json_number_at(reply, "region_count") - shown);
}

static void show_comparison(const json_t *reply, Arena *arena) {
    const json_t *match = json_object_get(reply, "match"), *coverage = json_object_get(match, "coverage");
    const char *relation = json_text_at(match, "relation");
    printf("Relation:   %s%s", relation ? printable(relation, arena) : "none",
           json_is_true(json_object_get(match, "mirrored")) ? ", mirrored" : "");
    printf(json_number_at(match, "scale") == 1 ? "\n" : ", scaled by %.5g\n", json_number_at(match, "scale"));
    /* Rounded down, so that 100% means all. */
    printf("In common:  %.1f%% of A and %.1f%% of B, within %.3g\n",
           floor(1000 * json_number_at(coverage, "query")) / 10,
           floor(1000 * json_number_at(coverage, "result")) / 10, json_number_at(match, "tolerance"));
    if (!json_number_at(reply, "region_count")) {
        puts("Changes:    none");
        return;
    }
    printf("Changes:    an area of %.5g only in A and %.5g only in B, up to %.3g apart\n",
           json_number_at(reply, "removed_area"), json_number_at(reply, "added_area"),
           json_number_at(reply, "deviation"));
    show_regions(reply, arena);
}

static json_t *ask(const Invocation *invocation) {
    const char *a = invocation->arguments[0], *b = invocation->arguments[1];
    bool a_is_file = names_file(a), b_is_file = names_file(b);
    Client client;
    if (!client_open(invocation, a_is_file && b_is_file ? FOLDER_NOT_NEEDED : FOLDER_MUST_EXIST, &client))
        return NULL;
    Arena *arena = invocation->arena;
    bool takes_units = a_is_file || b_is_file || option_is_flag(invocation, "units");
    HttpCall call = {"POST",
                     arena_printf(arena, "%s/compare", client.collection),
                     {{"align", option_text(invocation, "align")},
                      {"tolerance", option_text(invocation, "tolerance")},
                      {"units", takes_units ? option_text(invocation, "units") : NULL}},
                     .file = a_is_file   ? a
                             : b_is_file ? b
                                         : NULL,
                     .second_file = a_is_file && b_is_file ? b : NULL};
    if (a_is_file != b_is_file) {
        call.parameters[3] = a_is_file ? (Parameter){"after", b} : (Parameter){"before", a};
    } else if (!a_is_file) {
        call.verb = "GET";
        call.path = arena_printf(arena, "%s/compare/%s", client_shape(&client, a, arena), b);
    }
    return client_call(&client, call);
}

static ExitCode compare(const Invocation *invocation) {
    const json_t *reply = ask(invocation);
    const char *a = invocation->arguments[0], *id = names_file(a) ? invocation->arguments[1] : a;
    Error *error = invocation->error;
    if (!reply && error->code == ERROR_NO_COLLECTION && !names_file(id))
        error_set(error, error->code, "%s is no file, and as an id it cannot be looked up: %s", id,
                  error->message);
    return client_finish(invocation, reply, show_comparison);
}

const Command COMPARE_COMMAND = {
    .name = "compare",
    .arguments = "A B",
    .fewest = 2,
    .most = 2,
    .summary = "Align two shapes, each a file or an id, and say where they differ",
    .examples = "  shapeseek compare bracket.stl bracket-v2.stl\n"
                "  shapeseek compare bracket-5d41402abc4b scan.ply --tolerance 0.2 --json\n",
    .options = {OPTIONS, COLLECTION_OPTIONS, CLIENT_OPTIONS, FOLDER_OPTIONS, POOL_OPTIONS},
    .run = compare,
};
