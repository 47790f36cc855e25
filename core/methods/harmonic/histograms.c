#include "core/methods/harmonic/histograms.h"

#include <math.h>

#include "core/methods/harmonic/histograms_kernel.h"

/* The shells divide this range of mean distances evenly; the first and the last reach beyond it. */
static const float INNERMOST = 0.25f, OUTERMOST = 1.75f;

/* Fine enough for rare words, and seldom too much for a byte. */
enum { MEAN_CELL = 8 };

static size_t cells_of_kind(const HistogramsHeader *header) {
    return (size_t)header->radii * header->words * header->shells;
}

static size_t offset_of(const HistogramsHeader *header, HistogramKind kind, uint32_t radius) {
    return sizeof *header + kind * cells_of_kind(header) + radius * header->words * header->shells;
}

HistogramsHeader *histograms_new(HistogramsHeader header, Arena *arena) {
    HistogramsHeader *histograms = arena_zeroed(arena, offset_of(&header, KIND_COUNT, 0), 1);
    *histograms = header;
    return histograms;
}

void histograms_count(HistogramsHeader *histograms, HistogramKind kind, uint32_t radius,
                      const uint32_t *words, const float *distances, uint32_t count, Arena *arena) {
    uint32_t shells = histograms->shells, size = histograms->words * shells;
    float *counts = NEW(arena, float, size + 1), sum = 0;
    for (uint32_t p = 0; p < count; p++) { /* a point is shared between the two nearest shells */
        float shell = (distances[p] - INNERMOST) / (OUTERMOST - INNERMOST) * shells - 0.5f;
        shell = shell < 0 ? 0 : shell > shells - 1 ? shells - 1 : shell;
        float *inner = &counts[words[p] * shells + (int)shell], outer_share = shell - (int)shell;
        inner[0] += 1 - outer_share;
        inner[1] += outer_share;
    }
    for (uint32_t i = 0; i < size; i++) {
        counts[i] = sqrtf(counts[i]);
        sum += counts[i];
    }
    uint8_t *cells = (uint8_t *)histograms + offset_of(histograms, kind, radius);
    for (uint32_t i = 0; i < size; i++) {
        long value = lrintf(counts[i] * (MEAN_CELL * size / sum));
        cells[i] = value < UINT8_MAX ? value : UINT8_MAX;
        histograms->sums[kind] += cells[i];
    }
    arena_free(arena, counts);
}

Bytes histograms_bytes(const HistogramsHeader *histograms) {
    return bytes_of(histograms, offset_of(histograms, KIND_COUNT, 0));
}

/* Σ min(a, b) over the mean of Σa and Σb, since 2 min(a, b) = a + b − |a − b|. */
float histograms_intersection(Bytes a, Bytes b, HistogramKind kind) {
    const HistogramsHeader *one = (const HistogramsHeader *)a.data, *other = (const HistogramsHeader *)b.data;
    if (a.size != b.size)
        return 0;
    size_t start = offset_of(one, kind, 0);
    uint32_t differences = SIMD(sum_of_differences)(a.data + start, b.data + start, cells_of_kind(one));
    return 1 - (float)differences / (one->sums[kind] + other->sums[kind]);
}

json_t *histograms_show(Bytes signature) {
    static const char *const NAMES[KIND_COUNT] = {
        [BY_CORRELATION] = "correlation", [BY_SPECTRUM] = "spectrum"};
    const HistogramsHeader *header = (const HistogramsHeader *)signature.data;
    json_t *shown = json_pack("{si si}", "words", header->words, "shells", header->shells);
    for (HistogramKind kind = 0; kind < KIND_COUNT; kind++) {
        json_t *radii = json_array();
        for (uint32_t r = 0; r < header->radii; r++) {
            json_t *cells = json_array();
            for (size_t i = offset_of(header, kind, r); i < offset_of(header, kind, r + 1); i++)
                json_array_append_new(cells, json_integer(signature.data[i]));
            json_array_append_new(radii, cells);
        }
        json_object_set_new(shown, NAMES[kind], radii);
    }
    return shown;
}
