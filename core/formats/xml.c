#include "core/formats/xml.h"

#include <expat.h>
#include <string.h>

#include "core/formats/limits.h"

typedef struct {
    XML_Parser parser;
    XmlVisitor *visit;
    void *context;
    Error *error;
    int depth;
    bool stopped;
} Parse;

const char *xml_local_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(xml_local_name(pair[0]), name) == 0 && strncmp(pair[0], "xmlns:", strlen("xmlns:")) != 0)
            return pair[1];
    return NULL;
}

static void stop(Parse *parse) {
    parse->stopped = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

static void on_start(void *data, const char *name, const char **attributes) {
    Parse *parse = data;
    XmlElement element = {xml_local_name(name), attributes, parse->depth++};
    if (element.depth == MOST_XML_DEPTH)
        error_set(parse->error, ERROR_MESH_TOO_LARGE, "elements are nested deeper than the limit of %d",
                  MOST_XML_DEPTH);
    if (element.depth == MOST_XML_DEPTH || !parse->visit(parse->context, &element, parse->error))
        stop(parse);
}

static void on_end(void *data, __attribute__((unused)) const char *name) {
    ((Parse *)data)->depth--;
}

static void on_doctype(void *data, __attribute__((unused)) const char *name,
                       __attribute__((unused)) const char *system, __attribute__((unused)) const char *public,
                       int has_declarations) {
    Parse *parse = data;
    if (has_declarations) {
        error_set(parse->error, ERROR_MESH_INVALID, "a DOCTYPE that declares entities is not allowed");
        stop(parse);
    }
}

bool xml_from_bytes(void *source, void *buffer, size_t room, size_t *size,
                    __attribute__((unused)) Error *error) {
    Bytes *rest = source;
    *size = rest->size < room ? rest->size : room;
    memcpy(buffer, rest->data, *size);
    *rest = bytes_of(rest->data + *size, rest->size - *size);
    return true;
}

static bool explain(const Parse *parse, const char *file_name, bool at_end) {
    Error *error = parse->error;
    if (!parse->stopped)
        error_set(error, at_end ? ERROR_MESH_TRUNCATED : ERROR_MESH_INVALID, "the XML is %s: %s",
                  at_end ? "cut off" : "malformed", XML_ErrorString(XML_GetErrorCode(parse->parser)));
    return FAIL(error, error->code, "%.100s, line %lu: %s", file_name,
                XML_GetCurrentLineNumber(parse->parser), error->message);
}

static void free_parser(void *holder) {
    XML_ParserFree(*(XML_Parser *)holder);
}

static bool feed(Parse *parse, XmlSource *read, void *source, const char *file_name, Arena *arena) {
    enum { CHUNK = 1 << 19 };
    for (size_t size = 1, fed = 0; size > 0; fed += size) {
        void *buffer = XML_GetBuffer(parse->parser, CHUNK);
        if (!buffer)
            arena_exhausted(arena);
        if (!read(source, buffer, CHUNK, &size, parse->error))
            return false;
        if (XML_ParseBuffer(parse->parser, (int)size, size == 0) != XML_STATUS_OK)
            return explain(parse, file_name, size == 0);
        /* expat reads an unfinished token again with each chunk. */
        XML_Index parsed = XML_GetCurrentByteIndex(parse->parser);
        if (parsed >= 0 && fed > (size_t)parsed + MOST_XML_TOKEN)
            return FAIL(parse->error, ERROR_MESH_TOO_LARGE, "%.100s has a tag longer than the limit of %d MB",
                        file_name, MOST_XML_TOKEN >> 20);
    }
    return true;
}

bool xml_parse(XmlSource *read, void *source, const char *file_name, XmlVisitor *visit, void *context,
               Arena *arena, Error *error) {
    /* What the visitor allocates outlives the parser, so the arena's hold on the parser is only for an
     * escape. */
    XML_Parser *holder = NEW(arena, XML_Parser, 1);
    arena_defer(arena, free_parser, holder);
    Parse parse = {
        .parser = *holder = XML_ParserCreate(NULL), .visit = visit, .context = context, .error = error};
    if (!parse.parser)
        arena_exhausted(arena);
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
    bool done = feed(&parse, read, source, file_name, arena);
    XML_ParserFree(parse.parser);
    *holder = NULL;
    return done;
}
