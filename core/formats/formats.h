/* From a file's bytes to a clean mesh. The format is told from the content. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    double
        unit; /* millimetres in one of the file's units, for formats that do not say; 0: keep the numbers */
} ReadOptions;

typedef struct {
    Model model;
    const char *format;  /* "stl", "obj", … */
    const char *warning; /* what the file holds and the model lacks, or NULL */
} Reading;

bool read_model(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error);
