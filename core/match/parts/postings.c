#include "core/match/parts/postings.h"

#include <string.h>

static const SegmentHeader BLANK = {.magic = "ssparts1"};
static const uint32_t DROPPED = UINT32_MAX;

static size_t size_for(SegmentHeader header) {
    return sizeof header + header.shape_count * sizeof(SegmentShape) +
           header.posting_count * (sizeof(uint64_t) + sizeof(uint32_t)) +
           (LEXICON_WORDS + 1) * sizeof(uint32_t);
}

static Segment laid_out(const SegmentHeader *header) {
    Segment segment = {header->shape_count, header->posting_count, .shapes = (SegmentShape *)(header + 1)};
    segment.codes = (uint64_t *)(segment.shapes + segment.shape_count);
    segment.owners = (uint32_t *)(segment.codes + segment.posting_count);
    segment.starts = segment.owners + segment.posting_count;
    return segment;
}

bool segment_in(Bytes bytes, Segment *out) {
    const SegmentHeader *header = (const SegmentHeader *)bytes.data;
    if (bytes.size < sizeof *header || memcmp(header->magic, BLANK.magic, sizeof BLANK.magic) != 0 ||
        bytes.size != size_for(*header))
        return false;
    *out = laid_out(header);
    uint64_t keys = 0;
    for (uint32_t s = 0; s < out->shape_count; s++) {
        if (s > 0 && out->shapes[s].row <= out->shapes[s - 1].row)
            return false;
        keys += out->shapes[s].key_count;
    }
    for (uint32_t w = 0; w < LEXICON_WORDS; w++)
        if (out->starts[w] > out->starts[w + 1])
            return false;
    return keys == out->posting_count && out->starts[LEXICON_WORDS] == out->posting_count;
}

Bytes segment_build(const RowKeypoints *shapes, uint32_t count, Arena *arena) {
    SegmentHeader header = BLANK;
    header.shape_count = count;
    for (uint32_t s = 0; s < count; s++)
        header.posting_count += keypoints_count(shapes[s].keypoints);
    SegmentHeader *bytes = arena_zeroed(arena, 1, size_for(header));
    *bytes = header;
    Segment segment = laid_out(bytes);

    /* A counting sort, from the back: each word's end comes down to its start. */
    for (uint32_t s = 0; s < count; s++)
        for (uint32_t k = 0; k < keypoints_count(shapes[s].keypoints); k++)
            segment.starts[shapes[s].keypoints->keys[k].word]++;
    for (uint32_t w = 0; w < LEXICON_WORDS; w++)
        segment.starts[w + 1] += segment.starts[w];
    for (uint32_t s = count; s-- > 0;) {
        const Keypoints *keypoints = shapes[s].keypoints;
        segment.shapes[s] = (SegmentShape){shapes[s].row, keypoints->first_step, keypoints_count(keypoints)};
        for (int level = 0; level < STORED_STEPS; level++)
            for (uint32_t k = keypoints_start(keypoints, level); k < keypoints->ends[level]; k++) {
                uint32_t posting = --segment.starts[keypoints->keys[k].word];
                segment.codes[posting] = keypoints->keys[k].code;
                segment.owners[posting] = s * STORED_STEPS + level;
            }
    }
    return bytes_of(bytes, size_for(header));
}

typedef struct {
    Segments segments;
    uint32_t **places; /* of each segment's shapes in the new one, or DROPPED */
    uint32_t *starts;
    SegmentWriter *write;
    void *context;
} Merge;

/* Writes the codes or the owners of the postings that stay, and notes where each word starts. */
static bool write_column(const Merge *merge, bool codes) {
    enum { BATCH = 4096 };
    union {
        uint64_t codes[BATCH];
        uint32_t owners[BATCH];
    } batch;
    size_t width = codes ? sizeof *batch.codes : sizeof *batch.owners;
    uint32_t kept = 0;
    for (uint32_t w = 0; w < LEXICON_WORDS; merge->starts[++w] = kept)
        for (uint32_t s = 0; s < merge->segments.count; s++) {
            const Segment *segment = &merge->segments.at[s];
            for (uint32_t p = segment->starts[w]; p < segment->starts[w + 1]; p++) {
                uint32_t shape = segment->owners[p] / STORED_STEPS, level = segment->owners[p] % STORED_STEPS;
                if (shape >= segment->shape_count || merge->places[s][shape] == DROPPED)
                    continue;
                if (codes)
                    batch.codes[kept % BATCH] = segment->codes[p];
                else
                    batch.owners[kept % BATCH] = merge->places[s][shape] * STORED_STEPS + level;
                if (++kept % BATCH == 0 && !merge->write(merge->context, bytes_of(&batch, BATCH * width)))
                    return false;
            }
        }
    return merge->write(merge->context, bytes_of(&batch, kept % BATCH * width));
}

bool segment_merge(Segments segments, SegmentWriter *write, void *context, Arena *arena) {
    Merge merge = {segments, NEW(arena, uint32_t *, segments.count), NEW(arena, uint32_t, LEXICON_WORDS + 1),
                   write, context};
    SegmentHeader header = BLANK;
    SegmentShape *shapes = NULL;
    for (uint32_t s = 0; s < segments.count; s++) {
        merge.places[s] = NEW_UNSET(arena, uint32_t, segments.at[s].shape_count);
        for (uint32_t i = 0; i < segments.at[s].shape_count; i++) {
            merge.places[s][i] = segments.at[s].wanted[i] ? header.shape_count : DROPPED;
            if (segments.at[s].wanted[i]) {
                *APPEND(arena, shapes, header.shape_count) = segments.at[s].shapes[i];
                header.posting_count += segments.at[s].shapes[i].key_count;
            }
        }
    }
    return write(context, bytes_of(&header, sizeof header)) &&
           write(context, bytes_of(shapes, header.shape_count * sizeof *shapes)) &&
           write_column(&merge, true) && write_column(&merge, false) &&
           write(context, bytes_of(merge.starts, (LEXICON_WORDS + 1) * sizeof *merge.starts));
}
