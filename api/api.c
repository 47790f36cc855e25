/* The life of a request: headers, body, handler, reply. */
#include "api/api.h"

#include <glib.h>
#include <math.h>
#include <unistd.h>

#include "api/access.h"
#include "api/body.h"
#include "api/clients.h"
#include "api/metrics.h"
#include "api/rates.h"
#include "api/routes.h"
#include "engine/threads.h"

enum {
    CONNECTION_BYTES = 256 << 10, /* for the request's line and headers, and then for its body's chunks */
    STACK_BYTES = 1 << 20,
    LONGEST_TRACE = 64,
    MADE_UP_TRACE = 16,
    SPARE_CONNECTIONS = 64, /* past the limit, accepted only to be told so */
    /* A client that is still sending sees a reset and not our refusal. So we read on, this far at most. */
    MOST_DRAINED = 256 << 20,
};
static const double LAST_REPLIES_SECONDS = 1;

typedef struct {
    Request request;
    uint64_t drained;
} Exchange;

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                     const char *value) {
    (void)kind;
    g_autofree char *plain_name = g_uri_unescape_string(name, NULL),
                    *plain = g_uri_unescape_string(value ? value : "", NULL);
    return (!*name && !value) || parameter_add(context, plain_name ? plain_name : name, plain);
}

static bool has_room(Request *request) {
    Api *api = request->api;
    if (request->route->role == ROLE_NONE)
        return true; /* health checks above all */
    if (api->draining)
        return FAIL(&request->error, ERROR_SHUTTING_DOWN, "the server is shutting down");
    return clients_count(api->clients) <= api->options.most_connections ||
           FAIL(&request->error, ERROR_OVERLOADED, "the server has its limit of %u connections",
                api->options.most_connections);
}

static bool admit(Request *request) {
    if (!route_find(request) || !has_room(request) || !access_check(request))
        return false;
    if (request->route->role != ROLE_NONE) /* browsers and probes add what they like */
        MHD_get_connection_values(request->connection, MHD_GET_ARGUMENT_KIND, add_parameter, request);
    return !request->error.code && body_begin(request);
}

static Exchange *exchange_new(Api *api, struct MHD_Connection *connection, const char *path, const char *verb,
                              const char *version) {
    Exchange *exchange = g_new0(Exchange, 1);
    Request *request = &exchange->request;
    *request = (Request){.api = api, .connection = connection, .version = version, .started = clock_now()};
    request->verb = arena_printf(&request->arena, "%s", verb);
    request->path = arena_printf(&request->arena, "%s", path);
    request->parameters = json_kept(json_object(), &request->arena);
    request->call = engine_call(api->engine, NULL, &request->arena, &request->error);
    const char *trace = request_header(request, "X-Request-Id");
    request->trace = trace && id_is_valid(trace)
                         ? arena_printf(&request->arena, "%.*s", LONGEST_TRACE, trace)
                         : arena_printf(&request->arena, "%.*s", MADE_UP_TRACE, secret_new(&request->arena));
    api->active++;
    return exchange;
}

static void log_request(const Request *request) {
    double seconds = clock_now() - request->started;
    metrics_count(request->api->metrics, request->route, request->status, seconds);
    bool routine = request->route && request->route->role == ROLE_NONE && request->status < 400;
    LogLevel level = request->status == MHD_HTTP_INTERNAL_SERVER_ERROR ? LOG_ERROR
                     : routine                                         ? LOG_DEBUG
                                                                       : LOG_INFO;
    if (level >= request->api->engine->options.log.level)
        log_event(request->api->engine->options.log, level, "request",
                  json_pack("{ss so so si sf ss* so*}", "request_id", request->trace, "method",
                            json_text(request->verb), "path", json_text(request->path), "status",
                            request->status, "ms", round(1e4 * seconds) / 10, "key", request->key.id, "error",
                            request->status >= 400 ? json_error(&request->error) : NULL));
}

static enum MHD_Result send_reply(Request *request, bool answered) {
    if (!answered)
        reply_error(request);
    if (request->status == MHD_HTTP_METHOD_NOT_ALLOWED)
        reply_header(request, MHD_HTTP_HEADER_ALLOW, route_verbs(request));
    if (request->status == MHD_HTTP_SERVICE_UNAVAILABLE || request->api->draining)
        reply_header(request, MHD_HTTP_HEADER_CONNECTION, "close");
    reply_header(request, "X-Request-Id", request->trace);
    reply_header(request, "X-Content-Type-Options", "nosniff");
    cors_headers(request);
    log_request(request);
    client_expect(request->api->clients, request->connection, request->response_bytes);
    return MHD_queue_response(request->connection, request->status, request->response);
}

