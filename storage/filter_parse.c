#include <errno.h>
#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/json.h"
#include "storage/filter.h"

enum { MOST_NESTING = 10, MOST_TESTS = 200, MOST_VALUES = 2000, QUOTED_BYTES = 30 };

static const struct {
    const char *name, *column;
    FieldKind kind;
    Number number;
} FIELDS[] = {
    {"id", "id", FIELD_TEXT, 0},
    {"name", "name", FIELD_TEXT, 0},
    {"format", "format", FIELD_ATTRIBUTE, 0},
    {"sha256", "sha256", FIELD_TEXT, 0},
    {"parent", "parent", FIELD_TEXT, 0},
    {"created_at", "created_at", FIELD_TIME, NUMBER_CREATED_AT},
    {"bytes", "bytes", FIELD_NUMBER, NUMBER_BYTES},
    {"count", "count", FIELD_NUMBER, NUMBER_COUNT},
    {"vertices", "vertices", FIELD_NUMBER, NUMBER_VERTICES},
    {"triangles", "triangles", FIELD_NUMBER, NUMBER_TRIANGLES},
    {"area", "area", FIELD_NUMBER, NUMBER_AREA},
    {"volume", "volume", FIELD_NUMBER, NUMBER_VOLUME},
    {"size.0", "size_0", FIELD_NUMBER, NUMBER_SIZE},
    {"size.1", "size_1", FIELD_NUMBER, NUMBER_SIZE + 1},
    {"size.2", "size_2", FIELD_NUMBER, NUMBER_SIZE + 2},
    {"extent.0", "extent_0", FIELD_NUMBER, NUMBER_EXTENT},
    {"extent.1", "extent_1", FIELD_NUMBER, NUMBER_EXTENT + 1},
    {"extent.2", "extent_2", FIELD_NUMBER, NUMBER_EXTENT + 2},
};

/* After the first error every step reads nothing, so that none needs to check. */
typedef struct {
    const char *text, *at;
    uint32_t depth, tests, values;
    Arena *arena;
    Error error;
} Parser;

static void expected(Parser *parser, const char *what) {
    if (parser->error.code)
        return;
    long place = g_utf8_pointer_to_offset(parser->text, parser->at) + 1;
    if (*parser->at)
        error_set(&parser->error, ERROR_INVALID_FILTER, "filter: at character %ld (\"%.*s\"), expected %s",
                  place, QUOTED_BYTES, parser->at, what);
    else
        error_set(&parser->error, ERROR_INVALID_FILTER, "filter: at character %ld (the end), expected %s",
                  place, what);
    parser->at = "";
}

static void advance(Parser *parser, size_t length) {
    for (parser->at += length; g_ascii_isspace(*parser->at);)
        parser->at++;
}

static size_t word_length(const char *at) {
    return strcspn(at, " \t\r\n\f\v()[],=!<>'\"&|");
}

static bool take_sign(Parser *parser, const char *sign) {
    bool found = g_str_has_prefix(parser->at, sign);
    if (found)
        advance(parser, strlen(sign));
    return found;
}

static bool take_keyword(Parser *parser, const char *keyword) {
    size_t length = strlen(keyword);
    bool found = word_length(parser->at) == length && g_ascii_strncasecmp(parser->at, keyword, length) == 0;
    if (found)
        advance(parser, length);
    return found;
}

/* A bare word, or text in quotes, where a backslash escapes the quote and itself. */
static const char *take_text(Parser *parser, const char *what) {
    const char *at = parser->at;
    char quote = *at;
    if (quote != '"' && quote != '\'') {
        size_t length = word_length(at);
        if (!length)
            expected(parser, what);
        advance(parser, length);
        return arena_printf(parser->arena, "%.*s", (int)length, at);
    }
    g_autoptr(GString) text = g_string_new("");
    for (at++; *at && *at != quote; at++) {
        if (*at == '\\' && (at[1] == quote || at[1] == '\\'))
            at++;
        g_string_append_c(text, *at);
    }
    if (*at)
        advance(parser, at + 1 - parser->at);
    else
        expected(parser, "a closing quote for this one");
    return arena_printf(parser->arena, "%s", text->str);
}

