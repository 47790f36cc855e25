/* The signature of `harmonic`: for each radius, how often each word occurs in each shell about the centroid.
 *
 *     HistogramsHeader
 *     uint8_t[KIND_COUNT][radii][words][shells]    square roots of counts, to the same sum for each radius */
#pragma once

#include <jansson.h>

#include "core/base/arena.h"

/* How patches were given their words. */
typedef enum { BY_CORRELATION, BY_SPECTRUM, KIND_COUNT } HistogramKind;

typedef struct {
    uint32_t radii, words, shells;
    uint32_t sums[KIND_COUNT];
} HistogramsHeader;

/* Empty histograms of the size that `header` gives. */
HistogramsHeader *histograms_new(HistogramsHeader header, Arena *arena);

/* Fills one histogram from each point's word, and its distance from the centroid in mean distances. */
void histograms_count(HistogramsHeader *histograms, HistogramKind kind, uint32_t radius,
                      const uint32_t *words, const float *distances, uint32_t count, Arena *arena);

Bytes histograms_bytes(const HistogramsHeader *histograms);

/* The normalised histogram intersection (Fehr 2009, section 4.1). */
float histograms_intersection(Bytes a, Bytes b, HistogramKind kind);

json_t *histograms_show(Bytes signature);
