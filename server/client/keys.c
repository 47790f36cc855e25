#include <glib.h>

#include "server/client/client.h"
#include "server/engine_options.h"
#include "server/table.h"
#include "server/terminal.h"

static const double HIGHEST_RATE = 1e6;

static const Option OPTIONS[] = {
    {"role", "ROLE", "search", "What a new key may do: search, write or admin"},
    {"name", "TEXT", NULL, "A note of who holds it"},
    {"collections", "LIST", NULL, "The collections that it reaches, with commas between them [all]"},
    {"filter", "FILTER", NULL, "It sees and writes only shapes that pass, such as 'metadata.owner = ada'"},
    {"geometry", NULL, NULL, "It may download files and previews, as an admin key may anyway"},
    {"key-rate", "N", NULL, "Its requests a second [the server's rate]"},
    {"expires-at", "DATE", NULL, "When it ends, such as 2030-01-31T12:00:00Z [never]"},
    {0},
};

static const char *listed(const json_t *names, Arena *arena) {
    const char *list = names && !json_is_null(names) ? "" : "all";
    for (size_t i = 0; i < json_array_size(names); i++)
        list = arena_printf(arena, "%s%s%s", list, i ? "," : "", json_string_value(json_array_get(names, i)));
    return list;
}

static void show_keys(const json_t *reply, Arena *arena) {
    Table table =
        table_headed("ID\tROLE\tNAME\tCOLLECTIONS\tGEOMETRY\t>RATE\tEXPIRES\tREVOKED\tFILTER", arena);
    size_t i;
    const json_t *key;
    json_array_foreach (json_object_get(reply, "keys"), i, key) {
        table_text(&table, json_text_at(key, "id"));
        table_text(&table, json_text_at(key, "role"));
        table_text(&table, json_text_at(key, "name"));
        table_text(&table, listed(json_object_get(key, "collections"), arena));
        table_text(&table, json_is_true(json_object_get(key, "geometry")) ? "yes" : "no");
        table_number(&table, json_object_get(key, "rate"), "%g");
        table_text(&table, json_text_at(key, "expires_at"));
        table_text(&table, json_text_at(key, "revoked_at"));
        table_text(&table, json_text_at(key, "filter"));
    }
    if (i)
        table_print(&table);
    else
        puts("There are no keys.");
}

/* The secret stands alone on standard output, for KEY=$(shapeseek keys create). */
static void show_created(const json_t *key, Arena *arena) {
    puts(printable(json_text_at(key, "key"), arena));
    fprintf(stderr, "This key has the id %s. Keep it now: it cannot be shown again.\n",
            printable(json_text_at(key, "id"), arena));
}

static void show_revoked(const json_t *key, Arena *arena) {
    printf("The key %s is revoked.\n", printable(json_text_at(key, "id"), arena));
}

static json_t *create(const Client *client) {
    const Invocation *invocation = client->invocation;
    double rate = 0;
    if (!option_number(invocation, "key-rate", 0, HIGHEST_RATE, &rate))
        return NULL;
    json_t *wishes =
        json_pack("{so* so* sf}", "collections", option_list(invocation, "collections"), "geometry",
                  option_on(invocation, "geometry") ? json_true() : NULL, "rate", rate);
    json_object_set_new(wishes, "role", json_text(option_text(invocation, "role")));
    json_object_set_new(wishes, "name", json_text(option_text(invocation, "name")));
    json_object_set_new(wishes, "filter", json_text(option_text(invocation, "filter")));
    json_object_set_new(wishes, "expires_at", json_text(option_text(invocation, "expires-at")));
    const json_t *before = client_call(client, (HttpCall){"GET", .path = "/v1/keys"});
    json_t *key =
        client_call(client, (HttpCall){"POST", "/v1/keys", .json = json_kept(wishes, invocation->arena)});
    if (key && !json_array_size(json_object_get(before, "keys")) && !option_text(invocation, "key"))
        complain(NULL,
                 "from now on this server wants a key with every request; SHAPESEEK_ADMIN_KEY, set where "
                 "it starts, is one that may do everything");
    return key;
}

static ExitCode keys(const Invocation *invocation) {
    const char *action = invocation->arguments[0];
    bool creates = g_str_equal(action, "create"), revokes = g_str_equal(action, "revoke");
    if (!(creates || revokes || g_str_equal(action, "list")) || invocation->argument_count != 1u + revokes) {
        error_set(invocation->error, ERROR_INVALID_SETTING, "keys takes create, list, or revoke with an id");
        return client_finish(invocation, NULL, show_keys);
    }
    Client client;
    if (!client_open(invocation, creates ? FOLDER_MAY_BE_MADE : FOLDER_MUST_EXIST, &client))
        return client_finish(invocation, NULL, show_keys);
    if (creates)
        return client_finish(invocation, create(&client), show_created);
    if (!revokes)
        return client_finish(invocation, client_call(&client, (HttpCall){"GET", .path = "/v1/keys"}),
                             show_keys);
    const char *path = arena_printf(invocation->arena, "/v1/keys/%s",
                                    http_escaped(invocation->arguments[1], invocation->arena));
    return client_finish(invocation, client_call(&client, (HttpCall){"DELETE", .path = path}), show_revoked);
}

const Command KEYS_COMMAND = {
    .name = "keys",
    .arguments = "create | list | revoke ID",
    .fewest = 1,
    .most = 2,
    .summary = "Make, list and revoke the keys of a server",
    .examples = "  shapeseek keys create --role admin --name ada\n"
                "  shapeseek keys create --collections shop --filter 'metadata.public = true'\n"
                "  shapeseek keys revoke 3f9c2a7be01d4c55\n",
    .options = {OPTIONS, CLIENT_OPTIONS, FOLDER_OPTIONS, POOL_OPTIONS},
    .run = keys,
};
