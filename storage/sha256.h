/* SHA-256, which names every stored file. */
#pragma once

#include "core/base/arena.h"

typedef struct {
    char hex[65];
} Sha256;

bool is_sha256(const char *text);

Sha256 sha256_of(Bytes bytes);
Sha256 sha256_of_text(const char *text);

/* For bytes that come piece by piece. */
typedef struct evp_md_ctx_st Hasher;
Hasher *hasher_new(Arena *arena);
void hasher_add(Hasher *hasher, Bytes bytes);
Sha256 hasher_end(Hasher *hasher);
