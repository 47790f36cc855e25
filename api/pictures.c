#include "engine/pictures.h"

#include <glib.h>

#include "api/handlers.h"
#include "engine/shapes.h"

enum { STANDARD_SIZE = 256, SMALLEST_SIZE = 64, LARGEST_SIZE = 1024, SIZE_STEP = 8 };

static const char *const TYPES[] = {
    [PICTURE_THUMBNAIL] = "image/png", [PICTURE_PREVIEW] = "model/gltf-binary"};

static bool read_thumbnail(Request *request, Picture *out) {
    *out = (Picture){PICTURE_THUMBNAIL, STANDARD_SIZE};
    return parameter_count(request, "size", SMALLEST_SIZE, LARGEST_SIZE, &out->size) &&
           (out->size % SIZE_STEP == 0 ||
            FAIL(&request->error, ERROR_INVALID_PARAMETER, "size takes a multiple of %d", SIZE_STEP));
}

/* With `v` the client promises another address for another shape, so its browser need not ask again. */
static void keep_if_versioned(Request *request) {
    if (!parameter(request, "v"))
        return;
    MHD_del_response_header(request->response, MHD_HTTP_HEADER_CACHE_CONTROL,
                            MHD_get_response_header(request->response, MHD_HTTP_HEADER_CACHE_CONTROL));
    reply_header(request, MHD_HTTP_HEADER_CACHE_CONTROL, "private, max-age=31536000, immutable");
    reply_header(request, MHD_HTTP_HEADER_VARY, MHD_HTTP_HEADER_AUTHORIZATION);
}

static bool reply_stored(Request *request, Picture picture) {
    Shape shape;
    if (!shape_open(&request->call, request->id, &shape))
        return false;
    const char *tag = picture_tag(&shape, picture, &request->arena);
    if (!reply_if_unchanged(request, tag)) {
        Bytes bytes;
        if (!picture_of_shape(&request->call, &shape, picture, &bytes) ||
            !reply_bytes(request, TYPES[picture.kind], bytes))
            return false;
        reply_tag(request, tag);
    }
    keep_if_versioned(request);
    return true;
}

static bool reply_sent(Request *request, Picture picture) {
    double unit = 0;
    Bytes bytes;
    return parameter_unit(request, &unit) &&
           picture_of_file(&request->call, request->files[0].spool, unit, picture, &bytes) &&
           reply_bytes(request, TYPES[picture.kind], bytes);
}

bool get_thumbnail(Request *request) {
    Picture picture;
    return read_thumbnail(request, &picture) && reply_stored(request, picture);
}

bool post_thumbnail(Request *request) {
    Picture picture;
    return read_thumbnail(request, &picture) && reply_sent(request, picture);
}

bool get_preview(Request *request) {
    return reply_stored(request, (Picture){.kind = PICTURE_PREVIEW});
}

bool post_preview(Request *request) {
    return reply_sent(request, (Picture){.kind = PICTURE_PREVIEW});
}
