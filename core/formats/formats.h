/* From a file's bytes to a clean mesh. The format is told from the content. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    double unit; /* of the file in millimetres, where its format does not say; 0: keep the numbers */
    bool split;  /* also list the parts */
    bool mapped; /* the bytes are a read-only mapping, whose pages may be dropped once they are read */
} ReadOptions;

/* A distinct 3MF object, glTF mesh or STEP product. */
typedef struct {
    const char *name; /* never empty; not unique; UTF-8 only if the file's is */
    Model model;      /* in its own frame, at the size at which it is first placed */
    uint32_t count;   /* how often the file places it */
} ModelPart;

typedef struct {
    Model model;
    const char *format;  /* "stl", "obj", … */
    const char *warning; /* what the file holds and the model lacks, or NULL */

    /* With `split`. A file that places one part once has none, since the model is that part. */
    ModelPart *parts;
    uint32_t part_count;

    const char **missing; /* the names of parts that live in other files; the warning tells of them too */
    uint32_t missing_count;
} Reading;

/* `out` keeps no pointer into `file`. ERROR_NOT_A_MESH is for a file that never was a model; a broken model
 * has another code. */
bool read_model(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error);

/* Whether a file in a folder or an archive is meant as a model, by its name or else its content. The others
 * (pictures, texts, G-code) are to be skipped; one of these that cannot be read has failed. The first
 * MODEL_HEAD_SIZE bytes will do. `name` may be a path, or NULL. */
bool looks_like_model(Bytes head, const char *name);

enum { MODEL_HEAD_SIZE = 1 << 16 };
