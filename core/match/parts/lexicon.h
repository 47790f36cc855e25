/* The vocabulary of spin images: principal axes, a two-level tree of words (Nistér and Stewénius 2006), and
 * the planes of a Hamming embedding (Jégou, Douze and Schmid 2008). */
#pragma once

#include "core/match/parts/spin.h"
#include "core/words/nearest.h"

enum {
    KEY_DIMENSIONS = 32,
    LEXICON_FAN = 128,
    LEXICON_WORDS = LEXICON_FAN * LEXICON_FAN,
    CODE_BITS = 64,
    NEAR_WORDS = 8,
};

typedef struct Lexicon Lexicon;

/* Spoils `images`, which has more rows than columns. */
Bytes lexicon_learn(Matrix images, Arena *arena);
const Lexicon *lexicon_load(Bytes vocabulary, Arena *arena);

/* Spin images, which are spoilt, as vectors of KEY_DIMENSIONS. */
Matrix lexicon_reduce(const Lexicon *lexicon, Matrix images, Arena *arena);

/* Nearest first. */
typedef struct {
    uint32_t words[NEAR_WORDS];
    float products[NEAR_WORDS]; /* as in WordIndex: the larger, the nearer */
} NearWords;

NearWords lexicon_near(const Lexicon *lexicon, const float *vector);

/* On which side the vector lies of each plane through the word. */
uint64_t lexicon_code(const Lexicon *lexicon, const float *vector, uint32_t word);

/* A vector in eleven bytes. */
typedef struct {
    uint64_t code;
    uint16_t word;
    uint8_t gain; /* how far from the word */
} Quantised;

Quantised lexicon_quantise(const Lexicon *lexicon, const float *vector);
void lexicon_restore(const Lexicon *lexicon, Quantised quantised, float *vector);

/* Enters into `near` those words of `index` that are nearer than its own, numbered from `first`. */
SIMD_DECLARE(void, keep_near_words, const WordIndex *index, uint32_t first, const float *vector,
             NearWords *near);

/* `planes` has the normals as columns. */
SIMD_DECLARE(uint64_t, plane_sides, const float planes[KEY_DIMENSIONS][CODE_BITS], const float *vector);

/* For each four planes, the sum of their normals, signed by any four bits. */
typedef struct {
    float of[CODE_BITS / 4][16][KEY_DIMENSIONS];
} Directions;

/* The sum of all the planes' normals, each signed by its bit: about the way from the word to the vector. */
SIMD_DECLARE(void, code_direction, const Directions *directions, uint64_t code, float *out);
