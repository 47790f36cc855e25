#include "api/clients.h"

#include <glib.h>
#include <math.h>
#include <sys/socket.h>

#include "engine/threads.h"

static const double SLOWEST_BYTES_A_SECOND = 1000, ROUND_SECONDS = 0.5;

typedef struct {
    GList link;
    int socket;
    _Atomic double deadline;
} Client;

struct Clients {
    double patience;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t stopped;
    bool stopping;
    GQueue all;
};

static void *watch(void *argument) {
    Clients *clients = argument;
    LOCKED(&clients->lock);
    while (!clients->stopping) {
        double now = clock_now();
        for (const GList *link = clients->all.head; link; link = link->next) {
            const Client *client = link->data;
            if (client->deadline < now)
                shutdown(client->socket, SHUT_RDWR);
        }
        wait_until(&clients->stopped, &clients->lock, now + ROUND_SECONDS);
    }
    return NULL;
}

Clients *clients_start(double patience) {
    Clients *clients = g_new(Clients, 1);
    *clients = (Clients){
        .patience = patience, .lock = PTHREAD_MUTEX_INITIALIZER, .stopped = PTHREAD_COND_INITIALIZER};
    clients->thread = thread_start(watch, clients);
    return clients;
}

void clients_stop(Clients *clients) {
    pthread_mutex_lock(&clients->lock);
    clients->stopping = true;
    pthread_cond_signal(&clients->stopped);
    pthread_mutex_unlock(&clients->lock);
    pthread_join(clients->thread, NULL);
    g_free(clients);
}

/* The library tells of a connection's end before it closes the socket, so no stranger's is ever shut down. */
void clients_notice(void *context, struct MHD_Connection *connection, void **own,
                    enum MHD_ConnectionNotificationCode event) {
    Clients *clients = context;
    LOCKED(&clients->lock);
    Client *client = *own;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *own = client = g_new0(Client, 1);
        client->link.data = client;
        client->socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        client->deadline = clock_now() + clients->patience;
        g_queue_push_tail_link(&clients->all, &client->link);
    } else {
        g_queue_unlink(&clients->all, &client->link);
        g_free(client);
    }
}

uint32_t clients_count(Clients *clients) {
    LOCKED(&clients->lock);
    return clients->all.length;
}

static Client *client_of(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void client_expect(Clients *clients, struct MHD_Connection *connection, uint64_t bytes) {
    client_of(connection)->deadline = clock_now() + clients->patience + bytes / SLOWEST_BYTES_A_SECOND;
}

void client_progress(Clients *clients, struct MHD_Connection *connection, uint64_t bytes) {
    Client *client = client_of(connection);
    client->deadline =
        fmin(client->deadline + bytes / SLOWEST_BYTES_A_SECOND, clock_now() + clients->patience);
}
