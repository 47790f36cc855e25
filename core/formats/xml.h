/* The elements of an XML file, one by one, on expat. Prefixes are dropped from names, and a file that
 * declares entities is refused, so nothing expands and nothing is fetched. */
#pragma once

#include "core/base/arena.h"

typedef struct {
    const char *name;
    const char **attributes; /* name, value, name, value, …, NULL */
    int depth;               /* 0 for the root */
} XmlElement;

/* Called at each start tag. False ends the parse, with the error that it set. */
typedef bool XmlVisitor(void *context, const XmlElement *element, Error *error);

/* Fills `buffer` from the file, and says with how much: 0 at the end. */
typedef bool XmlSource(void *source, void *buffer, size_t room, size_t *size, Error *error);

/* `file_name` is for messages, which also get the line. */
bool xml_parse(XmlSource *read, void *source, const char *file_name, XmlVisitor *visit, void *context,
               Arena *arena, Error *error);

/* The source for a Bytes, which it uses up. */
XmlSource xml_from_bytes;

const char *xml_local_name(const char *name);

/* NULL where there is none. */
const char *xml_attribute(const XmlElement *element, const char *name);
