#include "api/body.h"

#include <glib.h>

#include "api/input.h"
#include "api/routes.h"
#include "engine/queue.h"

enum {
    MOST_JSON_BYTES = 1 << 20, /* also for each field of a form */
    QUERY_IN_MEMORY = 4 << 20, /* so that searches go on when the disk is full */
    FORM_BUFFER_BYTES = 64 << 10,
};

struct Body {
    uint64_t received;
    struct MHD_PostProcessor *form;
    const char *field; /* of the form's part that is arriving, */
    const char *file_name;
    uint64_t part_bytes;
    Spool *spool;  /* which is a file, */
    GString *text; /* or else text; this also holds JSON */
};
typedef struct Body Body;

static void body_free(void *resource) {
    Body *body = resource;
    if (body->form)
        MHD_destroy_post_processor(body->form);
    g_string_free(body->text, true);
}

uint64_t body_length(const Request *request) {
    const char *length = request_header(request, MHD_HTTP_HEADER_CONTENT_LENGTH);
    if (request_header(request, MHD_HTTP_HEADER_TRANSFER_ENCODING))
        return UINT64_MAX;
    return length ? g_ascii_strtoull(length, NULL, 10) : 0;
}

static bool within_limit(Request *request, uint64_t bytes) {
    bool files = request->route->body >= BODY_QUERY;
    uint64_t most = files ? request->api->options.most_body : MOST_JSON_BYTES;
    return !most || bytes <= most ||
           FAIL(&request->error, ERROR_BODY_TOO_LARGE, "the body is larger than the limit of %lu bytes%s",
                most, files ? " (the server's setting max-body)" : "");
}

static bool begin_file(Request *request, const char *name) {
    const Route *route = request->route;
    if (request->file_count == route->most_files)
        return FAIL(&request->error, ERROR_INVALID_REQUEST, "this route takes %u file%s at most",
                    route->most_files, route->most_files == 1 ? "" : "s");
    SpoolKind kind = route->body == BODY_UPLOADS               ? SPOOL_UPLOAD
                     : body_length(request) <= QUERY_IN_MEMORY ? SPOOL_MEMORY
                                                               : SPOOL_SCRATCH;
    Spool *spool = request->body->spool =
        spool_new(request->api->engine->store, kind, &request->arena, &request->error);
    if (spool)
        *APPEND(&request->arena, request->files, request->file_count) =
            (Upload){name && *name ? name : NULL, spool};
    return spool;
}

static bool end_part(Request *request) {
    const Body *body = request->body;
    if (body->spool)
        spool_end(body->spool);
    if (body->spool || !body->field)
        return true;
    const char *value = input_text(bytes_of(body->text->str, body->text->len), body->field,
                                   ERROR_INVALID_PARAMETER, &request->arena, &request->error);
    return value && parameter_add(request, body->field, value);
}

/* Browsers and curl write a quote so, as in 3" pipe.stl. They leave a % as it is. */
static const char *with_quotes(const char *file_name, Arena *arena) {
    g_autoptr(GString) name = g_string_new(file_name);
    g_string_replace(name, "%22", "\"", 0);
    return arena_printf(arena, "%s", name->str);
}

/* A part is a file where it has a file's name, though a browser gives one to JSON too, or is called so. */
static bool begin_part(Request *request, const char *field, const char *file_name) {
    if (!field && !file_name)
        return FAIL(
            &request->error, ERROR_INVALID_REQUEST,
            "a part of the form has no name in quotes: write name=\"file\"; filename=\"a.stl\", or send "
            "the file alone as the body");
    Body *body = request->body;
    body->field = arena_printf(&request->arena, "%s", field ? field : "");
    body->file_name = file_name ? arena_printf(&request->arena, "%s", file_name) : NULL;
    body->part_bytes = 0;
    body->spool = NULL;
    g_string_truncate(body->text, 0);
    bool is_file = file_name ? !g_str_equal(body->field, "metadata") : g_str_has_prefix(body->field, "file");
    return !is_file || begin_file(request, with_quotes(file_name, &request->arena));
}

static bool add_to_part(Request *request, Bytes bytes) {
    Body *body = request->body;
    body->part_bytes += bytes.size;
    if (body->spool)
        return spool_write(body->spool, bytes, &request->error);
    g_string_append_len(body->text, (const char *)bytes.data, bytes.size);
    return body->text->len <= MOST_JSON_BYTES ||
           FAIL(&request->error, ERROR_BODY_TOO_LARGE, "the form's field %s is too long", body->field);
}

