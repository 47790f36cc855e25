#include "server/client/http.h"

#include <curl/curl.h>
#include <glib.h>
#include <unistd.h>

#include "api/input.h"
#include "engine/threads.h"
#include "server/files.h"
#include "server/terminal.h"
#include "storage/folders.h"

enum {
    CONNECT_SECONDS = 15,
    SILENT_SECONDS = 900, /* more than a server gives any one job */
    MOST_REPLY_BYTES = 1 << 30,
    UPLOAD_BUFFER_BYTES = 512 << 10,
    WORTH_ASKING_BYTES = 1 << 20,
    HTTP_ACCEPTED = 202,
    HTTP_TOO_LARGE = 413,
    HTTP_TOO_MANY = 429,
    HTTP_UNAVAILABLE = 503,
};
static const double NOTICED_PAUSE = 10;
static const double MOST_WAITED = 90; /* seconds, over all the tries of one request */

struct Http {
    const char *url;
    bool local;
    struct curl_slist *headers, *hasty_headers; /* the latter send a body without asking first */
    pthread_mutex_t lock;
    GQueue idle; /* handles, each with its open connection */
};

static void http_free(void *resource) {
    Http *http = resource;
    g_queue_clear_full(&http->idle, curl_easy_cleanup);
    curl_slist_free_all(http->headers);
    curl_slist_free_all(http->hasty_headers);
    curl_global_cleanup();
}

/* A proxy could not reach this machine, and has no business seeing its keys. */
static bool is_local(const char *url) {
    g_autofree char *host = NULL;
    g_uri_split(url, G_URI_FLAGS_NONE, NULL, NULL, &host, NULL, NULL, NULL, NULL, NULL);
    return host && (g_strv_contains((const char *[]){"localhost", "::1", "::", "0.0.0.0", NULL}, host) ||
                    (g_hostname_is_ip_address(host) && g_str_has_prefix(host, "127.")));
}

Http *http_new(const char *url, const char *key, Arena *arena) {
    curl_global_init(CURL_GLOBAL_DEFAULT);
    char *root = arena_printf(arena, "%s%s", strstr(url, "://") ? "" : "http://", url);
    while (g_str_has_suffix(root, "/"))
        root[strlen(root) - 1] = '\0';
    Http *http = NEW(arena, Http, 1);
    *http = (Http){root, is_local(root), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (key) /* to the end of its line, so that it cannot add a header */
        http->headers = curl_slist_append(
            NULL, arena_printf(arena, "Authorization: Bearer %.*s", (int)strcspn(key, "\r\n"), key));
    http->hasty_headers =
        curl_slist_append(key ? curl_slist_append(NULL, http->headers->data) : NULL, "Expect:");
    arena_defer(arena, http_free, http);
    return http;
}

const char *http_escaped(const char *text, Arena *arena) {
    g_autofree char *escaped = g_uri_escape_string(text, NULL, false);
    return arena_printf(arena, "%s", escaped);
}

static CURL *take_handle(Http *http) {
    LOCKED(&http->lock);
    return http->idle.length ? g_queue_pop_head(&http->idle) : curl_easy_init();
}

static void return_handle(Http *http, CURL *curl) {
    curl_easy_reset(curl);
    LOCKED(&http->lock);
    g_queue_push_head(&http->idle, curl);
}

typedef struct {
    const char *url, *verb, *text;
    int fd; /* of the file to send, or -1 */
    curl_off_t size, sent;
    const char *form[2]; /* or the paths of two */
    bool unreadable;
    GString *reply;
    long status;
    curl_off_t retry_after;
} Exchange;

static size_t read_body(char *buffer, size_t size, size_t count, void *context) {
    Exchange *exchange = context;
    size_t wanted = MIN(size * count, (size_t)(exchange->size - exchange->sent));
    ssize_t got = pread(exchange->fd, buffer, wanted, exchange->sent);
    exchange->unreadable = wanted && got <= 0;
    exchange->sent += MAX(got, 0);
    return exchange->unreadable ? CURL_READFUNC_ABORT : (size_t)got;
}

/* For when a kept connection turns out to be closed. */
static int seek_body(void *context, curl_off_t offset, int origin) {
    ((Exchange *)context)->sent = offset;
    return origin == SEEK_SET ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_CANTSEEK;
}

static size_t write_reply(char *data, size_t size, size_t count, void *context) {
    GString *reply = g_string_append_len(context, data, size * count);
    return reply->len <= MOST_REPLY_BYTES ? size * count : 0;
}

/* Gives the form, if there is one. */
static curl_mime *set_body(CURL *curl, Exchange *exchange) {
    curl_mime *form = exchange->form[1] ? curl_mime_init(curl) : NULL;
    if (form) {
        for (size_t i = 0; i < COUNT_OF(exchange->form); i++) {
            curl_mimepart *part = curl_mime_addpart(form);
            curl_mime_name(part, i ? "b" : "a");
            curl_mime_filedata(part, exchange->form[i]);
            curl_mime_filename(part, "mesh");
        }
        curl_easy_setopt(curl, CURLOPT_MIMEPOST, form);
    } else if (exchange->fd >= 0) {
        curl_easy_setopt(curl, CURLOPT_UPLOAD, 1L);
        curl_easy_setopt(curl, CURLOPT_UPLOAD_BUFFERSIZE, (long)UPLOAD_BUFFER_BYTES);
        curl_easy_setopt(curl, CURLOPT_INFILESIZE_LARGE, exchange->size);
        curl_easy_setopt(curl, CURLOPT_READFUNCTION, read_body);
        curl_easy_setopt(curl, CURLOPT_READDATA, exchange);
        curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, seek_body);
        curl_easy_setopt(curl, CURLOPT_SEEKDATA, exchange);
    } else if (exchange->text) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, exchange->text);
    }
    return form;
}

