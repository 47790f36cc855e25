#include "core/formats/xml.h"

#include <expat.h>
#include <string.h>

#include "core/formats/limits.h"
#include "core/formats/text.h"

typedef struct {
    XML_Parser parser;
    XmlVisitor visitor;
    Arena *arena;
    Error *error;
    const XmlElement *element;
    int depth;
    size_t tag_end; /* of the latest start tag, among the bytes that expat has seen */
    bool stopped;
} Parse;

static const char *local_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *xml_attribute(const XmlElement *element, const char *name) {
    for (const char **pair = element->attributes; *pair; pair += 2)
        if (strcmp(local_name(pair[0]), name) == 0 && strncmp(pair[0], "xmlns:", strlen("xmlns:")) != 0)
            return pair[1];
    return NULL;
}

static void stop(Parse *parse) {
    parse->stopped = true;
    XML_StopParser(parse->parser, XML_FALSE);
}

/* A spent budget must not jump out through expat, which would then refuse to be freed. */
static bool visit(void *context, __attribute__((unused)) Arena *arena, Error *error) {
    const Parse *parse = context;
    return parse->visitor.visit(parse->visitor.context, parse->element, error);
}

static void on_start(void *data, const char *name, const char **attributes) {
    Parse *parse = data;
    XmlElement element = {local_name(name), attributes, parse->depth++};
    parse->element = &element;
    parse->tag_end = XML_GetCurrentByteIndex(parse->parser) + XML_GetCurrentByteCount(parse->parser);
    if (element.depth == MOST_XML_DEPTH)
        error_set(parse->error, ERROR_MESH_TOO_LARGE, "elements are nested deeper than the limit of %d",
                  MOST_XML_DEPTH);
    if (element.depth == MOST_XML_DEPTH || !arena_try(parse->arena, visit, parse, parse->error))
        stop(parse);
    parse->element = NULL;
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

static bool explain(const Parse *parse, Bytes file, size_t taken, const char *file_name, bool at_end) {
    Error *error = parse->error;
    if (!parse->stopped)
        error_set(error, at_end ? ERROR_MESH_TRUNCATED : ERROR_MESH_INVALID, "the XML is %s: %s",
                  at_end ? "cut off" : "malformed", XML_ErrorString(XML_GetErrorCode(parse->parser)));
    XML_Index seen = XML_GetCurrentByteIndex(parse->parser);
    Text place = {.start = file.data, .at = file.data + bytes_head(file, taken + (seen > 0 ? seen : 0)).size};
    return FAIL(error, error->code, "%.100s, line %zu: %s", file_name, text_line_number(&place),
                error->message);
}

/* Tag by tag, so that `take_plain` can step in. expat reads an unfinished token again with each piece, so the
 * pieces double while no start tag comes. */
static bool feed(Parse *parse, Bytes file, const char *file_name) {
    enum { LARGEST_PIECE = 1 << 28 };
    size_t seen = 0, taken = 0;
    for (size_t least = 1; seen + taken < file.size;) {
        Bytes piece = bytes_head(bytes_of(file.data + seen + taken, file.size - seen - taken), LARGEST_PIECE);
        const uint8_t *end = least < piece.size ? memchr(piece.data + least, '>', piece.size - least) : NULL;
        piece.size = end ? (size_t)(end + 1 - piece.data) : piece.size;
        if (XML_Parse(parse->parser, (const char *)piece.data, (int)piece.size, false) != XML_STATUS_OK)
            return explain(parse, file, taken, file_name, false);
        least = parse->tag_end > seen ? 1 : least < LARGEST_PIECE ? 2 * least : least;
        seen += piece.size;
        if (parse->tag_end == seen && parse->visitor.take_plain)
            taken += parse->visitor.take_plain(parse->visitor.context,
                                               bytes_of(file.data + seen + taken, file.size - seen - taken),
                                               parse->depth);
    }
    return XML_Parse(parse->parser, "", 0, true) == XML_STATUS_OK ||
           explain(parse, file, taken, file_name, true);
}

static void free_parser(void *holder) {
    XML_ParserFree(*(XML_Parser *)holder);
}

bool xml_parse(Bytes file, const char *file_name, XmlVisitor visitor, Arena *arena, Error *error) {
    /* What the visitor allocates outlives the parser, so the arena's hold on the parser is only for an
     * escape. */
    XML_Parser *holder = NEW(arena, XML_Parser, 1);
    arena_defer(arena, free_parser, holder);
    Parse parse = {
        .parser = *holder = XML_ParserCreate(NULL), .visitor = visitor, .arena = arena, .error = error};
    if (!parse.parser)
        arena_exhausted(arena);
    XML_SetUserData(parse.parser, &parse);
    XML_SetElementHandler(parse.parser, on_start, on_end);
    XML_SetStartDoctypeDeclHandler(parse.parser, on_doctype);
    bool done = feed(&parse, file, file_name);
    XML_ParserFree(parse.parser);
    *holder = NULL;
    return done;
}
