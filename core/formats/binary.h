/* Numbers and marks at any address of a file. */
#pragma once

#include <stdbool.h>
#include <string.h>

#include "core/base/bytes.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "files are read in the processor's byte order");

typedef enum { I8, U8, I16, U16, I32, U32, F32, F64 } Scalar;

static inline size_t scalar_size(Scalar type) {
    static const uint8_t SIZES[] = {1, 1, 2, 2, 4, 4, 4, 8};
    return SIZES[type];
}

#define LOAD(type, from) (*(type *)memcpy(&(type){0}, from, sizeof(type)))

static inline double scalar_load(const uint8_t *from, Scalar type) {
    switch (type) {
    case I8: return (int8_t)*from;
    case U8: return *from;
    case I16: return LOAD(int16_t, from);
    case U16: return LOAD(uint16_t, from);
    case I32: return LOAD(int32_t, from);
    case U32: return LOAD(uint32_t, from);
    case F32: return LOAD(float, from);
    default: return LOAD(double, from);
    }
}

static inline bool bytes_have_at(Bytes bytes, size_t offset, const char *mark, size_t size) {
    return bytes.size >= offset + size && memcmp(bytes.data + offset, mark, size) == 0;
}

/* For a string literal, which may hold NULs. */
#define STARTS_WITH(bytes, literal) bytes_have_at(bytes, 0, literal, sizeof(literal) - 1)

static inline Bytes bytes_head(Bytes bytes, size_t most) {
    return bytes_of(bytes.data, bytes.size < most ? bytes.size : most);
}

static inline bool bytes_contain(Bytes bytes, const char *text) {
    return bytes.size && memmem(bytes.data, bytes.size, text, strlen(text));
}

/* For an attribute or a member, which is NULL where the file has none. */
static inline bool equals(const char *text, const char *wanted) {
    return text && strcmp(text, wanted) == 0;
}
