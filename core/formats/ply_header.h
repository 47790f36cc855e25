/* What the header of a PLY file says of its body. */
#pragma once

#include "core/formats/text.h"

typedef enum { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } PlyEncoding;

/* A coordinate's role is its axis. */
typedef enum { PLY_X, PLY_Y, PLY_Z, PLY_POLYGON, PLY_STRIPS, PLY_IGNORED } PlyRole;

enum { PLY_MOST_ELEMENTS = 32, PLY_MOST_PROPERTIES = 1024 };

typedef struct {
    PlyRole role;
    bool is_list;
    Scalar type, count_type;
} PlyProperty;

typedef struct {
    Bytes name;
    uint64_t count;
    bool is_vertex, is_face;
    PlyProperty *properties;
    uint32_t property_count;
} PlyElement;

typedef struct {
    PlyEncoding encoding;
    PlyElement elements[PLY_MOST_ELEMENTS];
    PlyProperty properties[PLY_MOST_PROPERTIES];
    uint32_t element_count, property_count;
    uint64_t vertex_count;
} PlyHeader;

/* Fills a zeroed header, and leaves the cursor on the first byte of the body. */
bool ply_read_header(Text *text, PlyHeader *header, Error *error);
