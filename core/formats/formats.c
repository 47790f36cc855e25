#include "core/formats/formats.h"

#include <strings.h>
#include <sys/mman.h>

#include "core/formats/archive.h"
#include "core/formats/cad.h"
#include "core/formats/mistakes.h"
#include "core/formats/readers.h"
#include "core/formats/text.h"
#include "core/formats/unpack.h"

typedef struct {
    const char *name;
    Detector *detect;
    Reader *read;
} Format;

static bool fbx_detect(Bytes file) {
    enum { LOOKED_AT = 1024 };
    return STARTS_WITH(file, "Kaydara FBX Binary") ||
           (is_text(file) && bytes_contain(bytes_head(file, LOOKED_AT), "FBXHeaderExtension:"));
}

/* Only what is nothing else can be told for a binary STL by its numbers alone. */
static bool is_damaged_stl(Bytes file) {
    return stl_detect_damaged(file) && !is_mistake(file, &(Error){0});
}

/* The first that detects a file reads it. */
static const Format FORMATS[] = {
    {"stl", stl_detect_whole, stl_read_binary},
    {"ply", ply_detect, ply_read},
    {"3mf", threemf_detect, threemf_read},
    {"glb", glb_detect, gltf_read},
    {"gltf", gltf_detect, gltf_read},
    {"fbx", fbx_detect, assimp_read},
    {"dae", collada_detect, collada_read},
    {"step", cad_detect_converted, cad_read_converted},
    {"off", off_detect, off_read},
    {"stl", stl_detect_text, stl_read_text},
    {"obj", obj_detect, obj_read},
    {"stl", is_damaged_stl, stl_read_binary},
};

static const Format *find_format(Bytes file) {
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (format->detect(file))
            return format;
    return NULL;
}

static bool explain_unknown(Bytes file, Error *error) {
    if (is_mistake(file, error))
        return false;
    if (cad_format(file))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "STEP and IGES files are read only through Open CASCADE's helper");
    Text text = text_of(file);
    if (!text_more(&text))
        return FAIL(error, ERROR_MESH_EMPTY, "the file is empty but for spaces, zeros or comments");
    return FAIL(error, ERROR_NOT_A_MESH,
                "the file is in an unknown format: it is not STL, OBJ, OFF, PLY, 3MF, glTF, FBX, Collada, "
                "STEP or IGES");
}

static bool is_wrapped(Bytes file) {
    return is_compressed(file) && !stl_detect_whole(file);
}

bool read_model(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    if (!file.size)
        return FAIL(error, ERROR_MESH_EMPTY, "the file is empty");
    Bytes plain = file;
    if (!is_archive(file) && is_wrapped(file) && !unpack_file(file, arena, &plain, error))
        return false;
    if (is_archive(plain))
        return FAIL(error, ERROR_UNSUPPORTED,
                    "this is an archive, not one model: POST it to the collection's /shapes, or import it");
    const Format *format = find_format(plain);
    if (!format)
        return explain_unknown(plain, error);
    options.unit = options.unit ? options.unit : 1;
    bool is_mapped = options.mapped;
    options.mapped &= plain.data == file.data;
    *out = (Reading){.format = format->name};
    bool done = format->read(plain, options, arena, out, error);
    if (plain.data != file.data)
        arena_free(arena, (void *)plain.data);
    if (is_mapped)
        madvise((void *)file.data, file.size, MADV_DONTNEED);
    return done;
}

static bool has_model_extension(const char *name) {
    static const char *const MODELS[] = {"stl", "obj", "off", "ply",  "3mf", "glb",  "gltf",
                                         "fbx", "dae", "drc", "step", "stp", "iges", "igs"};
    static const char *const WRAPPERS[] = {"", ".gz", ".bz2", ".xz", ".zst"};
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.'))
        for (size_t m = 0; m < COUNT_OF(MODELS); m++)
            for (size_t w = 0;
                 w < COUNT_OF(WRAPPERS) && strncasecmp(dot + 1, MODELS[m], strlen(MODELS[m])) == 0; w++)
                if (strcasecmp(dot + 1 + strlen(MODELS[m]), WRAPPERS[w]) == 0)
                    return true;
    return false;
}

bool looks_like_model(Bytes head, const char *name) {
    if (is_apple_double(head))
        return false;
    if (name && has_model_extension(name))
        return true;
    SCOPED_ARENA(arena);
    head = is_wrapped(head) ? unpack_head(head, MODEL_HEAD_SIZE, &arena) : head;
    if (!head.size || is_archive(head))
        return false;
    /* Any file of floats passes for a damaged STL: the buffer beside a glTF, say. */
    const Format *format = find_format(head);
    bool has_extension = name && strchr(strrchr(name, '/') ? strrchr(name, '/') : name, '.');
    return format ? format->detect != is_damaged_stl || !has_extension : cad_format(head) != NULL;
}
