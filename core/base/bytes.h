/* A view of bytes that someone else owns. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} Bytes;

static inline Bytes bytes_of(const void *data, size_t size) {
    return (Bytes){data, size};
}

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])
