#include "engine/shapes.h"

#include <glib.h>

#include "api/handlers.h"
#include "api/input.h"
#include "engine/settings.h"
#include "engine/writes/edits.h"

enum { LARGEST_PAGE_OF_SOURCES = 20000 };

static bool fits(Request *request, const char *what, const char *text) {
    return !text || strlen(text) <= MOST_NAME_BYTES ||
           FAIL(&request->error, ERROR_INVALID_PARAMETER, "%s may take %d bytes at most", what,
                MOST_NAME_BYTES);
}

static bool read_metadata(Request *request, json_t **out) {
    const char *text = parameter(request, "metadata");
    if (!text)
        return true;
    *out = input_json(bytes_of(text, strlen(text)), "metadata", ERROR_INVALID_PARAMETER, &request->arena,
                      &request->error);
    return *out && metadata_check(*out, &request->error);
}

static bool read_checks(Request *request, uint32_t *out) {
    const char *text = parameter(request, "check");
    g_auto(GStrv) names = g_strsplit(text ? text : "", ",", 0);
    for (char **name = names; *name; name++) {
        int mode = choice_named(MODE_NAMES, g_strstrip(*name));
        if (mode <= MODE_SIMILAR)
            return FAIL(&request->error, ERROR_INVALID_PARAMETER, "check takes copy, part or copy,part");
        *out |= 1u << mode;
    }
    return true;
}

static bool read_upload(Request *request, UploadOptions *options, double *wait) {
    const char *name = parameter(request, "name");
    if ((name || parameter(request, "series")) && request->file_count > 1)
        return FAIL(&request->error, ERROR_INVALID_PARAMETER, "%s is for one file, and the form has %u",
                    name ? "name" : "series", request->file_count);
    if (name)
        request->files[0].name = name;
    for (uint32_t i = 0; i < request->file_count; i++)
        if (!fits(request, "name", request->files[i].name))
            return false;
    *options =
        (UploadOptions){.source = parameter(request, "source"), .series = parameter(request, "series")};
    return fits(request, "series", options->series) && fits(request, "source", options->source) &&
           read_metadata(request, &options->metadata) && parameter_unit(request, &options->unit) &&
           read_checks(request, &options->checks) && parameter_wait(request, wait);
}

static unsigned status_of_put(const json_t *shape) {
    return json_is_true(json_object_get(shape, "replaced")) ? MHD_HTTP_OK : MHD_HTTP_CREATED;
}

bool put_shape(Request *request) {
    UploadOptions options;
    double wait;
    return read_upload(request, &options, &wait) &&
           reply_task(request, shape_put(&request->call, request->id, request->files[0], options), wait,
                      status_of_put);
}

static unsigned status_of_post(const json_t *result) {
    return json_integer_value(json_object_get(result, "added")) ? MHD_HTTP_CREATED : MHD_HTTP_OK;
}

bool post_shapes(Request *request) {
    UploadOptions options;
    double wait;
    return read_upload(request, &options, &wait) &&
           reply_task(request, shapes_post(&request->call, request->files, request->file_count, options),
                      wait, status_of_post);
}

static json_t *list(Request *request, json_t *(*show)(const Shape *), uint32_t largest_page) {
    ShapeListing listing = {.limit = STANDARD_PAGE, .show = show};
    bool read = parameter_count(request, "limit", 1, largest_page, &listing.limit) &&
                parameter_cursor(request, &listing.after) && parameter_filter(request, &listing.filter);
    return read ? shape_list(&request->call, listing) : NULL;
}

bool get_shapes(Request *request) {
    return reply_json(request, MHD_HTTP_OK, list(request, shape_show, LARGEST_PAGE));
}

static json_t *show_source(const Shape *shape) {
    return json_pack("{ss so ss sI ss? ss?}", "id", shape->id, "name", json_text(shape->name), "sha256",
                     shape->sha256, "bytes", (json_int_t)shape->bytes, "parent", shape->parent, "source",
                     shape->source);
}

/* What a client needs to keep the collection in step with a folder. */
bool get_sources(Request *request) {
    return reply_json(request, MHD_HTTP_OK, list(request, show_source, LARGEST_PAGE_OF_SOURCES));
}

bool get_shape(Request *request) {
    Shape shape;
    return shape_open(&request->call, request->id, &shape) &&
           reply_json(request, MHD_HTTP_OK, json_kept(shape_show(&shape), &request->arena));
}

static bool check_changes(Request *request) {
    const char *member;
    json_t *value;
    json_object_foreach (request->json, member, value) {
        bool source = g_str_equal(member, "source");
        if (g_str_equal(member, "metadata")) {
            if (!json_is_null(value) && !metadata_check(value, &request->error))
                return false;
        } else if (!source && !g_str_equal(member, "name")) {
            return FAIL(&request->error, ERROR_UNKNOWN_PARAMETER,
                        "\"%.60s\" cannot be changed: only name, metadata and source can", member);
        } else if (!json_is_string(value) && !(source && json_is_null(value))) {
            return FAIL(&request->error, ERROR_INVALID_PARAMETER, "%s must be a string", member);
        } else if (!fits(request, member, json_string_value(value))) {
            return false;
        }
    }
    return true;
}

bool patch_shape(Request *request) {
    double wait;
    return check_changes(request) && parameter_wait(request, &wait) &&
           reply_task(request, shape_patch(&request->call, request->id, request->json), wait, NULL);
}

bool delete_shape(Request *request) {
    double wait;
    return parameter_wait(request, &wait) &&
           reply_task(request, shape_delete(&request->call, request->id), wait, NULL);
}

bool delete_shapes(Request *request) {
    const Filter *filter = NULL;
    double wait;
    if (!parameter_filter(request, &filter) || !parameter_wait(request, &wait))
        return false;
    if (!filter)
        return FAIL(&request->error, ERROR_INVALID_PARAMETER,
                    "deleting shapes needs a filter: to remove all, delete the collection");
    return reply_task(request, shapes_prune(&request->call, filter), wait, NULL);
}

bool get_file(Request *request) {
    Shape shape;
    int fd = shape_open(&request->call, request->id, &shape) ? shape_file(&request->call, &shape) : -1;
    if (fd < 0)
        return false;
    if (reply_if_unchanged(request, shape.sha256))
        return true;
    bool made = reply_file(request, fd);
    reply_tag(request, shape.sha256);
    reply_as_download(request, shape.name);
    return made;
}

bool get_signatures(Request *request) {
    return reply_json(request, MHD_HTTP_OK, shape_signatures(&request->call, request->id));
}
