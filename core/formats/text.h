/* A cursor over a text file that need not end in a NUL. It takes any line ends, spacing and letter case, a
 * byte-order mark, `#` comments, lines continued by a backslash, and decimal commas. */
#pragma once

#include "core/formats/binary.h"
#include "core/formats/soup.h"

typedef struct {
    const uint8_t *at, *end, *start;
} Text;

Text text_of(Bytes file);

static inline Text text_of_string(const char *string) {
    const uint8_t *start = (const uint8_t *)string;
    return (Text){.at = start, .end = start + strlen(string), .start = start};
}

/* Whether the start of the file is free of the control bytes that binary data is full of. */
bool is_text(Bytes file);

static inline bool is_digit(uint8_t c) {
    return (uint8_t)(c - '0') < 10;
}

static inline bool is_line_end(uint8_t c) {
    return c == '\n' || c == '\r';
}

/* Moves to the next line end. */
void text_skip_line(Text *text);

/* The rare cases of `text_more_on_line`. */
bool text_skip_oddities(Text *text);

/* Moves to the next word on this line, or else to the line's end. */
static inline bool text_more_on_line(Text *text) {
    const uint8_t *at = text->at;
    while (at < text->end && *at == ' ')
        at++;
    text->at = at;
    if (at == text->end || is_line_end(*at))
        return false;
    return (*at > '#' && *at < 0x80 && *at != '\\') || text_skip_oddities(text);
}

/* Moves to the next word on any line. */
static inline bool text_more(Text *text) {
    for (; !text_more_on_line(text); text->at++)
        if (text->at == text->end)
            return false;
    return true;
}

static inline bool text_word_ends(const Text *text, const uint8_t *at) {
    return at == text->end || *at <= '#' || *at == '\\' || *at >= 0x80;
}

/* Passes the word at the cursor. */
static inline Bytes text_word(Text *text) {
    const uint8_t *start = text->at, *at = start;
    for (; at < text->end; at++) {
        bool no_break_space = *at == 0xc2 && text->end - at > 1 && at[1] == 0xa0;
        if (*at <= ' ' || (no_break_space && at > start))
            break;
    }
    text->at = at;
    return bytes_of(start, at - start);
}

/* Passes the word at the cursor if it is `word`, which is given in lower case. */
static inline bool text_take(Text *text, const char *word) {
    size_t size = strlen(word);
    if ((size_t)(text->end - text->at) < size)
        return false;
    if (memcmp(text->at, word, size) != 0)
        for (size_t i = 0; i < size; i++)
            if ((text->at[i] | ((uint8_t)(text->at[i] - 'A') < 26 ? 0x20 : 0)) != word[i])
                return false;
    if (!text_word_ends(text, text->at + size))
        return false;
    text->at += size;
    return true;
}

/* Passes a sign and digits, whatever follows them. */
static inline bool text_digits(Text *text, int64_t *out) {
    enum { MOST_DIGITS = 18 };
    const uint8_t *at = text->at;
    bool negative = at < text->end && *at == '-';
    at += negative || (at < text->end && *at == '+');
    const uint8_t *first = at;
    uint64_t value = 0;
    for (; at < text->end && is_digit(*at); at++)
        value = value * 10 + (*at - '0');
    if (at == first || at - first > MOST_DIGITS)
        return false;
    text->at = at;
    *out = negative ? -(int64_t)value : (int64_t)value;
    return true;
}

/* These pass the word at the cursor if all of it is a number. NaN and infinity are numbers here. The result
 * is within two units in the last place of a double, which is far below the floats that meshes end in. */
bool text_number(Text *text, double *out);
bool text_integer(Text *text, int64_t *out); /* also "3.0" */

/* Three numbers on this line. */
static inline bool text_point(Text *text, Point *out) {
    for (int i = 0; i < 3; i++)
        if (!text_more_on_line(text) || !text_number(text, &out->at[i]))
            return false;
    return true;
}

size_t text_line_number(const Text *text);

Error text_complaint(const Text *text, const char *what);

/* Fails, saying where the cursor is, what is there, and what should be. */
static inline bool text_expected(const Text *text, const char *what, Error *error) {
    *error = text_complaint(text, what);
    return false;
}
