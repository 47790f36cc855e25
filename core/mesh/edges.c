#include "core/mesh/edges.h"

/* Both functions sort by counting. Point p is counted at p + 2 and filled through p + 1, which leaves the
 * start of its run at p. */
static void accumulate(uint32_t *first, uint32_t point_count) {
    for (uint32_t p = 0; p < point_count; p++)
        first[p + 2] += first[p + 1];
}

static Edge side_of(Face face, int k) {
    uint32_t a = face.corner[k], b = face.corner[(k + 1) % 3];
    return (Edge){a < b ? a : b, a < b ? b : a};
}

Edges mesh_edges(const Mesh *mesh, Arena *arena) {
    size_t side_count = 3 * (size_t)mesh->face_count;
    Edges edges = {NEW_UNSET(arena, Edge, side_count), 0, NEW_UNSET(arena, uint32_t, side_count)};
    ArenaMark scratch = arena_mark(arena);

    typedef struct {
        uint32_t high, side;
    } Side;
    Side *sides = NEW_UNSET(arena, Side, side_count);
    uint32_t *first = NEW(arena, uint32_t, mesh->point_count + 2);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 0; k < 3; k++)
            first[side_of(mesh->faces[f], k).low + 2]++;
    accumulate(first, mesh->point_count);
    for (uint32_t f = 0; f < mesh->face_count; f++)
        for (int k = 0; k < 3; k++) {
            Edge edge = side_of(mesh->faces[f], k);
            sides[first[edge.low + 1]++] = (Side){edge.high, 3 * f + k};
        }

    uint32_t *latest = NEW(arena, uint32_t, mesh->point_count); /* edge to each high end, from 1 */
    for (uint32_t low = 0; low < mesh->point_count; low++) {
        uint32_t before = edges.count;
        for (const Side *side = sides + first[low]; side < sides + first[low + 1]; side++) {
            /* Without a branch, which would be a coin toss. */
            uint32_t known = latest[side->high], is_new = known <= before;
            edges.ends[edges.count] = (Edge){low, side->high};
            edges.count += is_new;
            latest[side->high] = known += (edges.count - known) & -is_new;
            edges.of_side[side->side] = known - 1;
        }
    }
    arena_release(arena, scratch);
    return edges;
}

Graph edges_graph(const Edges *edges, uint32_t point_count, Arena *arena) {
    Graph graph = {NEW(arena, uint32_t, point_count + 2), NEW_UNSET(arena, Link, 2 * (size_t)edges->count)};
    for (const Edge *edge = edges->ends; edge < edges->ends + edges->count; edge++)
        if (edge->low != edge->high) {
            graph.first[edge->low + 2]++;
            graph.first[edge->high + 2]++;
        }
    accumulate(graph.first, point_count);
    for (uint32_t e = 0; e < edges->count; e++) {
        Edge edge = edges->ends[e];
        if (edge.low != edge.high) {
            graph.links[graph.first[edge.low + 1]++] = (Link){edge.high, e};
            graph.links[graph.first[edge.high + 1]++] = (Link){edge.low, e};
        }
    }
    return graph;
}
