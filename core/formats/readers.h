/* The rows of the table of formats. `X_detect` looks at the start of a file; `X_read` is `read_model` for a
 * file that it detected, with the unit filled in and `out` zeroed but for the format. */
#pragma once

#include "core/formats/formats.h"

typedef bool Detector(Bytes file);
typedef bool Reader(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error);

Detector stl_detect_whole, stl_detect_damaged, stl_detect_text, obj_detect, off_detect, ply_detect,
    threemf_detect, glb_detect, gltf_detect, collada_detect, cad_detect_converted;
Reader stl_read_binary, stl_read_text, obj_read, off_read, ply_read, threemf_read, gltf_read, collada_read,
    cad_read_converted;

/* Picks its importer by `out->format`. */
Reader assimp_read;
