/* The edges of a mesh, each once, and each point's neighbours. Time is linear whatever the valences. */
#pragma once

#include "core/mesh/mesh.h"

typedef struct {
    uint32_t low, high; /* points; equal for the side of a face that repeats a corner */
} Edge;

typedef struct {
    Edge *ends;
    uint32_t count;
    uint32_t *of_side; /* at 3 f + k, the edge from corner k of face f to the next corner */
} Edges;

Edges mesh_edges(const Mesh *mesh, Arena *arena);

typedef struct {
    uint32_t point, edge;
} Link;

/* The links of point p are links[first[p]] up to links[first[p + 1]]. None leads to p itself. */
typedef struct {
    uint32_t *first;
    Link *links;
} Graph;

Graph edges_graph(const Edges *edges, uint32_t point_count, Arena *arena);

#define EACH_LINK(link, graph, p)                                           \
    for (const Link *(link) = (graph)->links + (graph)->first[p],           \
                    *link##_end = (graph)->links + (graph)->first[(p) + 1]; \
         (link) < link##_end; (link)++)