/* ISO 8601 may leave out the time, or its seconds, as a browser's input does. GLib wants both. */
static const char *with_seconds(const char *text, Arena *arena) {
    const char *clock = strpbrk(text, "Tt ");
    if (!clock)
        return arena_printf(arena, "%sT00:00:00", text);
    const char *rest = clock + 1 + strspn(clock + 1, "0123456789:");
    bool ends_with_minutes =
        rest - clock == strlen("T12:00") && clock[strlen("T12")] == ':' && *rest != '.' && *rest != ',';
    return ends_with_minutes ? arena_printf(arena, "%.*s:00%s", (int)(rest - text), text, rest) : text;
}

const char *time_parse(const char *text, Arena *arena) {
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(with_seconds(text, arena), utc);
    g_autoptr(GDateTime) universal = time ? g_date_time_to_utc(time) : NULL;
    if (!universal)
        return NULL;
    return arena_printf(arena, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", g_date_time_get_year(universal),
                        g_date_time_get_month(universal), g_date_time_get_day_of_month(universal),
                        g_date_time_get_hour(universal), g_date_time_get_minute(universal),
                        g_date_time_get_second(universal), g_date_time_get_microsecond(universal) / 1000);
}

static Literal literal_of(const char *text) {
    Literal literal = {.text = text};
    if (!*text || text[strspn(text, "0123456789+-.eE")])
        return literal;
    char *end;
    literal.number = g_ascii_strtod(text, &end);
    literal.is_number = !*end && isfinite(literal.number);
    errno = 0;
    literal.integer = strtoll(text, &end, 10);
    literal.is_integer = !*end && !errno;
    return literal;
}

/* So that 007 and "1e3", as names of owners, pass nobody's 7 or 1000. A bare .5 is a number, though not
 * JSON's. */
static bool is_plainly_a_number(const Literal *value, bool quoted, Arena *arena) {
    if (quoted)
        return g_strcmp0(json_printed(json_parsed(value->text, arena), arena), value->text) == 0;
    const char *digits = value->text + strspn(value->text, "+-");
    return digits[0] != '0' || !g_ascii_isdigit(digits[1]);
}

static void take_value(Parser *parser, Filter *test, const char *what) {
    const char *start = parser->at, *lacking = NULL;
    Literal value = literal_of(take_text(parser, what));
    if (test->field_kind == FIELD_TIME && test->kind != FILTER_STARTS_WITH) {
        value = (Literal){.text = time_parse(value.text, parser->arena)};
        lacking = value.text ? NULL : "a date, such as 2025-03-01 or 2025-03-01T12:00:00Z";
    } else if (test->field_kind == FIELD_NUMBER && !value.is_number) {
        lacking = "a number";
    } else if (test->field_kind == FIELD_ATTRIBUTE && value.is_number) {
        value.is_number = is_plainly_a_number(&value, strchr("'\"", *start), parser->arena);
    }
    if (++parser->values > MOST_VALUES)
        lacking = "no more than 2000 values";
    if (lacking && !parser->error.code) {
        parser->at = start;
        expected(parser, lacking);
    }
    *APPEND(parser->arena, test->values, test->value_count) = value;
}

static void take_field(Parser *parser, Filter *test) {
    const char *start = parser->at, *name = take_text(parser, "a field");
    if (g_str_has_prefix(name, "metadata.")) {
        test->field_kind = FIELD_ATTRIBUTE;
        test->field = name + strlen("metadata");
        return;
    }
    for (size_t i = 0; i < COUNT_OF(FIELDS); i++)
        if (strcmp(name, FIELDS[i].name) == 0) {
            test->field_kind = FIELDS[i].kind;
            test->field = FIELDS[i].column;
            test->number = FIELDS[i].number;
            return;
        }
    if (!parser->error.code)
        parser->at = start;
    expected(parser,
             "a field: metadata.NAME, id, name, format, sha256, created_at, bytes, vertices, triangles, "
             "area, volume, size.0 to size.2, extent.0 to extent.2, parent or count");
}

static Filter *node(Parser *parser, FilterKind kind, const Filter *first) {
    return NEW_COPY(parser->arena, Filter, 1, (&(Filter){.kind = kind, .first = first}));
}

static void take_list(Parser *parser, Filter *test) {
    if (!take_sign(parser, "["))
        expected(parser, "[ and a list of values");
    while (!parser->error.code && !take_sign(parser, "]")) {
        take_value(parser, test, "a value or ]");
        if (!take_sign(parser, ",") && *parser->at != ']')
            expected(parser, "a comma or ]");
    }
}