static bool perform(Http *http, Exchange *exchange, Error *error) {
    char detail[CURL_ERROR_SIZE] = "";
    CURL *curl = take_handle(http);
    exchange->sent = 0;
    curl_easy_setopt(curl, CURLOPT_URL, exchange->url);
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, exchange->verb);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_NOPROXY, http->local ? "*" : NULL);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER,
                     exchange->size < WORTH_ASKING_BYTES ? http->hasty_headers : http->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "shapeseek/" SHAPESEEK_VERSION);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, detail);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, write_reply);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, g_string_truncate(exchange->reply, 0));
    curl_mime *form = set_body(curl, exchange);
    CURLcode code = curl_easy_perform(curl);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &exchange->status);
    curl_easy_getinfo(curl, CURLINFO_RETRY_AFTER, &exchange->retry_after);
    curl_mime_free(form);
    return_handle(http, curl);
    if (exchange->unreadable)
        return FAIL(error, ERROR_NO_FILE, "the file could not be read to its end");
    return code == CURLE_OK || FAIL(error, ERROR_UNREACHABLE, "no reply from %s: %s", http->url,
                                    *detail ? detail : curl_easy_strerror(code));
}

static bool perform_patiently(Http *http, Exchange *exchange, Error *error) {
    for (double waited = 0; perform(http, exchange, error);) {
        /* Spread out, or the threads that were refused together would come back together. */
        double pause = MAX(exchange->retry_after, 1) * g_random_double_range(1, 1.25);
        if ((exchange->status != HTTP_TOO_MANY && exchange->status != HTTP_UNAVAILABLE) ||
            (waited += pause) > MOST_WAITED)
            return true;
        if (pause > NOTICED_PAUSE)
            complain(http->url, "the server asks us to wait, as when its disk is full");
        g_usleep(pause * G_USEC_PER_SEC);
    }
    return false;
}

static bool open_body(const char *path, Exchange *exchange, Arena *arena, Error *error) {
    exchange->fd = plain_file_open(path, arena, error);
    exchange->size = exchange->fd < 0 ? 0 : fd_size(exchange->fd);
    return exchange->fd >= 0;
}

static const char *url_of(const Http *http, const HttpCall *call, Arena *arena) {
    const char *url = arena_printf(arena, "%s%s", http->url, call->path);
    for (int i = 0, given = 0; i < MOST_PARAMETERS; i++)
        if (call->parameters[i].value)
            url = arena_printf(arena, "%s%c%s=%s", url, given++ ? '&' : '?', call->parameters[i].name,
                               http_escaped(call->parameters[i].value, arena));
    return url;
}

static json_t *request(Http *http, const HttpCall *call, bool *accepted, Arena *arena, Error *error) {
    SCOPED_ARENA(scratch);
    g_autoptr(GString) text = g_string_new("");
    Exchange exchange = {url_of(http, call, &scratch),
                         call->verb,
                         json_printed(call->json, &scratch),
                         -1,
                         .form = {call->file, call->second_file},
                         .reply = text};
    if ((call->file && !open_body(call->file, &exchange, &scratch, error)) ||
        (call->second_file && !open_body(call->second_file, &exchange, &scratch, error)) ||
        !perform_patiently(http, &exchange, error))
        return NULL;
    json_t *reply = json_parsed(text->str, arena);
    *accepted = exchange.status == HTTP_ACCEPTED;
    if (exchange.status / 100 == 2 && json_is_object(reply))
        return reply;
    if (exchange.status == HTTP_TOO_LARGE)
        error_set(error, ERROR_BODY_TOO_LARGE, "a proxy before the server takes no file this large");
    else
        error_set(error, ERROR_UNREACHABLE, "%s answered with the status %ld, and not as shapeseek does",
                  http->url, exchange.status);
    input_error(reply, error);
    return NULL;
}

static void advance(Progress *progress, double *shown, double share) {
    if (progress)
        progress_add(progress, share - *shown);
    *shown = share;
}

/* The task's result, once it has one. */
static json_t *follow(Http *http, const json_t *task, Progress *progress, double *shown, Arena *arena,
                      Error *error) {
    HttpCall poll = {"GET",
                     arena_printf(arena, "/v1/tasks/%lld", json_integer_value(json_object_get(task, "id"))),
                     .parameters = {{"wait", "1"}}};
    for (;;) {
        SCOPED_ARENA(scratch);
        const json_t *state = request(http, &poll, &(bool){0}, &scratch, error);
        if (!state || input_error(state, error))
            return NULL;
        if (json_is_object(json_object_get(state, "result")))
            return json_kept(json_incref(json_object_get(state, "result")), arena);
        advance(progress, shown, json_number_at(state, "progress"));
    }
}

json_t *http_call(Http *http, HttpCall call, Arena *arena, Error *error) {
    bool accepted = false;
    double shown = 0;
    json_t *reply = request(http, &call, &accepted, arena, error);
    if (reply && accepted)
        reply = follow(http, reply, call.progress, &shown, arena, error);
    advance(call.progress, &shown, 1);
    return reply;
}

json_t *http_list(Http *http, HttpCall call, const char *member, Arena *arena, Error *error) {
    json_t *items = json_kept(json_array(), arena);
    Parameter *cursor = &call.parameters[MOST_PARAMETERS - 1];
    json_t *page;
    do {
        page = http_call(http, call, arena, error);
        if (!page)
            return NULL;
        json_array_extend(items, json_object_get(page, member));
        *cursor = (Parameter){"cursor", json_text_at(page, "next")};
    } while (cursor->value);
    json_object_set(page, member, items);
    return page;
}
