#include "api/routes.h"

#include <glib.h>

#include "api/handlers.h"

#define COLLECTION "/v1/collections/{collection}"
#define SHAPE COLLECTION "/shapes/{id}"
#define DISMISSAL COLLECTION "/duplicates/{id}/dismissal"
#define SEARCHING "mode method limit filter size_within distinct min_similarity"

enum { MOST_FILES_IN_FORM = 10000 };

// clang-format off
const Route ROUTES[] = {
    {"PUT",    SHAPE,                    put_shape,         ROLE_WRITE,  .parameters = "name metadata units check source wait", BODY_UPLOADS, 1},
    {"GET",    SHAPE,                    get_shape,         .role = ROLE_SEARCH},
    {"PATCH",  SHAPE,                    patch_shape,       ROLE_WRITE,  .parameters = "wait", BODY_JSON},
    {"DELETE", SHAPE,                    delete_shape,      ROLE_WRITE,  .parameters = "wait"},
    {"GET",    SHAPE "/file",            get_file,          ROLE_SEARCH, .needs = NEEDS_GEOMETRY},
    {"GET",    SHAPE "/thumbnail.png",   get_thumbnail,     ROLE_SEARCH, .parameters = "size v"},
    {"GET",    SHAPE "/preview.glb",     get_preview,       ROLE_SEARCH, NEEDS_GEOMETRY, .parameters = "v"},
    {"POST",   "/v1/thumbnail.png",      post_thumbnail,    ROLE_SEARCH, .parameters = "size", BODY_QUERY, 1},
    {"POST",   "/v1/preview.glb",        post_preview,      ROLE_SEARCH, .parameters = "units", BODY_QUERY, 1},
    {"GET",    SHAPE "/signatures",      get_signatures,    .role = ROLE_SEARCH},
    {"GET",    SHAPE "/similar",         get_similar,       ROLE_SEARCH, .parameters = SEARCHING},
    {"POST",   COLLECTION "/search",     post_search,       ROLE_SEARCH, .parameters = SEARCHING " units", BODY_QUERY, 1},
    {"POST",   COLLECTION "/shapes",     post_shapes,       ROLE_WRITE,  .parameters = "name metadata units source series wait", BODY_UPLOADS, MOST_FILES_IN_FORM},
    {"GET",    COLLECTION "/shapes",     get_shapes,        ROLE_SEARCH, .parameters = "limit cursor filter"},
    {"DELETE", COLLECTION "/shapes",     delete_shapes,     ROLE_WRITE,  .parameters = "filter wait"},
    {"GET",    COLLECTION "/sources",    get_sources,       ROLE_WRITE,  .parameters = "limit cursor filter"},
    {"GET",    SHAPE "/compare/{other}", get_comparison,    ROLE_SEARCH, NEEDS_GEOMETRY, .parameters = "align tolerance"},
    {"POST",   COLLECTION "/compare",    post_comparison,   ROLE_SEARCH, NEEDS_GEOMETRY, "align tolerance before after units", BODY_QUERY, 2},
    {"POST",   COLLECTION "/duplicates", post_duplicates,   ROLE_WRITE,  .parameters = "wait"},
    {"GET",    COLLECTION "/duplicates", get_duplicates,    ROLE_SEARCH, .parameters = "limit cursor filter dismissed format"},
    {"PUT",    DISMISSAL,                put_dismissal,     .role = ROLE_WRITE},
    {"DELETE", DISMISSAL,                delete_dismissal,  .role = ROLE_WRITE},
    {"POST",   COLLECTION "/train",      post_train,        ROLE_WRITE,  NEEDS_NO_FILTER, .parameters = "wait"},
    {"GET",    COLLECTION,               get_collection,    .role = ROLE_SEARCH},
    {"PUT",    COLLECTION,               put_collection,    ROLE_WRITE,  NEEDS_NO_FILTER, .parameters = "wait", BODY_JSON},
    {"DELETE", COLLECTION,               delete_collection, ROLE_ADMIN,  NEEDS_NO_FILTER, .parameters = "wait"},
    {"GET",    "/v1/collections",        get_collections,   .role = ROLE_SEARCH},
    {"GET",    "/v1/tasks",              get_tasks,         ROLE_WRITE,  .parameters = "collection status limit cursor"},
    {"GET",    "/v1/tasks/{id}",         get_task,          ROLE_WRITE,  .parameters = "wait"},
    {"DELETE", "/v1/tasks/{id}",         delete_task,       .role = ROLE_WRITE},
    {"GET",    "/v1/keys",               get_keys,          ROLE_ADMIN,  .needs = NEEDS_NO_BOUNDS},
    {"POST",   "/v1/keys",               post_keys,         ROLE_ADMIN,  NEEDS_NO_BOUNDS, .body = BODY_JSON},
    {"DELETE", "/v1/keys/{id}",          delete_key,        ROLE_ADMIN,  .needs = NEEDS_NO_BOUNDS},
    {"GET",    "/v1/access",             get_access,        .role = ROLE_SEARCH},
    {"GET",    "/metrics",               get_metrics,       ROLE_ADMIN,  .needs = NEEDS_NO_BOUNDS},
    {"GET",    "/openapi.json",          get_openapi,       .role = ROLE_NONE},
    {"GET",    "/livez",                 get_livez,         .role = ROLE_NONE},
    {"GET",    "/readyz",                get_readyz,        .role = ROLE_NONE},
    {"GET",    "/",                      get_page,          .role = ROLE_NONE},
    {"GET",    "/assets/{id}",           get_asset,         .role = ROLE_NONE},
    {0},
};
// clang-format on

