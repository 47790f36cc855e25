#include "api/access.h"

#include <arpa/inet.h>
#include <glib.h>
#include <openssl/crypto.h>

#include "api/rates.h"
#include "api/routes.h"

static bool origin_is_listed(const Request *request, const char *origin, bool any_will_do) {
    const char *list = request->api->options.origins;
    g_auto(GStrv) origins = g_strsplit_set(list ? list : "", ", ", 0);
    for (char **each = origins; origin && *each; each++) {
        if (g_str_has_suffix(*each, "/"))
            (*each)[strlen(*each) - 1] = '\0';
        if (**each && (g_ascii_strcasecmp(*each, origin) == 0 || (any_will_do && g_str_equal(*each, "*"))))
            return true;
    }
    return false;
}

void cors_headers(Request *request) {
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN);
    if (request->api->options.origins)
        reply_header(request, MHD_HTTP_HEADER_VARY, "Origin");
    if (origin_is_listed(request, origin, true)) {
        reply_header(request, "Access-Control-Allow-Origin", origin);
        reply_header(request, "Access-Control-Expose-Headers",
                     "Content-Disposition, ETag, Retry-After, X-Request-Id");
    }
}

bool cors_preflight(Request *request) {
    if (!g_str_equal(request->verb, "OPTIONS") ||
        !origin_is_listed(request, request_header(request, MHD_HTTP_HEADER_ORIGIN), true) ||
        !reply_bytes(request, NULL, (Bytes){0}))
        return false;
    request->status = MHD_HTTP_NO_CONTENT;
    reply_header(request, "Access-Control-Allow-Methods", route_verbs(request));
    reply_header(request, "Access-Control-Allow-Headers",
                 "Authorization, Content-Type, If-None-Match, X-Request-Id");
    reply_header(request, "Access-Control-Max-Age", "7200");
    return true;
}

/* Another name that leads here is a proxy's, or one that a web page has rebound. */
static bool names_this_machine(const char *host) {
    g_autofree char *name = g_ascii_strdown(host, *host == '[' ? strcspn(host, "]") : strcspn(host, ":"));
    struct in_addr address;
    return g_str_equal(name, "localhost") || g_str_equal(name, "[::1") ||
           (inet_pton(AF_INET, name, &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

static bool came_through_proxy(const Request *request) {
    static const char *const MARKS[] = {
        "Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP"};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (request_header(request, MARKS[i]))
            return true;
    /* A bare proxy_pass of nginx leaves no other trace than this needless header. */
    return g_str_equal(request->version, MHD_HTTP_VERSION_1_0) &&
           g_strcmp0(request_header(request, MHD_HTTP_HEADER_CONNECTION), "close") == 0;
}

static bool came_from_other_site(Request *request, const char *host) {
    const char *origin = request_header(request, MHD_HTTP_HEADER_ORIGIN),
               *site = request_header(request, "Sec-Fetch-Site");
    if (origin)
        return !origin_is_listed(request, origin, false) &&
               g_ascii_strcasecmp(origin, arena_printf(&request->arena, "http://%s", host)) != 0;
    return site && !g_str_equal(site, "same-origin") && !g_str_equal(site, "none");
}

/* A server without keys listens on loopback alone. But a proxy or a browser there may speak for anyone. */
static bool is_local_user(Request *request) {
    const char *host = request_header(request, MHD_HTTP_HEADER_HOST);
    const char *stranger = came_through_proxy(request)         ? "passed on by a proxy"
                           : host && !names_this_machine(host) ? "addressed to another host than localhost"
                           : came_from_other_site(request, host ? host : "") ? "sent by another site's page"
                                                                             : NULL;
    return !stranger ||
           FAIL(&request->error, ERROR_FORBIDDEN,
                "this server has no key, so it answers only its own machine's users, and this request "
                "was %s: set SHAPESEEK_ADMIN_KEY",
                stranger);
}

static bool is_admin_key(const Request *request, const char *secret) {
    const char *admin = request->api->options.admin_key;
    if (!admin || !secret)
        return false;
    Sha256 expected = sha256_of_text(admin), given = sha256_of_text(secret);
    return CRYPTO_memcmp(&expected, &given, sizeof given) == 0;
}

static bool identify(Request *request) {
    const char *header = request_header(request, MHD_HTTP_HEADER_AUTHORIZATION), *secret = NULL;
    if (header && g_ascii_strncasecmp(header, "Bearer ", strlen("Bearer ")) == 0)
        secret = g_strstrip(arena_printf(&request->arena, "%s", header + strlen("Bearer ")));
    bool locked = request->api->options.admin_key;
    if (!locked && !keys_in_use(&request->call, &locked))
        return false;
    if (!locked || is_admin_key(request, secret)) {
        request->key = (Key){.role = ROLE_ADMIN, .geometry = true};
        return locked || is_local_user(request);
    }
    if (!secret)
        return FAIL(&request->error, ERROR_UNAUTHORIZED,
                    "this server wants a key, as Authorization: Bearer KEY");
    if (!key_check(&request->call, secret, &request->key))
        return false;
    if (!request->key.rate)
        request->key.rate = request->api->options.rate;
    return rates_admit(request->api->rates, request->key.id, request->key.rate) ||
           FAIL(&request->error, ERROR_RATE_LIMITED, "this key may make %g requests a second",
                request->key.rate);
}

bool access_reaches(const Request *request, const char *collection) {
    const json_t *names = request->key.collections;
    for (size_t i = 0; i < json_array_size(names); i++)
        if (g_strcmp0(json_string_value(json_array_get(names, i)), collection) == 0)
            return true;
    return !names;
}

static const char *lack_of(const Request *request) {
    const Route *route = request->route;
    const Key *key = &request->key;
    if (key->role < route->role)
        return route->role == ROLE_ADMIN ? "the role admin" : "the role write";
    if (request->call.collection && !access_reaches(request, request->call.collection))
        return "this collection among its own";
    if (route->needs & NEEDS_GEOMETRY && !key->geometry)
        return "the right to geometry";
    if (route->needs & (NEEDS_NO_FILTER | NEEDS_NO_BOUNDS) && key->scope)
        return "no filter";
    if (route->needs & NEEDS_NO_BOUNDS && key->collections)
        return "no list of collections";
    return NULL;
}

bool access_check(Request *request) {
    if (request->route->role == ROLE_NONE)
        return true;
    if (!identify(request))
        return false;
    request->call.scope = request->key.scope;
    request->call.key = request->key.id;
    const char *lack = lack_of(request);
    return !lack || FAIL(&request->error, ERROR_FORBIDDEN, "this needs a key with %s", lack);
}