static enum MHD_Result on_form_data(void *context, enum MHD_ValueKind kind, const char *field,
                                    const char *file_name, const char *type, const char *encoding,
                                    const char *data, uint64_t offset, size_t size) {
    (void)kind, (void)type, (void)encoding;
    Request *request = context;
    const Body *body = request->body;
    if (file_name && !*file_name && !size)
        return true; /* a browser's file input with nothing chosen */
    /* The first call for a part may bring no bytes, so that the second starts at 0 too. */
    bool same = offset || (body->field && !body->part_bytes && g_str_equal(body->field, field ? field : "") &&
                           g_strcmp0(body->file_name, file_name) == 0);
    return !request->error.code && (same || (end_part(request) && begin_part(request, field, file_name))) &&
           add_to_part(request, bytes_of(data, size));
}

bool body_begin(Request *request) {
    Body *body = request->body = NEW(&request->arena, Body, 1);
    body->text = g_string_new("");
    arena_defer(&request->arena, body_free, body);
    uint64_t length = body_length(request) == UINT64_MAX ? 0 : body_length(request);
    Engine *engine = request->api->engine;
    return within_limit(request, length) &&
           (request->route->body != BODY_UPLOADS || queue_has_room(engine, length, &request->error));
}

/* Only a body that also starts like a form is one, whatever its header says. */
static bool begin_files(Request *request, Bytes first) {
    const char *type = request_header(request, MHD_HTTP_HEADER_CONTENT_TYPE);
    if (!type || g_ascii_strncasecmp(type, "multipart/", strlen("multipart/")) != 0 ||
        (first.data[0] != '-' && first.data[0] != '\r'))
        return begin_file(request, NULL);
    /* The library would take what follows the boundary for part of it, and find no file. */
    const char *boundary = strstr(type, "boundary=");
    if (boundary && strchr(boundary, ';'))
        return FAIL(&request->error, ERROR_INVALID_REQUEST,
                    "the boundary must come last in a form's Content-Type: leave out \"%.40s\"",
                    strchr(boundary, ';'));
    request->body->form =
        MHD_create_post_processor(request->connection, FORM_BUFFER_BYTES, on_form_data, request);
    return request->body->form || begin_file(request, NULL);
}

static bool broken_form(Request *request) {
    if (!request->error.code)
        error_set(&request->error, ERROR_INVALID_REQUEST, "the multipart form is malformed or cut off");
    return false;
}

bool body_add(Request *request, Bytes bytes) {
    Body *body = request->body;
    bool first = !body->received;
    if (!within_limit(request, body->received += bytes.size) ||
        (first && request->route->body >= BODY_QUERY && !begin_files(request, bytes)))
        return false;
    if (body->form)
        return MHD_post_process(body->form, (const char *)bytes.data, bytes.size) || broken_form(request);
    return add_to_part(request, bytes);
}

static bool end_json(Request *request) {
    const GString *text = request->body->text;
    request->json = text->len ? input_json(bytes_of(text->str, text->len), "the body", ERROR_INVALID_REQUEST,
                                           &request->arena, &request->error)
                              : json_kept(json_object(), &request->arena);
    return request->json && (json_is_object(request->json) ||
                             FAIL(&request->error, ERROR_INVALID_REQUEST, "the body must be a JSON object"));
}

/* What a body asks for must not be passed over, or a DELETE meant for some shapes would take the collection.
 * Libraries send the two that say nothing. */
static bool end_without_body(Request *request) {
    const GString *text = request->body->text;
    return !text->len || g_strv_contains((const char *[]){"{}", "null", NULL}, g_strstrip(text->str)) ||
           FAIL(&request->error, ERROR_INVALID_REQUEST,
                "this route takes no body: parameters go in the address, as in ?name=value");
}

bool body_end(Request *request) {
    Body *body = request->body;
    if (request->route->body < BODY_QUERY)
        return request->route->body == BODY_NONE ? end_without_body(request) : end_json(request);
    if (body->form && !MHD_destroy_post_processor(g_steal_pointer(&body->form)))
        return broken_form(request);
    return end_part(request) &&
           (request->file_count || FAIL(&request->error, ERROR_MESH_EMPTY,
                                        "the body is empty: send a mesh file, as with curl -T part.stl"));
}
