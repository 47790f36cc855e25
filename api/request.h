/* One request, and what its handler can do with it. */
#pragma once

#include <microhttpd.h>

#include "api/api.h"
#include "engine/keys.h"
#include "engine/writes/uploads.h"

typedef struct Route Route;

struct Api {
    Engine *engine;
    ApiOptions options;
    struct MHD_Daemon *daemon;
    struct Clients *clients;
    struct Rates *rates;
    struct Metrics *metrics;
    atomic_bool draining;
    atomic_uint active; /* requests */
};

typedef struct {
    Api *api;
    struct MHD_Connection *connection;
    Arena arena;
    Error error;
    const char *trace; /* its id in the log */
    const char *verb, *path, *version;
    double started;

    const Route *route;
    const char *id, *other; /* from the path, as is the call's collection */
    json_t *parameters;     /* strings, from the query and a form's fields */
    Key key;
    Call call;

    /* The body, as the route asks for it. */
    Upload *files;
    uint32_t file_count;
    json_t *json;
    struct Body *body;

    struct MHD_Response *response;
    unsigned status;
    uint64_t response_bytes;
} Request;

/* NULL where there is none. */
static inline const char *request_header(const Request *request, const char *name) {
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

/* Parameters. Each of these leaves `out` as it is where the parameter is absent. */

static inline const char *parameter(const Request *request, const char *name) {
    return json_text_at(request->parameters, name);
}

bool parameter_number(Request *request, const char *name, double least, double most, double *out);
bool parameter_count(Request *request, const char *name, uint32_t least, uint32_t most, uint32_t *out);
bool parameter_choice(Request *request, const char *name, const char *const *choices, int *out);
bool parameter_filter(Request *request, const Filter **out);
bool parameter_cursor(Request *request, int64_t *out);
bool parameter_unit(Request *request, double *out); /* "units", in millimetres */
bool parameter_wait(Request *request, double *out); /* which is always set */

/* For reading requests: adds one, unless the route lacks it, it is there already or it is not UTF-8. */
bool parameter_add(Request *request, const char *name, const char *value);

/* Replies. Each is true where it has made one, and otherwise leaves the request's error to be sent. */

/* False for NULL, so that an engine's answer can be passed straight on. */
bool reply_json(Request *request, unsigned status, const json_t *value);

/* The bytes are copied. */
bool reply_bytes(Request *request, const char *type, Bytes bytes);
bool reply_file(Request *request, int fd);
void reply_header(Request *request, const char *name, const char *value);

/* Has the reply saved as a file of this name, which may be any text. */
void reply_as_download(Request *request, const char *name);

/* Answers 304, and is true, where the client has the version `tag` already. Otherwise the caller makes its
 * reply and gives it the tag by `reply_tag`. */
bool reply_if_unchanged(Request *request, const char *tag);
void reply_tag(Request *request, const char *tag);

/* Waits `seconds` for a task, or for none where its id is 0. Answers with its result and the status that
 * `status_of` gives that (NULL: 200), or with its error, or with 202 and the task. */
bool reply_task(Request *request, int64_t task, double seconds, unsigned (*status_of)(const json_t *result));

void reply_error(Request *request);
