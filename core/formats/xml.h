/* The elements of an XML file, one by one, on expat. Prefixes are dropped from names, and a file that
 * declares entities is refused, so nothing expands and nothing is fetched. */
#pragma once

#include "core/base/arena.h"

typedef struct {
    const char *name;
    const char **attributes; /* name, value, name, value, …, NULL */
    int depth;               /* 0 for the root */
} XmlElement;

typedef struct {
    /* Called at each start tag. False ends the parse, with the error that it set. */
    bool (*visit)(void *context, const XmlElement *element, Error *error);

    /* Optional. Offered the bytes after a start tag, it may read whole elements at `depth` by itself, and
     * returns how many bytes these were. expat never sees them. */
    size_t (*take_plain)(void *context, Bytes rest, int depth);

    void *context;
} XmlVisitor;

/* `file_name` is for messages, which also get the line. */
bool xml_parse(Bytes file, const char *file_name, XmlVisitor visitor, Arena *arena, Error *error);

/* NULL where there is none. */
const char *xml_attribute(const XmlElement *element, const char *name);
