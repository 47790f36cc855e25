/* The routes. Each row says who may call it, what it takes, and what answers it. */
#pragma once

#include "api/request.h"

/* What a key needs beside its role. */
typedef enum {
    NEEDS_GEOMETRY = 1,
    NEEDS_NO_FILTER = 2, /* it acts on the whole collection */
    NEEDS_NO_BOUNDS = 4, /* it acts on the whole server */
} Needs;

typedef enum {
    BODY_NONE,
    BODY_JSON,    /* an object; none counts as {} */
    BODY_QUERY,   /* meshes that are not stored */
    BODY_UPLOADS, /* files that are */
} BodyKind;

struct Route {
    const char *verb, *path; /* {collection}, {id} and {other} each stand for a valid id */
    bool (*handle)(Request *request);
    Role role; /* ROLE_NONE: it is public */
    Needs needs;
    const char *parameters; /* with spaces between them */
    BodyKind body;
    uint32_t most_files;
};

/* Ended by a row without a verb. */
extern const Route ROUTES[];

/* Sets the request's route, and what its path names. */
bool route_find(Request *request);

/* The verbs of the request's path, for an Allow header. */
const char *route_verbs(Request *request);

/* The names of its parameters, for g_strfreev. */
char **route_parameters(const Route *route);
