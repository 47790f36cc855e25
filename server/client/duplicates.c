#include "api/csv.h"
#include "server/engine_options.h"
#include "server/import/advice.h"
#include "server/table.h"
#include "server/terminal.h"

static const Option OPTIONS[] = {
    {"csv", NULL, NULL, "Print CSV, with a row for each shape"},
    {"filter", "FILTER", NULL, "Only shapes that pass, such as 'name STARTS WITH toys/'"},
    {"last", NULL, NULL, "Print the groups of the last run, without grouping anew"},
    {"dismissed", NULL, NULL, "Print the groups that were dismissed"},
    {"dismiss", "GROUP", NULL, "Dismiss a group, until a shape joins it or one of its files changes"},
    {"undismiss", "GROUP", NULL, "Bring a dismissed group back"},
    {0},
};

static bool is_spare(const json_t *shape) {
    return g_strcmp0(json_text_at(shape, "advice"), "spare") == 0;
}

/* The path tells namesakes from two folders apart; but an archive's entry has only its name. */
static const char *whereabouts(const json_t *shape, Arena *arena) {
    const char *path = json_text_at(shape, "path"), *name = json_text_at(shape, "name");
    if (!path || !name)
        return arena_printf(arena, "%s (id %s)", name ? name : "", json_text_at(shape, "id"));
    return g_str_has_suffix(path, name) ? path : arena_printf(arena, "%s (%s)", path, name);
}

static void show_groups(const json_t *reply, Arena *arena) {
    Table table = table_headed("GROUP\tRELATION\tADVICE\t>SIZE\tFILE", arena);
    const json_t *groups = json_object_get(reply, "groups"), *group, *shape;
    size_t g, s;
    json_array_foreach (groups, g, group)
        json_array_foreach (json_object_get(group, "shapes"), s, shape) {
            table_text(&table, s ? NULL : json_text_at(group, "id"));
            table_text(&table, s ? NULL : json_text_at(group, "relation"));
            table_text(&table, json_text_at(shape, "advice"));
            table_text(&table, shown_bytes(json_number_at(shape, "bytes"), arena));
            table_text(&table, whereabouts(shape, arena));
        }
    if (!g) {
        puts("There are no groups.");
        return;
    }
    table_print(&table);
    printf("\n%zu group%s", g, g == 1 ? "" : "s");
    printf(json_object_get(reply, "spare_bytes") ? "; the spare files take %s.\n" : ".\n",
           shown_bytes(json_number_at(reply, "spare_bytes"), arena));
}

/* It may well be printed to a terminal. */
static void show_csv(const json_t *reply, Arena *arena) {
    static const char *const MEMBERS[] = {"advice", "path", "name", "id", "bytes", "sha256", NULL};
    fputs(csv_of_groups(json_object_get(reply, "groups"), MEMBERS, printable, arena), stdout);
}

static void show_dismissal(const json_t *reply, Arena *arena) {
    (void)arena;
    puts(json_is_true(json_object_get(reply, "dismissed")) ? "The group is dismissed."
                                                           : "The group is back.");
}

/* A key that may only search does not learn where files live, and gets no advice. */
static bool add_advice(const Client *client, json_t *reply) {
    Stock stock;
    if (!stock_load(client, &stock))
        return client->invocation->error->code == ERROR_FORBIDDEN;
    const char *machine = this_machine(client->invocation->arena);
    json_int_t spare = 0;
    json_t *group, *shape;
    size_t g, s;
    json_array_foreach (json_object_get(reply, "groups"), g, group) {
        advise(json_object_get(group, "shapes"), &stock, machine);
        json_array_foreach (json_object_get(group, "shapes"), s, shape)
            spare += is_spare(shape) ? json_integer_value(json_object_get(shape, "bytes")) : 0;
    }
    json_object_set_new(reply, "spare_bytes", json_integer(spare));
    return true;
}

static bool group_anew(const Client *client, const char *path) {
    SCOPED_ARENA(arena);
    return client_call(
        client,
        (HttpCall){"POST", path, {{"wait", "1"}}, .progress = progress_new("Grouping", 1, NULL, &arena)});
}

static json_t *list(const Client *client) {
    const Invocation *invocation = client->invocation;
    const char *path = arena_printf(invocation->arena, "%s/duplicates", client->collection);
    bool dismissed = option_on(invocation, "dismissed");
    if (!dismissed && !option_on(invocation, "last") && !group_anew(client, path))
        return NULL;
    HttpCall call = {"GET", path,
                     .parameters = {{"limit", "1000"},
                                    {"filter", option_text(invocation, "filter")},
                                    {"dismissed", dismissed ? "true" : NULL}}};
    json_t *reply = http_list(client->http, call, "groups", invocation->arena, invocation->error);
    return reply && add_advice(client, reply) ? reply : NULL;
}

static ExitCode duplicates(const Invocation *invocation) {
    const char *dismiss = option_text(invocation, "dismiss"),
               *group = dismiss ? dismiss : option_text(invocation, "undismiss");
    Client client;
    if (!client_open(invocation, FOLDER_MUST_EXIST, &client))
        return client_finish(invocation, NULL, show_groups);
    if (!group)
        return client_finish(invocation, list(&client),
                             option_on(invocation, "csv") ? show_csv : show_groups);
    const char *path = arena_printf(invocation->arena, "%s/duplicates/%s/dismissal", client.collection,
                                    http_escaped(group, invocation->arena));
    return client_finish(invocation,
                         client_call(&client, (HttpCall){dismiss ? "PUT" : "DELETE", .path = path}),
                         show_dismissal);
}

const Command DUPLICATES_COMMAND = {
    .name = "duplicates",
    .arguments = "",
    .summary = "Group the shapes that can stand in for each other, and say which file to keep",
    .examples = "  shapeseek duplicates\n"
                "  shapeseek duplicates --last --csv > duplicates.csv\n"
                "  shapeseek duplicates --dismiss 17\n",
    .options = {OPTIONS, COLLECTION_OPTIONS, CLIENT_OPTIONS, FOLDER_OPTIONS, POOL_OPTIONS},
    .run = duplicates,
};