/* A reply can be queued only in the first call, and in the last, which brings no data. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection, const char *path,
                                  const char *verb, const char *version, const char *data, size_t *size,
                                  void **state) {
    Api *api = context;
    bool first = !*state;
    Exchange *exchange = *state = first ? exchange_new(api, connection, path, verb, version) : *state;
    Request *request = &exchange->request;
    if (first) {
        client_expect(api->clients, connection, 0);
        if (cors_preflight(request) || admit(request))
            return MHD_YES;
        bool unsent = request_header(request, MHD_HTTP_HEADER_EXPECT);
        uint64_t length = body_length(request);
        return unsent || (length > MOST_DRAINED && length != UINT64_MAX) ? send_reply(request, false)
                                                                         : MHD_YES;
    }
    bool settled = request->error.code || request->response;
    if (*size) {
        if (settled || !body_add(request, bytes_of(data, *size)))
            exchange->drained += *size;
        client_progress(api->clients, connection, *size);
        *size = 0;
        return exchange->drained <= MOST_DRAINED;
    }
    client_expect(api->clients, connection, UINT64_MAX); /* the delay is ours now */
    return send_reply(request, settled ? request->response != NULL
                                       : body_end(request) && request->route->handle(request));
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode why) {
    (void)why;
    Api *api = context;
    Exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    if (exchange->request.response)
        MHD_destroy_response(exchange->request.response);
    exchange->request.error.code = ERROR_CANCELED; /* so that a form that is cut off writes no more */
    arena_clear(&exchange->request.arena);
    g_free(exchange);
    client_expect(api->clients, connection, 0);
    api->active--;
}

/* We decode each segment ourselves, so that %2F and %00 cannot pass for what they encode. */
static size_t leave_escaped(void *context, struct MHD_Connection *connection, char *text) {
    (void)context, (void)connection;
    return strlen(text);
}

static bool is_guarded(Engine *engine, const Listener *listener, const ApiOptions *options, Error *error) {
    SCOPED_ARENA(arena);
    Call call = engine_call(engine, NULL, &arena, error);
    bool guarded = listener->loopback || options->admin_key;
    return guarded ||
           (keys_in_use(&call, &guarded) &&
            (guarded ||
             FAIL(error, ERROR_INVALID_SETTING,
                  "without a key the server listens on loopback alone: set SHAPESEEK_ADMIN_KEY to serve %s",
                  listener->url)));
}

Api *api_start(Engine *engine, Listener listener, ApiOptions options, Error *error) {
    if (!is_guarded(engine, &listener, &options, error)) {
        close(listener.socket);
        return NULL;
    }
    options.most_connections = options.most_connections ? options.most_connections : STANDARD_CONNECTIONS;
    options.patience = options.patience ? options.patience : STANDARD_PATIENCE;
    Api *api = g_new0(Api, 1);
    api->engine = engine;
    api->options = options;
    api->clients = clients_start(options.patience);
    api->rates = rates_new();
    api->metrics = metrics_new();
    // clang-format off
    api->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL, on_request, api,
        MHD_OPTION_LISTEN_SOCKET, listener.socket,
        MHD_OPTION_CONNECTION_LIMIT, options.most_connections + SPARE_CONNECTIONS,
        MHD_OPTION_CONNECTION_TIMEOUT, options.patience,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)CONNECTION_BYTES,
        MHD_OPTION_THREAD_STACK_SIZE, (size_t)STACK_BYTES,
        MHD_OPTION_NOTIFY_CONNECTION, clients_notice, api->clients,
        MHD_OPTION_NOTIFY_COMPLETED, on_completed, api,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_escaped, NULL,
        MHD_OPTION_END);
    // clang-format on
    if (api->daemon)
        return api;
    error_set(error, ERROR_INTERNAL, "cannot start the HTTP server: %m");
    api_stop(api, 0);
    return NULL;
}

static void await_requests(const Api *api, double seconds) {
    for (double deadline = clock_now() + seconds; api->active && clock_now() < deadline;)
        g_usleep(2000);
}

void api_stop(Api *api, double seconds) {
    if (!api)
        return;
    api->draining = true;
    await_requests(api, seconds);
    engine_interrupt(api->engine);
    await_requests(api, LAST_REPLIES_SECONDS);
    if (api->daemon)
        MHD_stop_daemon(api->daemon);
    clients_stop(api->clients);
    rates_free(api->rates);
    metrics_free(api->metrics);
    g_free(api);
}
