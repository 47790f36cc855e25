/* Requests to a server, on libcurl. Safe from any thread. */
#pragma once

#include "core/base/json.h"
#include "server/progress.h"

/* No reply came: as with an overload, it may work later. */
#define ERROR_UNREACHABLE ERROR_OVERLOADED

typedef struct Http Http;

/* `url` is the server's root, which may lie under a sub-path. `key` is optional. */
Http *http_new(const char *url, const char *key, Arena *arena);

typedef struct {
    const char *name;
    const char *value; /* NULL: the parameter is left out */
} Parameter;

enum { MOST_PARAMETERS = 10 };

typedef struct {
    const char *verb;
    const char *path; /* from the root, and escaped */
    Parameter parameters[MOST_PARAMETERS];
    const json_t *json;      /* the body, */
    const char *file;        /* or the path of a file to stream as the body */
    const char *second_file; /* optional: the two then go as a form */
    Progress *progress;      /* optional: it gains 1 over the call, in step with its task if it has one */
} HttpCall;

/* The reply, or the result of the task that the server answered with. Waits and tries again for a while where
 * the server asks for that. NULL on failure, with the server's own error where it gave one. */
json_t *http_call(Http *http, HttpCall call, Arena *arena, Error *error);

/* Follows "next" through all pages, and gives the last with the items of all in its `member`. */
json_t *http_list(Http *http, HttpCall call, const char *member, Arena *arena, Error *error);

/* `text` as one segment of a path. */
const char *http_escaped(const char *text, Arena *arena);
