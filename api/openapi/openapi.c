/* /openapi.json. Its paths, parameters, bodies and rules come from the table of routes, so they cannot drift.
 * The JSON files here add the words and the schemas. */
#include <glib.h>

#include "api/handlers.h"
#include "api/routes.h"

Bytes embedded_operations_json(void);
Bytes embedded_parameters_json(void);
Bytes embedded_schemas_json(void);

static json_t *loaded(Bytes file, Arena *arena) {
    return json_kept(json_loadb((const char *)file.data, file.size, 0, NULL), arena);
}

static json_t *binary(void) {
    return json_pack("{ss ss}", "type", "string", "format", "binary");
}

/* `kinds` is a schema's name, a media type, or a list of such. */
static json_t *content_of(const json_t *kinds) {
    json_t *content = json_object();
    for (size_t i = 0; i < json_array_size(kinds); i++)
        json_object_update_new(content, content_of(json_array_get(kinds, i)));
    const char *kind = json_string_value(kinds);
    if (kind && strchr(kind, '/'))
        json_object_set_new(
            content, kind,
            json_pack("{so}", "schema",
                      g_str_has_prefix(kind, "text/") ? json_pack("{ss}", "type", "string") : binary()));
    else if (kind)
        json_object_set_new(content, "application/json",
                            json_pack("{s{ss+}}", "schema", "$ref", "#/components/schemas/", kind));
    return content;
}

static json_t *responses_of(const json_t *operation, Arena *arena) {
    json_t *responses = json_object(), *kinds;
    const char *status;
    json_object_foreach (json_object_get(operation, "answers"), status, kinds) {
        const char *phrase = MHD_get_reason_phrase_for(g_ascii_strtoull(status, NULL, 10));
        json_object_set_new(responses, status,
                            json_pack("{ss so*}", "description", phrase, "content",
                                      json_is_null(kinds) ? NULL : content_of(kinds)));
    }
    json_object_set_new(responses, "default",
                        json_pack("{ss so}", "description", "An error", "content",
                                  content_of(json_kept(json_string("Failure"), arena))));
    return responses;
}

static json_t *parameters_of(const Route *route, const json_t *known) {
    json_t *list = json_array();
    for (const char *open = route->path; (open = strchr(open, '{')); open++)
        json_array_append_new(list,
                              json_pack("{ss# ss sb s{ss}}", "name", open + 1, (int)strcspn(open + 1, "}"),
                                        "in", "path", "required", true, "schema", "type", "string"));
    g_auto(GStrv) names = route_parameters(route);
    for (char **name = names; *name; name++) {
        json_t *parameter = json_pack("{ss ss}", "name", *name, "in", "query");
        json_object_update(parameter, json_object_get(known, *name));
        json_array_append_new(list, parameter);
    }
    return list;
}

static json_t *body_of(const Route *route, const json_t *operation) {
    if (route->body == BODY_NONE)
        return NULL;
    if (route->body == BODY_JSON)
        return json_pack("{sb so}", "required", true, "content",
                         content_of(json_object_get(operation, "takes")));
    /* One way alone, since generators choose badly among several. The server takes both everywhere. */
    if (route->most_files == 1)
        return json_pack("{sb s{s{so}}}", "required", true, "content", "application/octet-stream", "schema",
                         binary());
    return json_pack("{sb s{s{s{ss s{s{ss so}}}}}}", "required", true, "content", "multipart/form-data",
                     "schema", "type", "object", "properties", "files", "type", "array", "items", binary());
}

static const char *rule_of(const Route *route, Arena *arena) {
    if (route->role == ROLE_NONE)
        return "Needs no key.";
    return arena_printf(arena, "Needs the role %s%s%s%s.", role_name(route->role),
                        route->needs & NEEDS_GEOMETRY ? ", the right to geometry" : "",
                        route->needs & (NEEDS_NO_FILTER | NEEDS_NO_BOUNDS) ? ", no filter" : "",
                        route->needs & NEEDS_NO_BOUNDS ? ", no list of collections" : "");
}

bool get_openapi(Request *request) {
    Arena *arena = &request->arena;
    const json_t *operations = loaded(embedded_operations_json(), arena),
                 *parameters = loaded(embedded_parameters_json(), arena);
    json_t *paths = json_object();
    for (const Route *route = ROUTES; route->verb; route++) {
        const json_t *operation =
            json_object_get(operations, arena_printf(arena, "%s %s", route->verb, route->path));
        g_autofree char *verb = g_ascii_strdown(route->verb, -1);
        json_t *path =
            json_pack("{s{s{ss* ss* ss so so* so so*}}}", route->path, verb, "operationId",
                      json_text_at(operation, "id"), "summary", json_text_at(operation, "summary"),
                      "description", rule_of(route, arena), "parameters", parameters_of(route, parameters),
                      "requestBody", body_of(route, operation), "responses", responses_of(operation, arena),
                      "security", route->role == ROLE_NONE ? json_array() : NULL);
        json_object_update_recursive(paths, json_kept(path, arena));
    }
    json_t *document = json_pack(
        "{ss s{ss ss ss} s[{ss}] s[{s[]}] so s{sO s{s{ss ss}}}}", "openapi", "3.1.0", "info", "title",
        "shapeseek", "description", "A search server for 3D shapes.", "version", SHAPESEEK_VERSION, "servers",
        "url", ".", "security", "key", "paths", paths, "components", "schemas",
        loaded(embedded_schemas_json(), arena), "securitySchemes", "key", "type", "http", "scheme", "bearer");
    return reply_json(request, MHD_HTTP_OK, json_kept(document, arena));
}
