/* The open connections, each with a deadline. libmicrohttpd counts idle time alone, so a client that sends a
 * byte now and then could hold a connection for ever: a thread here hangs up on those that are late. */
#pragma once

#include <microhttpd.h>

typedef struct Clients Clients;

Clients *clients_start(double patience);
void clients_stop(Clients *clients);

/* For MHD_OPTION_NOTIFY_CONNECTION. */
void clients_notice(void *context, struct MHD_Connection *connection, void **own,
                    enum MHD_ConnectionNotificationCode event);

uint32_t clients_count(Clients *clients);

/* From now, the client has its patience, and as long as `bytes` take on a slow line. */
void client_expect(Clients *clients, struct MHD_Connection *connection, uint64_t bytes);

/* It has sent `bytes`, which earns it more time, though never more than its patience from now. */
void client_progress(Clients *clients, struct MHD_Connection *connection, uint64_t bytes);
