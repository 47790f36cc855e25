#include "api/metrics.h"

#include <glib.h>
#include <unistd.h>

#include "api/clients.h"
#include "api/handlers.h"
#include "api/routes.h"
#include "engine/collections.h"
#include "engine/pool/machine.h"
#include "engine/threads.h"

static const double BOUNDS[] = {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30};
enum { FIRST_STATUS = 200, STATUSES = 304 };

typedef struct {
    uint64_t count, within[COUNT_OF(BOUNDS)], by_status[STATUSES];
    double seconds;
} Tally;

struct Metrics {
    pthread_mutex_t lock;
    size_t route_count;
    Tally tallies[]; /* one for each route, and the last for none */
};

Metrics *metrics_new(void) {
    size_t count = 0;
    while (ROUTES[count].verb)
        count++;
    Metrics *metrics = g_malloc0(sizeof(Metrics) + (count + 1) * sizeof(Tally));
    pthread_mutex_init(&metrics->lock, NULL);
    metrics->route_count = count;
    return metrics;
}

void metrics_free(Metrics *metrics) {
    g_free(metrics);
}

void metrics_count(Metrics *metrics, const Route *route, unsigned status, double seconds) {
    LOCKED(&metrics->lock);
    Tally *tally = &metrics->tallies[route ? (size_t)(route - ROUTES) : metrics->route_count];
    tally->count++;
    tally->seconds += seconds;
    tally->by_status[MIN(status - FIRST_STATUS, STATUSES - 1)]++;
    for (size_t i = 0; i < COUNT_OF(BOUNDS); i++)
        tally->within[i] += seconds <= BOUNDS[i];
}

static void add_heading(GString *text, const char *name, const char *type, const char *help) {
    g_string_append_printf(text, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void add_value(GString *text, const char *name, const char *type, const char *help, uint64_t value) {
    add_heading(text, name, type, help);
    g_string_append_printf(text, "%s %lu\n", name, value);
}

static const char *labels_of(const Route *route, Arena *arena) {
    return arena_printf(arena, "method=\"%s\",route=\"%s\"", route->verb ? route->verb : "",
                        route->verb ? route->path : "");
}

#define REQUESTS "shapeseek_http_requests_total"
#define DURATION "shapeseek_http_request_duration_seconds"

static void add_requests(GString *text, Metrics *metrics, Arena *arena) {
    LOCKED(&metrics->lock);
    add_heading(text, REQUESTS, "counter", "Requests answered.");
    for (size_t route = 0; route <= metrics->route_count; route++)
        for (unsigned i = 0; i < STATUSES; i++)
            if (metrics->tallies[route].by_status[i])
                g_string_append_printf(text, REQUESTS "{%s,status=\"%u\"} %lu\n",
                                       labels_of(&ROUTES[route], arena), FIRST_STATUS + i,
                                       metrics->tallies[route].by_status[i]);
    add_heading(text, DURATION, "histogram", "Time from a request's headers to its reply.");
    for (size_t route = 0; route <= metrics->route_count; route++) {
        const Tally *tally = &metrics->tallies[route];
        if (!tally->count)
            continue;
        const char *labels = labels_of(&ROUTES[route], arena);
        for (size_t i = 0; i < COUNT_OF(BOUNDS); i++)
            g_string_append_printf(text, DURATION "_bucket{%s,le=\"%g\"} %lu\n", labels, BOUNDS[i],
                                   tally->within[i]);
        g_string_append_printf(text, DURATION "_bucket{%s,le=\"+Inf\"} %lu\n", labels, tally->count);
        g_string_append_printf(text, DURATION "_sum{%s} %.6f\n" DURATION "_count{%s} %lu\n", labels,
                               tally->seconds, labels, tally->count);
    }
}

/* A collection's name needs no escaping: it is an id. */
static void add_collections(GString *text, const json_t *collections, const char *name, const char *member,
                            const char *help) {
    add_heading(text, name, "gauge", help);
    for (size_t i = 0; i < json_array_size(collections); i++) {
        const json_t *collection = json_array_get(collections, i);
        g_string_append_printf(text, "%s{collection=\"%s\"} %lld\n", name, json_text_at(collection, "name"),
                               json_integer_value(json_object_get(collection, member)));
    }
}

bool get_metrics(Request *request) {
    const json_t *collections = collection_list(&request->call);
    if (!collections)
        return false;
    const Api *api = request->api;
    PoolLoad load = pool_load(api->engine->pool);
    g_autoptr(GString) text = g_string_new("");
    add_requests(text, api->metrics, &request->arena);
    add_collections(text, collections, "shapeseek_shapes", "shapes", "Shapes stored.");
    add_collections(text, collections, "shapeseek_tasks_pending", "pending", "Tasks queued or running.");
    add_value(text, "shapeseek_http_connections", "gauge", "Open connections.", clients_count(api->clients));
    add_value(text, "shapeseek_workers", "gauge", "Workers.", api->engine->options.workers);
    add_value(text, "shapeseek_jobs_running", "gauge", "Jobs in helpers.", load.busy);
    add_value(text, "shapeseek_jobs_waiting", "gauge", "Jobs waiting for a helper.", load.waiting);
    add_value(text, "shapeseek_helper_deaths_total", "counter", "Helpers that died in a job.", load.deaths);
    add_value(text, "shapeseek_disk_room_bytes", "gauge", "Free space beyond the reserve.",
              spool_room(api->engine->store));
    add_value(text, "process_resident_memory_bytes", "gauge",
              "Memory of the server, without helpers and mapped files.", process_memory(getpid()));
    return reply_bytes(request, "text/plain; version=0.0.4; charset=utf-8", bytes_of(text->str, text->len));
}
