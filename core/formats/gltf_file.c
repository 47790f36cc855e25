/* The two containers of glTF, and its buffers. */
#include <glib.h>
#include <math.h>

#include "core/formats/gltf.h"
#include "core/formats/limits.h"
#include "core/formats/readers.h"
#include "core/formats/text.h"

#define BASE64_MARK ";base64,"
#define CUT_OUT '@' /* stands for a payload, before its number */

enum { GLB_HEADER_SIZE = 12, CHUNK_HEADER_SIZE = 8 };

bool glb_detect(Bytes file) {
    return STARTS_WITH(file, "glTF") && !is_text(file);
}

bool gltf_detect(Bytes file) {
    enum { LOOKED_AT = 1 << 16 };
    Text text = text_of(bytes_head(file, LOOKED_AT));
    if (!text_more(&text) || *text.at != '{')
        return false;
    Bytes head = bytes_head(file, LOOKED_AT);
    return bytes_contain(head, "\"accessors\"") || bytes_contain(head, "\"bufferViews\"") ||
           bytes_contain(head, "\"byteLength\"") || bytes_contain(head, "\"primitives\"") ||
           (bytes_contain(head, "\"asset\"") &&
            (bytes_contain(head, "\"scenes\"") || bytes_contain(head, "\"nodes\"")));
}

static bool split_glb(Bytes file, Bytes *json, Bytes *binary, Error *error) {
    if (file.size < GLB_HEADER_SIZE + CHUNK_HEADER_SIZE || LOAD(uint32_t, file.data + 8) > file.size)
        return FAIL(error, ERROR_MESH_TRUNCATED, "the file is cut off: it is shorter than its header says");
    if (LOAD(uint32_t, file.data + 4) != 2)
        return FAIL(error, ERROR_UNSUPPORTED, "this is glTF version %u: export version 2",
                    LOAD(uint32_t, file.data + 4));
    *json = bytes_of(file.data, 0);
    for (size_t at = GLB_HEADER_SIZE; at + CHUNK_HEADER_SIZE <= file.size && !binary->data;) {
        Bytes chunk = bytes_of(file.data + at + CHUNK_HEADER_SIZE, LOAD(uint32_t, file.data + at));
        if (chunk.size > file.size - at - CHUNK_HEADER_SIZE)
            return FAIL(error, ERROR_MESH_TRUNCATED, "the file is cut off: it ends within a chunk");
        if (bytes_have_at(file, at + 4, "JSON", 4))
            *json = chunk;
        if (bytes_have_at(file, at + 4, "BIN", 4))
            *binary = chunk;
        at += CHUNK_HEADER_SIZE + chunk.size;
    }
    return true;
}

/* Nearly all of a .gltf is base64, which a JSON parser would crawl through and copy. */
static char *without_payloads(Bytes json, Gltf *gltf, size_t *size) {
    enum { LEAST_PAYLOAD = 16 };
    char *text = NULL;
    *size = 0;
    for (const uint8_t *at = json.data, *end = at + json.size; at < end || !text;) {
        const uint8_t *mark = memmem(at, end - at, BASE64_MARK, strlen(BASE64_MARK));
        const uint8_t *payload = mark ? mark + strlen(BASE64_MARK) : end,
                      *quote = memchr(payload, '"', end - payload);
        bool cuts = quote && quote - payload >= LEAST_PAYLOAD && !memchr(payload, '\\', quote - payload);
        size_t kept = (cuts ? payload : quote ? quote : end) - at;
        text = arena_resize(gltf->arena, text, *size + kept + LEAST_PAYLOAD, 1);
        memcpy(text + *size, at, kept);
        *size += kept;
        if (cuts) {
            *size += snprintf(text + *size, LEAST_PAYLOAD, "%c%u", CUT_OUT, gltf->payload_count);
            *APPEND(gltf->arena, gltf->payloads, gltf->payload_count) = bytes_of(payload, quote - payload);
        }
        at = quote ? quote : end;
    }
    return text;
}

/* The parser's memory is outside the arena's budget, so what it would take is bounded first. */
static bool within_json_limit(const char *text, size_t size, Error *error) {
    size_t values = 0;
    for (size_t i = 0; i < size; i++)
        values += text[i] == ',' || text[i] == '[' || text[i] == '{';
    return values <= MOST_JSON_VALUES ||
           FAIL(error, ERROR_MESH_TOO_LARGE, "the JSON has more values than the limit of %d",
                MOST_JSON_VALUES);
}

