#include <fcntl.h>
#include <glib.h>
#include <math.h>

#include "api/input.h"
#include "api/request.h"
#include "engine/queue.h"
#include "storage/folders.h"

enum {
    LONGEST_ESCAPED_NAME = 1000, /* proxies refuse a reply with long headers */
    BUSY_SECONDS = 2,
    DISK_FULL_SECONDS = 60,
};

static bool reply_with(Request *request, unsigned status, struct MHD_Response *response, const char *type,
                       uint64_t size) {
    if (request->response)
        MHD_destroy_response(request->response);
    request->response = response;
    request->status = status;
    request->response_bytes = size;
    reply_header(request, MHD_HTTP_HEADER_CONTENT_TYPE, type);
    return response || FAIL(&request->error, ERROR_OVERLOADED, "the server is out of memory or descriptors");
}

void reply_header(Request *request, const char *name, const char *value) {
    if (request->response && value)
        MHD_add_response_header(request->response, name, value);
}

bool reply_bytes(Request *request, const char *type, Bytes bytes) {
    return reply_with(request, MHD_HTTP_OK,
                      MHD_create_response_from_buffer(bytes.size, (void *)bytes.data, MHD_RESPMEM_MUST_COPY),
                      type, bytes.size);
}

bool reply_json(Request *request, unsigned status, const json_t *value) {
    if (!value)
        return false;
    SCOPED_ARENA(arena);
    const char *text = arena_printf(&arena, "%s\n", json_printed(value, &arena));
    bool made = reply_bytes(request, "application/json", bytes_of(text, strlen(text)));
    request->status = status;
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "no-store");
    return made;
}

bool reply_file(Request *request, int fd) {
    uint64_t size = fd_size(fd);
    int own = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    return reply_with(request, MHD_HTTP_OK, own < 0 ? NULL : MHD_create_response_from_fd64(size, own),
                      "application/octet-stream", size);
}

void reply_as_download(Request *request, const char *name) {
    g_autofree char *base = g_path_get_basename(name), *escaped = g_uri_escape_string(base, NULL, false);
    /* The plain name is for clients that know no UTF-8. */
    g_strcanon(base, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_. ", '_');
    const char *header = arena_printf(&request->arena, "attachment; filename=\"%.200s\"", base);
    if (strlen(escaped) < LONGEST_ESCAPED_NAME)
        header = arena_printf(&request->arena, "%s; filename*=UTF-8''%s", header, escaped);
    reply_header(request, MHD_HTTP_HEADER_CONTENT_DISPOSITION, header);
}

void reply_tag(Request *request, const char *tag) {
    reply_header(request, MHD_HTTP_HEADER_ETAG, arena_printf(&request->arena, "\"%s\"", tag));
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "private, no-cache");
}

bool reply_if_unchanged(Request *request, const char *tag) {
    const char *known = request_header(request, MHD_HTTP_HEADER_IF_NONE_MATCH);
    bool unchanged =
        known && (g_str_equal(known, "*") || strstr(known, arena_printf(&request->arena, "\"%s\"", tag)));
    if (!unchanged || !reply_bytes(request, NULL, (Bytes){0}))
        return false;
    request->status = MHD_HTTP_NOT_MODIFIED;
    reply_tag(request, tag);
    return true;
}

bool reply_task(Request *request, int64_t id, double seconds, unsigned (*status_of)(const json_t *result)) {
    const json_t *task = id ? task_wait(&request->call, id, seconds) : NULL;
    if (!task || input_error(task, &request->error))
        return false;
    const json_t *result = json_object_get(task, "result");
    if (json_is_object(result))
        return reply_json(request, status_of ? status_of(result) : MHD_HTTP_OK, result);
    return reply_json(request, MHD_HTTP_ACCEPTED, task);
}

void reply_error(Request *request) {
    static const unsigned STATUS[] = {
        [FAULT_REQUEST] = 400,   [FAULT_CONTENT] = 422,        [FAULT_UNSUPPORTED] = 415,
        [FAULT_TOO_LARGE] = 413, [FAULT_UNKNOWN_CALLER] = 401, [FAULT_FORBIDDEN] = 403,
        [FAULT_NOT_FOUND] = 404, [FAULT_WRONG_VERB] = 405,     [FAULT_CONFLICT] = 409,
        [FAULT_TOO_FAST] = 429,  [FAULT_UNAVAILABLE] = 503,    [FAULT_OURS] = 500,
    };
    if (request->error.code == ERROR_CANCELED && request->api->engine->interrupted)
        error_set(&request->error, ERROR_SHUTTING_DOWN, "the server is shutting down");
    Fault fault = error_fault(request->error.code);
    reply_json(request, STATUS[fault],
               json_kept(json_pack("{so}", "error", json_error(&request->error)), &request->arena));
    if (fault == FAULT_UNKNOWN_CALLER)
        reply_header(request, MHD_HTTP_HEADER_WWW_AUTHENTICATE, "Bearer");
    if (fault == FAULT_TOO_FAST || fault == FAULT_UNAVAILABLE) {
        double seconds = fault == FAULT_TOO_FAST                  ? ceil(1 / request->key.rate)
                         : request->error.code == ERROR_DISK_FULL ? DISK_FULL_SECONDS
                                                                  : BUSY_SECONDS;
        reply_header(request, MHD_HTTP_HEADER_RETRY_AFTER, arena_printf(&request->arena, "%.0f", seconds));
    }
}
