/* A benchmark: mesh files in classes, and perhaps queries with known answers. */
#pragma once

#include "core/base/arena.h"

typedef struct {
    const char *path;
    uint32_t class;
} Member;

typedef struct {
    const char *name;
    uint32_t size;
} Class;

typedef struct {
    const char *path;
    uint32_t kind;
    uint32_t *sources, source_count; /* the members that it was made from */
} Query;

typedef struct {
    Member *members;
    Class *classes;
    Query *queries;
    Class *kinds; /* of queries */
    uint32_t member_count, class_count, query_count, kind_count;
} EvalSet;

/* Each folder in `folder` is a class, with all the files below it. A loose file is a class of its own. */
bool eval_set_of_folders(const char *folder, Arena *arena, EvalSet *out, Error *error);

/* The classes of a Princeton .cla file. Model 17 is m17 or 17, with any ending, anywhere below `folder`.
 * Where that is NULL, it is the nearest "db" above the file, as in the Princeton benchmark, or else the
 * file's own. */
bool eval_set_of_cla(const char *path, const char *folder, Arena *arena, EvalSet *out, Error *error);

/* Adds the queries that `folder`/truth.json lists. It gives each source by the end of its path. */
bool eval_set_add_queries(EvalSet *set, const char *folder, Arena *arena, Error *error);
