/* Decompressing within the limits, on libarchive. */
#pragma once

#include <archive.h>

#include "core/base/arena.h"

bool within_expansion(uint64_t packed, uint64_t unpacked, Error *error);
bool within_file_limit(uint64_t size, Error *error);

/* By gzip, bzip2, xz or zstd. */
bool is_compressed(Bytes file);

/* A reader that undoes those, and knows no archive format yet. It lives as long as the arena. */
struct archive *unpack_reader(Arena *arena);

/* Counts what comes out of one upload, at any depth. */
typedef struct {
    struct archive *outermost;
    uint64_t unpacked;
    bool exceeded;
} Expansion;

/* The rest of the reader's current entry, as an array of the arena. `expected` is its size, or 0. */
bool unpack_entry(struct archive *reader, uint64_t expected, Expansion *expansion, Arena *arena, Bytes *out,
                  Error *error);

/* Fails with the reader's own account of what is wrong. */
bool unpack_failed(struct archive *reader, Error *error);

bool unpack_file(Bytes file, Arena *arena, Bytes *out, Error *error);

/* As much of the first `most` bytes as can be had. */
Bytes unpack_head(Bytes file, size_t most, Arena *arena);
