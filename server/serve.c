#include <glib.h>
#include <semaphore.h>
#include <signal.h>

#include "api/api.h"
#include "server/engine_options.h"

static const Option OPTIONS[] = {
    {"listen", "HOST:PORT", STANDARD_ADDRESS, "Where to listen; beyond loopback only with a key"},
    {"admin-key", "KEY", NULL, "A key that may do everything; best given as SHAPESEEK_ADMIN_KEY"},
    {"cors-origins", "LIST", NULL, "Origins whose pages may call the server, with commas between them"},
    {"max-body", "SIZE", "2GiB", "The largest request"},
    {"max-connections", "N", "512", "Open connections"},
    {"max-queue", "N", "10000", "Waiting tasks"},
    {"rate", "N", NULL, "Requests a second for each key that has no rate of its own [no limit]"},
    {"client-timeout", "SECONDS", "30", "How long a client may stall"},
    {"drain", "SECONDS", "8", "How long requests get to end after SIGTERM"},
    {"keep-tasks", "SECONDS", "604800", "How long an ended task is remembered"},
    {"log-format", "FORMAT", "text", "text or json"},
    {"log-level", "LEVEL", "info", "debug, info, warning, error or off"},
    {0},
};

typedef struct {
    EngineOptions engine;
    ApiOptions api;
    double drain;
} Plan;

/* Origins are compared as text, so one that no browser would send so would let nobody in, and say nothing. */
static bool check_origins(const char *list, Error *error) {
    static const char AS_SENT[] =
        "^(\\*|(?!http:.*:80/?$|https:.*:443/?$)[a-z][-+.a-z0-9]*://[^/*?#@]+/?|null|)$";
    g_auto(GStrv) origins = g_strsplit_set(list ? list : "", ", ", 0);
    for (char **origin = origins; *origin; origin++)
        if (!g_regex_match_simple(AS_SENT, *origin, G_REGEX_CASELESS | G_REGEX_RAW, 0))
            return FAIL(
                error, ERROR_INVALID_SETTING,
                "cors-origins takes * or origins such as https://app.example.com, with no path, wildcard or "
                "default port, and not \"%s\"",
                *origin);
    return true;
}

static bool read_plan(const Invocation *invocation, Plan *plan) {
    static const char *const FORMATS[] = {"text", "json", NULL};
    ApiOptions *api = &plan->api;
    /* A key from a file of secrets often ends with that line's end, which no header could carry. */
    const char *key = option_text(invocation, "admin-key");
    *api = (ApiOptions){.admin_key = key ? g_strstrip(arena_printf(invocation->arena, "%s", key)) : NULL,
                        .origins = option_text(invocation, "cors-origins")};
    if (api->admin_key && !*api->admin_key)
        return FAIL(invocation->error, ERROR_INVALID_SETTING, "admin-key is empty");
    int format = 0, level = 0;
    bool read = check_origins(api->origins, invocation->error) &&
                engine_options_read(invocation, &plan->engine) &&
                option_bytes(invocation, "max-body", &api->most_body) &&
                option_count(invocation, "max-connections", 1, 100000, &api->most_connections) &&
                option_count(invocation, "max-queue", 1, UINT32_MAX, &plan->engine.most_queued) &&
                option_number(invocation, "rate", 0, 1e6, &api->rate) &&
                option_count(invocation, "client-timeout", 1, 86400, &api->patience) &&
                option_number(invocation, "drain", 0, 86400, &plan->drain) &&
                option_number(invocation, "keep-tasks", 1, 1e9, &plan->engine.task_seconds) &&
                option_choice(invocation, "log-format", FORMATS, &format) &&
                option_choice(invocation, "log-level", LOG_LEVEL_NAMES, &level);
    plan->engine.log = (Log){level, format};
    return read;
}

/* A handler and not sigwait: OpenBLAS starts threads before `main`, and they do not block signals. */
static sem_t stop_asked;

static void ask_to_stop(int number) {
    (void)number;
    sem_post(&stop_asked);
}

/* A second signal of a kind ends the process at once, which loses nothing either. */
static void catch_signals(void) {
    sem_init(&stop_asked, 0, 0);
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART | SA_RESETHAND};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGINT, &action, NULL);
}

static ExitCode serve(const Invocation *invocation) {
    Plan plan;
    if (!read_plan(invocation, &plan))
        return EXIT_USAGE;
    Listener listener;
    if (!listener_open(option_text(invocation, "listen"), &listener, invocation->error))
        return EXIT_FAILED;
    catch_signals();
    Engine *engine = engine_open(plan.engine, invocation->error);
    Api *api = engine ? api_start(engine, listener, plan.api, invocation->error) : NULL;
    ExitCode code = api ? EXIT_FINE : EXIT_FAILED;
    if (api) {
        log_event(plan.engine.log, LOG_INFO, "listening",
                  json_pack("{ss so si ss}", "url", listener.url, "data",
                            json_text(store_folder(engine->store)), "workers", engine->options.workers,
                            "version", SHAPESEEK_VERSION));
        while (sem_wait(&stop_asked) != 0)
            continue;
        log_event(plan.engine.log, LOG_INFO, "stopping", NULL);
    }
    api_stop(api, plan.drain);
    engine_close(engine);
    return code;
}

const Command SERVE_COMMAND = {
    .name = "serve",
    .arguments = "",
    .summary = "Run the server",
    .examples = "  shapeseek serve --data ~/shapes\n"
                "  SHAPESEEK_ADMIN_KEY=$(openssl rand -hex 32) shapeseek serve --listen 0.0.0.0:7373\n",
    .options = {FOLDER_OPTIONS, OPTIONS, POOL_OPTIONS},
    .run = serve,
};
