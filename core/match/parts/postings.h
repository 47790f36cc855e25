/* A segment of the inverted file: for each word, the keypoints of some shapes that have it.
 *
 * It is flat bytes that never change, so that it can be a file mapped into memory:
 *
 *     SegmentHeader
 *     SegmentShape shapes[shape_count]       by rising row
 *     uint64_t     codes[posting_count]      word after word; a scan reads little else
 *     uint32_t     owners[posting_count]     STORED_STEPS × the shape's place in `shapes` + the key's level
 *     uint32_t     starts[LEXICON_WORDS + 1] of each word's postings */
#pragma once

#include "core/match/parts/keypoints.h"

enum { MOST_SEGMENT_SHAPES = UINT32_MAX / MOST_KEYPOINTS };

typedef struct {
    char magic[8];
    uint32_t shape_count, posting_count;
} SegmentHeader;

typedef struct {
    int64_t row;
    int32_t first_step;
    uint32_t key_count;
} SegmentShape;

typedef struct {
    uint32_t shape_count, posting_count;
    SegmentShape *shapes;
    uint64_t *codes;
    uint32_t *owners, *starts;
    const bool *wanted; /* its user's: for each shape, whether it takes part in a merge or a vote */
} Segment;

typedef struct {
    Segment *at;
    uint32_t count;
} Segments;

/* False where `bytes`, which are aligned to 8, are not a whole segment. Reads none of the postings. */
bool segment_in(Bytes bytes, Segment *out);

typedef struct {
    int64_t row;
    const Keypoints *keypoints;
} RowKeypoints;

/* Of shapes by rising row. */
Bytes segment_build(const RowKeypoints *shapes, uint32_t count, Arena *arena);

/* Takes the next bytes of a segment. */
typedef bool SegmentWriter(void *context, Bytes bytes);

/* Writes one segment of the wanted shapes of several, which follow each other by row. It needs memory for the
 * shapes, but not for their postings. False where `write` is. */
bool segment_merge(Segments segments, SegmentWriter *write, void *context, Arena *arena);
