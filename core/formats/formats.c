#include "core/formats/readers.h"

typedef struct {
    const char *name;
    Detector *detect;
    Reader *read;
} Format;

/* The first that detects a file reads it. */
static const Format FORMATS[] = {
    {"stl", stl_detect_whole, stl_read_binary},
    {"ply", ply_detect, ply_read},
    {"stl", stl_detect_text, stl_read_text},
    {"stl", stl_detect_damaged, stl_read_binary},
};

bool read_model(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    if (!file.size)
        return FAIL(error, ERROR_MESH_EMPTY, "the file is empty");
    options.unit = options.unit ? options.unit : 1;
    for (const Format *format = FORMATS; format < FORMATS + COUNT_OF(FORMATS); format++)
        if (format->detect(file)) {
            *out = (Reading){.format = format->name};
            return format->read(file, options, arena, out, error);
        }
    return FAIL(error, ERROR_NOT_A_MESH, "the file is in an unknown format");
}