typedef struct {
    const char *collection, *id, *other; /* as they stand in the path */
} Names;

static bool matches(const char *pattern, const char *path, Names *names, Arena *arena) {
    *names = (Names){0};
    while (*pattern) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        size_t length = strcspn(path, "/");
        if (!length)
            return false;
        *(pattern[1] == 'c'   ? &names->collection
          : pattern[1] == 'i' ? &names->id
                              : &names->other) = arena_printf(arena, "%.*s", (int)length, path);
        pattern = strchr(pattern, '}') + 1;
        path += length;
    }
    return !*path || g_str_equal(path, "/");
}

/* `curl -T` sends PUT, so that stands for POST where the body is a mesh. */
static bool answers(const Route *route, const char *verb) {
    return g_str_equal(route->verb, g_str_equal(verb, "HEAD") ? "GET" : verb) ||
           (g_str_equal(verb, "PUT") && route->body >= BODY_QUERY);
}

static bool decode(Request *request, const char *escaped, const char **out) {
    if (!escaped)
        return true;
    g_autofree char *id = g_uri_unescape_string(escaped, NULL);
    *out = arena_printf(&request->arena, "%s", id ? id : "");
    return id_is_valid(*out) || FAIL(&request->error, ERROR_INVALID_ID,
                                     "\"%.60s\" is not a valid id: use 1 to 200 of A-Z a-z 0-9 - _ . ~, not "
                                     "starting with a dot. Any text may go in the parameter name",
                                     escaped);
}

char **route_parameters(const Route *route) {
    return g_strsplit(route->parameters ? route->parameters : "", " ", 0);
}

const char *route_verbs(Request *request) {
    const char *verbs = NULL;
    for (const Route *route = ROUTES; route->verb; route++)
        if (matches(route->path, request->path, &(Names){0}, &request->arena))
            verbs = verbs ? arena_printf(&request->arena, "%s, %s", verbs, route->verb) : route->verb;
    return verbs;
}

bool route_find(Request *request) {
    for (const Route *route = ROUTES; route->verb; route++) {
        Names names;
        if (answers(route, request->verb) && matches(route->path, request->path, &names, &request->arena)) {
            request->route = route;
            return decode(request, names.collection, &request->call.collection) &&
                   decode(request, names.id, &request->id) && decode(request, names.other, &request->other);
        }
    }
    const char *verbs = route_verbs(request);
    if (verbs)
        return FAIL(&request->error, ERROR_WRONG_VERB, "this path takes %s, and not %.20s", verbs,
                    request->verb);
    return FAIL(&request->error, ERROR_NO_ROUTE, "there is no route %.200s: /openapi.json lists them",
                request->path);
}
