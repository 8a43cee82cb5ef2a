/* A patch's connectivity, with edge collapses. Half-edge 4t + i of triangle t runs from its corner i to the next. */
#ifndef SCREE_COOK_HALF_EDGES_H
#define SCREE_COOK_HALF_EDGES_H

#include "cook/patch.h"

enum {
    NO_EDGE = UINT16_MAX,
    HALF_EDGES_MAX_TRIANGLES = NO_EDGE / 4,
};

typedef struct HalfEdges {
    uint16_t *starts;   /* per half-edge: its vertex; NO_EDGE in the first of a removed triangle */
    uint16_t *twins;    /* per half-edge, or NO_EDGE; in the first of a removed triangle, an edge near where it was */
    uint16_t *outgoing; /* per vertex: one of its half-edges, which for a removed vertex may be removed too */
} HalfEdges;

static inline uint32_t edge_next(uint32_t edge) {
    return edge + 1 - 3 * (edge >> 1 & 1);
}

static inline uint32_t edge_previous(uint32_t edge) {
    return edge - 1 + 3U * ((edge & 3) == 0);
}

/* The next outgoing half-edge of the same vertex, or NO_EDGE. */
static inline uint32_t edge_rotate(const HalfEdges *mesh, uint32_t edge) {
    return mesh->twins[edge_previous(edge)];
}

/* The triangle of a half-edge, or one near where that was. */
static inline uint32_t edge_living_triangle(const HalfEdges *mesh, uint32_t edge) {
    while (mesh->starts[edge & ~3U] == NO_EDGE)
        edge = mesh->twins[edge & ~3U];
    return edge / 4;
}

/* `is_inner` is set for each vertex whose triangles are one closed fan. */
ScreeResult half_edges_build(Arena *arena, const Patch *patch, HalfEdges *out, bool *is_inner);

/* Moves the start of the edge, which is an inner vertex, onto its end, and removes the edge's two triangles. */
void half_edges_collapse(const HalfEdges *mesh, uint32_t edge);

#endif
