/* What is stored of each shape for part search: about 775 keypoints, on every second step of the ladder. */
#pragma once

#include "core/match/parts/lexicon.h"
#include "core/methods/method.h"

extern const Method KEYPOINTS_METHOD; /* what it loads is a Lexicon */

/* In square roots of the area. */
#define LEAST_STORED_RADIUS 0.05f
enum { STORED_STEPS = 4, STORED_STRIDE = 2, MOST_KEYPOINTS = 1024 };

typedef struct __attribute__((packed)) {
    uint64_t code;
    uint16_t word;
    uint8_t gain;
    int8_t normal[3];
    int16_t place[3];
} PackedKey;

/* The signature's bytes. It may stand at any address. */
typedef struct __attribute__((packed)) {
    Scaling scaling;
    float place_unit;
    int32_t first_step;
    uint16_t ends[STORED_STEPS]; /* of each step's keys */
    PackedKey keys[];
} Keypoints;

/* NULL for bytes that are not a signature. */
const Keypoints *keypoints_in(Bytes signature);

static inline uint32_t keypoints_count(const Keypoints *keypoints) {
    return keypoints->ends[STORED_STEPS - 1];
}

/* The keys of level 0 … STORED_STEPS − 1 begin here, and are on this step. */
static inline uint32_t keypoints_start(const Keypoints *keypoints, int level) {
    return level ? keypoints->ends[level - 1] : 0;
}

static inline int keypoints_step(const Keypoints *keypoints, int level) {
    return keypoints->first_step + level * STORED_STRIDE;
}

/* A signature, unpacked. */
typedef struct {
    const Keypoints *packed;
    Oriented *keys;
    Matrix vectors;
} StoredKeys;

StoredKeys keypoints_unpack(const Keypoints *keypoints, const Lexicon *lexicon, Arena *arena);
