/* Poses from keypoints: two pairs of like keys, with their normals, fix one (Winkelbach, Molkenstruck and
 * Wahl 2006), and the other pairs agree with it or not. Spin images are the same in a mirror, so both hands
 * are tried. */
#pragma once

#include "core/match/parts/keypoints.h"
#include "core/match/parts/query.h"
#include "core/match/pose.h"

enum { MOST_PAIRS = 192 };

typedef struct {
    const QueryKey *keys;
    WordIndex vectors;
} KeyStep;

/* One piece's keys, laid out to be paired with those of many shapes. */
typedef struct {
    KeyStep *steps;
    uint32_t count;
} KeyLadder;

KeyLadder key_ladder(QueryKeys keys, uint16_t piece, Arena *arena);

typedef struct {
    Pose pose;       /* from the places of the stored keys to the query */
    float agreement; /* the weight of the pairs that it brings together */
} Guess;

typedef struct {
    uint32_t pairs; /* up to MOST_PAIRS */
    uint32_t tries, guesses;
} Effort;

/* Writes up to `effort.guesses` different guesses, best first, and returns their number. `shift` is a
 * Candidate's; where it is 0, the poses keep the size. */
uint32_t poses_from_keys(const KeyLadder *query, const StoredKeys *stored, int shift, Effort effort,
                         Guess *out, Arena *arena);

/* Like keys, as the kernel reads them. */
typedef struct {
    Blocks stored, query;
    float weights[MOST_PAIRS], reaches[MOST_PAIRS]; /* zero past the last pair */
} PairBlocks;

SIMD_DECLARE(float, pairs_agreeing, const PairBlocks *pairs, const Pose *pose);
