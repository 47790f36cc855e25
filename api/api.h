/* The HTTP interface to an engine. Each connection has a thread, so a handler simply waits for what it needs.
 */
#pragma once

#include "engine/engine.h"

typedef struct {
    const char *admin_key;     /* optional */
    const char *origins;       /* optional: those whose pages may call us, with commas between them, or "*" */
    uint64_t most_body;        /* bytes; 0: any number */
    uint32_t most_connections; /* 0: STANDARD_CONNECTIONS */
    uint32_t patience;         /* seconds that a client may stall; 0: STANDARD_PATIENCE */
    double rate;               /* requests a second for each key that has no rate of its own; 0: any number */
} ApiOptions;

enum { STANDARD_CONNECTIONS = 512, STANDARD_PATIENCE = 30 };

/* The values of the parameter `units`, ended by NULL. */
extern const char *const UNIT_NAMES[];

typedef struct {
    int socket;
    bool loopback;
    char url[80];
} Listener;

/* `address` is HOST:PORT or [HOST]:PORT. Port 0 takes a free one. */
bool listener_open(const char *address, Listener *out, Error *error);

typedef struct Api Api;

/* Takes the listener. The texts of `options` must outlive the result. NULL on failure, as when the listener
 * reaches beyond this machine and there is no key. */
Api *api_start(Engine *engine, Listener listener, ApiOptions options, Error *error);

/* Refuses new requests and gives those under way `seconds` to end. Then it interrupts the engine, so that
 * writes that still wait answer with their tasks. Accepts NULL. */
void api_stop(Api *api, double seconds);
