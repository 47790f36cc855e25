#include "storage/sha256.h"

#include <openssl/evp.h>
#include <stdio.h>
#include <string.h>

bool is_sha256(const char *text) {
    size_t digits = strspn(text, "0123456789abcdef");
    return digits == sizeof(Sha256) - 1 && !text[digits];
}

static void release(void *hasher) {
    EVP_MD_CTX_free(hasher);
}

Hasher *hasher_new(Arena *arena) {
    Hasher *hasher = EVP_MD_CTX_new();
    arena_defer(arena, release, hasher);
    if (!hasher || !EVP_DigestInit(hasher, EVP_sha256()))
        arena_exhausted(arena);
    return hasher;
}

void hasher_add(Hasher *hasher, Bytes bytes) {
    EVP_DigestUpdate(hasher, bytes.data, bytes.size);
}

Sha256 hasher_end(Hasher *hasher) {
    uint8_t digest[32];
    EVP_DigestFinal(hasher, digest, NULL);
    Sha256 hash;
    for (size_t i = 0; i < sizeof digest; i++)
        snprintf(hash.hex + 2 * i, 3, "%02x", digest[i]);
    return hash;
}

Sha256 sha256_of(Bytes bytes) {
    SCOPED_ARENA(arena);
    Hasher *hasher = hasher_new(&arena);
    hasher_add(hasher, bytes);
    return hasher_end(hasher);
}

Sha256 sha256_of_text(const char *text) {
    return sha256_of(bytes_of(text, strlen(text)));
}
