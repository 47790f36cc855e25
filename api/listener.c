#include <glib.h>
#include <netdb.h>
#include <stdio.h>
#include <unistd.h>

#include "api/api.h"

static bool describe(Listener *listener) {
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[INET6_ADDRSTRLEN], port[8];
    if (getsockname(listener->socket, (struct sockaddr *)&address, &size) != 0 ||
        getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return false;
    listener->loopback = g_str_has_prefix(host, "127.") || g_str_equal(host, "::1");
    snprintf(listener->url, sizeof listener->url,
             address.ss_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host, port);
    return true;
}

bool listener_open(const char *address, Listener *out, Error *error) {
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address || !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL))
        return FAIL(error, ERROR_INVALID_SETTING,
                    "listen takes HOST:PORT, such as 127.0.0.1:7373, and not %s", address);
    size_t brackets = *address == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(address + brackets, colon - address - 2 * brackets);
    struct addrinfo *found;
    int failure = getaddrinfo(host, colon + 1, &(struct addrinfo){.ai_socktype = SOCK_STREAM}, &found);
    if (failure)
        return FAIL(error, ERROR_INVALID_SETTING, "cannot listen on %s: %s", address, gai_strerror(failure));
    out->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    bool listening = out->socket >= 0 &&
                     setsockopt(out->socket, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
                     bind(out->socket, found->ai_addr, found->ai_addrlen) == 0 &&
                     listen(out->socket, SOMAXCONN) == 0 && describe(out);
    if (!listening) {
        error_set(error, ERROR_INVALID_SETTING, "cannot listen on %s: %m", address);
        if (out->socket >= 0)
            close(out->socket);
    }
    freeaddrinfo(found);
    return listening;
}
