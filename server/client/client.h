/* What the client commands share: finding their server, or starting a private one, and printing its reply. */
#pragma once

#include "server/client/http.h"
#include "server/command.h"

/* --url, --key, --listen and --json. A client also takes FOLDER_OPTIONS and POOL_OPTIONS. */
extern const Option CLIENT_OPTIONS[];

/* --collection */
extern const Option COLLECTION_OPTIONS[];

typedef struct {
    const Invocation *invocation;
    Http *http;
    const char *collection; /* its path, such as /v1/collections/default */
} Client;

typedef enum {
    FOLDER_MUST_EXIST, /* or the error is ERROR_NO_COLLECTION */
    FOLDER_MAY_BE_MADE,
    FOLDER_NOT_NEEDED, /* a private server gets an empty one, which goes with it */
} FolderRule;

/* A private server runs until the invocation's arena is cleared. */
bool client_open(const Invocation *invocation, FolderRule rule, Client *out);

/* With the invocation's arena and error. */
json_t *client_call(const Client *client, HttpCall call);

/* The path of a shape of the collection. */
const char *client_shape(const Client *client, const char *id, Arena *arena);

/* Whether an argument that may be either stands for a file, and not for the id of a shape. */
bool names_file(const char *argument);

/* Ends a command: prints the reply as JSON or by `show`. Without a reply it reports the invocation's error.
 */
ExitCode client_finish(const Invocation *invocation, const json_t *reply,
                       void (*show)(const json_t *reply, Arena *arena));
