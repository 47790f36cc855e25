#include "server/client/client.h"

#include <glib.h>

#include "api/api.h"
#include "engine/keys.h"
#include "server/engine_options.h"
#include "server/files.h"
#include "server/terminal.h"

const Option CLIENT_OPTIONS[] = {
    {"json", NULL, NULL, "Print JSON"},
    {"url", "URL", NULL, "A running server. With --data in its place, the command runs a private one"},
    {"key", "KEY", NULL, "The key for a running server; best given as SHAPESEEK_KEY"},
    {"listen", "HOST:PORT", STANDARD_ADDRESS, "Where to look for a server, given neither --url nor --data"},
    {0},
};

const Option COLLECTION_OPTIONS[] = {
    {"collection", "NAME", "default", "The collection"},
    {0},
};

static void stop_api(void *api) {
    api_stop(api, 0);
}

static bool choose_folder(const Invocation *invocation, FolderRule rule, EngineOptions *options) {
    if (rule != FOLDER_NOT_NEEDED)
        return rule == FOLDER_MAY_BE_MADE || is_data_folder(options->folder) ||
               FAIL(invocation->error, ERROR_NO_COLLECTION,
                    "there is no data folder at \"%s\": name one with --data, or a server with --url",
                    options->folder);
    options->folder = scratch_folder_new(invocation->arena, invocation->error);
    return options->folder;
}

/* Its key keeps the machine's other users out. */
static bool start_private(Client *client, FolderRule rule) {
    const Invocation *invocation = client->invocation;
    EngineOptions options;
    if (!engine_options_read(invocation, &options) || !choose_folder(invocation, rule, &options))
        return false;
    Engine *engine = engine_kept(options, invocation->arena, invocation->error);
    Listener listener;
    if (!engine || !listener_open("127.0.0.1:0", &listener, invocation->error))
        return false;
    const char *key = secret_new(invocation->arena);
    Api *api = api_start(engine, listener, (ApiOptions){.admin_key = key}, invocation->error);
    arena_defer(invocation->arena, stop_api, api);
    client->http = http_new(listener.url, key, invocation->arena);
    return api;
}

static bool find_running(Client *client) {
    const Invocation *invocation = client->invocation;
    const char *address = option_text(invocation, "listen");
    SCOPED_ARENA(arena);
    if (!http_call(http_new(address, NULL, &arena), (HttpCall){"GET", .path = "/livez"}, &arena, &(Error){0}))
        return false;
    client->http = http_new(address, option_text(invocation, "key"), invocation->arena);
    *invocation->error = (Error){0};
    return true;
}

bool client_open(const Invocation *invocation, FolderRule rule, Client *out) {
    const char *url = option_text(invocation, "url"), *name = option_text(invocation, "collection");
    *out = (Client){.invocation = invocation};
    if (name && !id_is_valid(name))
        return FAIL(invocation->error, ERROR_INVALID_SETTING,
                    "collection takes 1 to 200 of A-Z a-z 0-9 - _ . ~, not starting with a dot");
    out->collection = name ? arena_printf(invocation->arena, "/v1/collections/%s", name) : NULL;
    if (option_is_flag(invocation, "data") && option_is_flag(invocation, "url"))
        return FAIL(invocation->error, ERROR_INVALID_SETTING, "give either --url or --data");
    if (option_is_flag(invocation, "data"))
        return start_private(out, rule);
    if (url) {
        out->http = http_new(url, option_text(invocation, "key"), invocation->arena);
        return true;
    }
    if (rule == FOLDER_NOT_NEEDED) /* a server that happens to run might want a key */
        return start_private(out, rule);
    /* A folder from the environment or a file is likely that of a server with the same settings. */
    if (option_text(invocation, "data"))
        return start_private(out, rule) ||
               (invocation->error->code == ERROR_FOLDER_IN_USE && find_running(out));
    return find_running(out) || start_private(out, rule);
}

json_t *client_call(const Client *client, HttpCall call) {
    return http_call(client->http, call, client->invocation->arena, client->invocation->error);
}

const char *client_shape(const Client *client, const char *id, Arena *arena) {
    return arena_printf(arena, "%s/shapes/%s", client->collection, http_escaped(id, arena));
}

bool names_file(const char *argument) {
    return !id_is_valid(argument) || g_file_test(argument, G_FILE_TEST_IS_REGULAR);
}

ExitCode client_finish(const Invocation *invocation, const json_t *reply,
                       void (*show)(const json_t *reply, Arena *arena)) {
    if (option_on(invocation, "json"))
        reply ? print_json(reply) : print_json_error(invocation->error);
    else if (reply)
        show(reply, invocation->arena);
    if (reply)
        return EXIT_FINE;
    if (invocation->error->code == ERROR_UNAUTHORIZED && !option_text(invocation, "key"))
        error_set(invocation->error, ERROR_UNAUTHORIZED, "this server wants a key: set SHAPESEEK_KEY");
    return error_fault(invocation->error->code) == FAULT_REQUEST ? EXIT_USAGE : EXIT_FAILED;
}