/* Reads what follows the field, and says whether it is negated. */
static bool take_test(Parser *parser, Filter *test) {
    static const struct {
        const char *sign;
        FilterKind kind;
    } SIGNS[] = {{"!=", FILTER_IN},  {"=", FILTER_IN},        {"<=", FILTER_AT_MOST},
                 {"<", FILTER_LESS}, {">=", FILTER_AT_LEAST}, {">", FILTER_MORE}};
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++)
        if (take_sign(parser, SIGNS[i].sign)) {
            test->kind = SIGNS[i].kind;
            take_value(parser, test, "a value");
            return *SIGNS[i].sign == '!';
        }

    bool is = take_keyword(parser, "IS"), negated = take_keyword(parser, "NOT");
    if (is) {
        test->kind = take_keyword(parser, "NULL") ? FILTER_NULL : FILTER_EMPTY;
        if (test->kind == FILTER_EMPTY && !take_keyword(parser, "EMPTY"))
            expected(parser, "NULL or EMPTY");
        if (test->kind == FILTER_NULL && test->field_kind != FIELD_ATTRIBUTE) {
            test->kind = FILTER_EXISTS; /* only metadata can have a null, and not just lack a value */
            return !negated;
        }
    } else if (take_keyword(parser, "EXISTS")) {
        test->kind = FILTER_EXISTS;
    } else if (take_keyword(parser, "IN")) {
        test->kind = FILTER_IN;
        take_list(parser, test);
    } else if (test->field_kind != FIELD_NUMBER && test->field_kind != FIELD_TIME &&
               take_keyword(parser, "CONTAINS")) {
        test->kind = FILTER_CONTAINS;
        take_value(parser, test, "a value");
    } else if (test->field_kind != FIELD_NUMBER && take_keyword(parser, "STARTS")) {
        test->kind = FILTER_STARTS_WITH;
        if (!take_keyword(parser, "WITH"))
            expected(parser, "WITH");
        take_value(parser, test, "a value");
    } else {
        Parser ahead = *parser;
        take_text(&ahead, "");
        if (negated || !take_keyword(&ahead, "TO"))
            expected(
                parser,
                "=, !=, <, <=, >, >=, IN, EXISTS, IS, a range A TO B or, for text, STARTS WITH or CONTAINS");
        test->kind = FILTER_BETWEEN;
        take_value(parser, test, "a value");
        take_keyword(parser, "TO");
        take_value(parser, test, "the end of the range");
    }
    return negated;
}

static Filter *take_chain(Parser *parser, FilterKind kind);

static Filter *take_single(Parser *parser) {
    if (parser->depth++ > MOST_NESTING)
        expected(parser, "no more than 10 levels of nesting");
    Filter *single;
    if (take_keyword(parser, "NOT")) {
        single = node(parser, FILTER_NOT, take_single(parser));
    } else if (take_sign(parser, "(")) {
        single = take_chain(parser, FILTER_OR);
        if (!take_sign(parser, ")"))
            expected(parser, "AND, OR or )");
    } else {
        if (++parser->tests > MOST_TESTS)
            expected(parser, "no more than 200 conditions: IN takes longer lists");
        single = node(parser, FILTER_IN, NULL);
        take_field(parser, single);
        if (take_test(parser, single))
            single = node(parser, FILTER_NOT, single);
    }
    parser->depth--;
    return single;
}

static Filter *take_chain(Parser *parser, FilterKind kind) {
    Filter *first = NULL, *last = NULL;
    do {
        const char *start = parser->at;
        Filter *operand = kind == FILTER_OR ? take_chain(parser, FILTER_AND) : take_single(parser);
        if (kind == FILTER_OR && !parser->error.code)
            operand->text = g_strchomp(arena_printf(parser->arena, "%.*s", (int)(parser->at - start), start));
        if (last)
            last->next = operand;
        else
            first = operand;
        last = operand;
    } while (take_keyword(parser, kind == FILTER_OR ? "OR" : "AND"));
    return first == last ? first : node(parser, kind, first);
}

const Filter *filter_parse(const char *text, Arena *arena, Error *error) {
    Parser parser = {.text = text, .at = text, .arena = arena};
    advance(&parser, 0);
    Filter *filter = take_chain(&parser, FILTER_OR);
    if (*parser.at)
        expected(&parser, "AND, OR or the end");
    filter->text = text;
    if (parser.error.code)
        *error = parser.error;
    return parser.error.code ? NULL : filter;
}