static bool parse_json(Bytes json, Gltf *gltf) {
    Text body = text_of(json);
    while (body.end > body.at && body.end[-1] <= ' ')
        body.end--; /* some pad with NULs */
    size_t size;
    char *text = without_payloads(bytes_of(body.at, body.end - body.at), gltf, &size);
    if (!within_json_limit(text, size, gltf->error))
        return false;
    /* Names in a legacy encoding should not cost the model. */
    for (const char *bad = text; !g_utf8_validate_len(bad, text + size - bad, &bad);)
        text[bad - text] = '?';
    json_error_t fault;
    gltf->root =
        json_kept(json_loadb(text, size, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault), gltf->arena);
    arena_free(gltf->arena, text);
    if (gltf->root)
        return true;
    if ((size_t)fault.position >= size)
        return FAIL(gltf->error, ERROR_MESH_TRUNCATED, "the file is cut off: its JSON ends in line %d",
                    fault.line);
    return FAIL(gltf->error, ERROR_MESH_INVALID, "the JSON is malformed in line %d: %s", fault.line,
                fault.text);
}

bool gltf_open(Bytes file, Arena *arena, Gltf *out, Error *error) {
    *out = (Gltf){.file_size = file.size, .arena = arena, .error = error};
    Bytes json = file;
    if ((glb_detect(file) && !split_glb(file, &json, &out->binary, error)) || !parse_json(json, out))
        return false;
    if (json_is_object(json_object_get(out->root, "meshes")))
        return FAIL(error, ERROR_UNSUPPORTED, "this is glTF version 1: export version 2");
    out->buffers = NEW(arena, Bytes, json_array_size(json_object_get(out->root, "buffers")));
    out->views = NEW(arena, Bytes, json_array_size(json_object_get(out->root, "bufferViews")));
    return true;
}

static uint64_t count_of(const json_t *value) {
    double number = json_is_number(value) ? json_number_value(value) : -1;
    return number >= 0 && number < GLTF_BAD_COUNT && number == floor(number) ? (uint64_t)number
                                                                             : GLTF_BAD_COUNT;
}

uint64_t gltf_count(const json_t *object, const char *name, uint64_t otherwise) {
    const json_t *member = json_object_get(object, name);
    return member ? count_of(member) : otherwise;
}

json_t *gltf_item(const Gltf *gltf, const char *list, const json_t *index) {
    json_t *item = json_array_get(json_object_get(gltf->root, list), count_of(index));
    if (!item)
        error_set(gltf->error, ERROR_MESH_INVALID, "an index into \"%s\" is missing or out of range", list);
    return item;
}

static Bytes decode_base64(Gltf *gltf, const char *text) {
    Bytes code = bytes_of(text, strlen(text));
    uint64_t number = *text == CUT_OUT ? g_ascii_strtoull(text + 1, NULL, 10) : UINT64_MAX;
    if (number < gltf->payload_count) {
        code = gltf->payloads[number];
        gltf->payloads[number].size = 0; /* a forged number must not decode it again */
    }
    uint8_t *data = NEW_UNSET(gltf->arena, uint8_t, code.size / 4 * 3 + 6);
    int state = 0;
    unsigned saved = 0;
    size_t size = g_base64_decode_step((const char *)code.data, code.size, data, &state, &saved);
    if (state) /* the padding was left off */
        size += g_base64_decode_step("==", 2, data + size, &state, &saved);
    return bytes_of(data, size);
}

bool gltf_buffer(Gltf *gltf, const json_t *index, Bytes *out) {
    const json_t *buffer = gltf_item(gltf, "buffers", index);
    if (!buffer)
        return false;
    Bytes *known = &gltf->buffers[count_of(index)];
    const char *uri = json_text_at(buffer, "uri");
    if (!known->data && uri) {
        const char *mark =
            g_ascii_strncasecmp(uri, "data:", strlen("data:")) == 0 ? strstr(uri, BASE64_MARK) : NULL;
        if (!mark)
            return FAIL(
                gltf->error, ERROR_MESH_INCOMPLETE,
                "the geometry is in a separate file, \"%.100s\": export one .glb, or embed the buffers", uri);
        *known = decode_base64(gltf, mark + strlen(BASE64_MARK));
    }
    *out = uri ? *known : gltf->binary;
    return out->data || FAIL(gltf->error, ERROR_MESH_INCOMPLETE, "a buffer has no data, and names no file");
}
