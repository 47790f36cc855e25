#include "core/formats/text.h"

#include <strings.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

enum { END_OF_DOS_FILE = 0x1a, ESCAPE = 0x1b };

Text text_of(Bytes file) {
    const uint8_t *start = file.data + (STARTS_WITH(file, BYTE_ORDER_MARK) ? 3 : 0);
    return (Text){.at = start, .end = file.data + file.size, .start = start};
}

bool is_text(Bytes file) {
    enum { LOOKED_AT = 512, LEAST_BEFORE_PADDING = 16 };
    Bytes head = bytes_head(file, LOOKED_AT);
    size_t size = head.size;
    while (size > LEAST_BEFORE_PADDING && size + 1 >= file.size && !head.data[size - 1])
        size--; /* the NUL of a C string */
    for (size_t i = 0; i < size; i++) {
        uint8_t c = head.data[i];
        if (c < '\t' || (c > '\r' && c < ' ' && c != END_OF_DOS_FILE && c != ESCAPE))
            return false;
    }
    return true;
}

static Bytes rest_of(const Text *text) {
    return bytes_of(text->at, text->end - text->at);
}

void text_skip_line(Text *text) {
    /* Sixteen bytes at a time: comments, normals and texture coordinates are most of many files. */
    typedef uint8_t Block __attribute__((vector_size(16)));
    const uint8_t *at = text->at;
    for (; text->end - at >= (ptrdiff_t)sizeof(Block); at += sizeof(Block)) {
        Block block = LOAD(Block, at), ends = (Block)((block == '\n') | (block == '\r'));
        uint64_t halves[2];
        memcpy(halves, &ends, sizeof halves);
        if (halves[0] | halves[1]) {
            text->at = at + (halves[0] ? __builtin_ctzll(halves[0]) / 8 : 8 + __builtin_ctzll(halves[1]) / 8);
            return;
        }
    }
    while (at < text->end && !is_line_end(*at))
        at++;
    text->at = at;
}

/* Passes a backslash that ends its line, and the line end. */
static bool skip_continuation(Text *text) {
    const uint8_t *at = text->at + 1;
    while (at < text->end && (*at == ' ' || *at == '\t'))
        at++;
    if (at == text->end || !is_line_end(*at))
        return false;
    while (at < text->end && is_line_end(*at))
        at++;
    text->at = at;
    return true;
}

bool text_skip_oddities(Text *text) {
    while (text->at < text->end && !is_line_end(*text->at)) {
        if (*text->at <= ' ')
            text->at++;
        else if (*text->at == '#')
            text_skip_line(text);
        else if (STARTS_WITH(rest_of(text), NO_BREAK_SPACE))
            text->at += 2;
        else if (STARTS_WITH(rest_of(text), BYTE_ORDER_MARK)) /* where files were joined */
            text->at += 3;
        else if (*text->at != '\\' || !skip_continuation(text))
            return true;
    }
    return false;
}

/* As C libraries spell them: nan, -nan(ind), inf, Infinity, 1.#QNAN, -1.#IND00. */
static bool non_finite_number(Text *text, double *out) {
    Text ahead = *text;
    Bytes word = text_word(&ahead);
    size_t sign = word.size && (*word.data == '-' || *word.data == '+');
    static const char *const SPELLINGS[] = {"nan", "inf", "1.#", "1,#"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS) && word.size >= sign + 3; i++)
        if (strncasecmp((const char *)word.data + sign, SPELLINGS[i], 3) == 0) {
            *out = NAN;
            *text = ahead;
            return true;
        }
    return false;
}

static double times_ten_to(double value, int64_t exponent) {
    static const double EXACT[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                   1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (exponent <= 0 && -exponent < (int64_t)COUNT_OF(EXACT))
        return value / EXACT[-exponent];
    if (exponent > 0 && exponent < (int64_t)COUNT_OF(EXACT))
        return value * EXACT[exponent];
    return value == 0 ? 0 : value * pow(10, exponent);
}

/* Appends to `digits` the digits at `*at`, and counts those that it had room for. */
static inline int64_t take_digits(const uint8_t **at, const uint8_t *end, uint64_t *digits) {
    const uint64_t full = 100000000000000000;
    const uint8_t *first = *at, *p = first;
    uint64_t value = *digits;
    for (; p < end && is_digit(*p) && value < full; p++)
        value = value * 10 + (*p - '0');
    int64_t taken = p - first;
    while (p < end && is_digit(*p))
        p++;
    *at = p;
    *digits = value;
    return taken;
}

bool text_number(Text *text, double *out) {
    const uint8_t *at = text->at, *end = text->end;
    if (at == end)
        return false;
    bool negative = *at == '-';
    at += negative | (*at == '+');
    const uint8_t *first = at;
    uint64_t digits = 0;
    int64_t exponent = -take_digits(&at, end, &digits);
    exponent += at - first;
    if (at < end && (*at == '.' || *at == ',')) {
        at++;
        first++;
        exponent -= take_digits(&at, end, &digits);
        if (at < end && *at == '#' && non_finite_number(text, out))
            return true;
    }
    if (at == first)
        return non_finite_number(text, out);
    if (at < end && ((*at | 0x20) == 'e' || (*at | 0x20) == 'd')) { /* D is Fortran's */
        Text power = {.at = at + 1, .end = end};
        int64_t written;
        if (!text_digits(&power, &written))
            return false;
        exponent += written;
        at = power.at;
    }
    if (!text_word_ends(text, at))
        return false;
    text->at = at;
    *out = copysign(times_ten_to((int64_t)digits, exponent), negative ? -1 : 1);
    return true;
}

bool text_integer(Text *text, int64_t *out) {
    Text ahead = *text;
    if (!text_digits(&ahead, out) || !text_word_ends(text, ahead.at)) {
        double value;
        ahead = *text;
        if (!text_number(&ahead, &value) || !(fabs(value) < 0x1p53) || value != floor(value))
            return false;
        *out = value;
    }
    text->at = ahead.at;
    return true;
}

size_t text_line_number(const Text *text) {
    size_t line = 1;
    for (const uint8_t *at = text->start; at < text->at; at++)
        line += *at == '\r' || (*at == '\n' && (at == text->start || at[-1] != '\r'));
    return line;
}

Error text_complaint(const Text *text, const char *what) {
    enum { MOST_QUOTED = 40 };
    size_t line = text_line_number(text);
    Text ahead = *text;
    Bytes word = bytes_head(text_word(&ahead), MOST_QUOTED);
    Error error;
    if (ahead.at == ahead.end || (!word.size && !text_more(&ahead)))
        error_set(&error, ERROR_MESH_TRUNCATED,
                  "the file is cut off: it ends in line %zu, where %s should be", line, what);
    else if (!word.size)
        error_set(&error, ERROR_MESH_INVALID, "line %zu ends where %s should be", line, what);
    else
        error_set(&error, ERROR_MESH_INVALID, "line %zu has \"%.*s\" where %s should be", line,
                  (int)word.size, word.data, what);
    return error;
}
