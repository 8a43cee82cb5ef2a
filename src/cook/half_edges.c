#include "cook/half_edges.h"

#include <string.h>

static uint32_t edge_key(uint32_t start, uint32_t end) {
    return start << 16 | end;
}

/* Pairs each half-edge that runs to a higher vertex with one that runs back. `edges` has the first kind at its front,
 * and the second at its back. */
static ScreeResult find_twins(Arena *arena, const HalfEdges *mesh, const uint16_t *edges, uint32_t rising,
                              uint32_t count) {
    uint32_t bits = bit_width(count) + 1, mask = (1U << bits) - 1;
    uint16_t *table = NULL; /* edge + 1 */
    TRY(ARENA_ALLOCATE(arena, table, (size_t)mask + 1));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t edge = edges[i], start = mesh->starts[edge], end = mesh->starts[edge_next(edge)];
        uint32_t slot = edge_key(MIN(start, end), MAX(start, end)) * 0x9E3779B1U >> (32 - bits);
        if (i < rising) {
            while (table[slot])
                slot = (slot + 1) & mask;
            table[slot] = (uint16_t)(edge + 1);
            continue;
        }
        for (; table[slot]; slot = (slot + 1) & mask) {
            uint32_t other = table[slot] - 1U;
            if (mesh->starts[other] == end && mesh->starts[edge_next(other)] == start &&
                mesh->twins[other] == NO_EDGE) {
                mesh->twins[edge] = (uint16_t)other;
                mesh->twins[other] = (uint16_t)edge;
                break;
            }
        }
    }
    return SCREE_OK;
}

ScreeResult half_edges_build(Arena *arena, const Patch *patch, HalfEdges *out, bool *is_inner) {
    uint32_t edge_count = 3 * patch->triangle_count, rising = 0, falling = edge_count;
    uint16_t *valences = NULL, *edges = NULL;
    TRY(ARENA_ALLOCATE(arena, valences, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, edges, edge_count));
    TRY(ARENA_ALLOCATE(arena, out->outgoing, patch->vertex_count));
    TRY(ARENA_ALLOCATE(arena, out->starts, 4 * (size_t)patch->triangle_count));
    TRY(ARENA_ALLOCATE(arena, out->twins, 4 * (size_t)patch->triangle_count));
    memset(out->twins, UINT8_MAX, 4 * (size_t)patch->triangle_count * sizeof *out->twins);
    for (uint32_t t = 0; t < patch->triangle_count; t++) {
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t start = patch->indices[3 * t + i], rises = start < patch->indices[3 * t + (i + 1) % 3];
            valences[start]++;
            edges[rising] = edges[falling - 1] = out->outgoing[start] = (uint16_t)(4 * t + i);
            rising += rises;
            falling -= !rises;
            out->starts[4 * t + i] = (uint16_t)start;
        }
    }
    TRY(find_twins(arena, out, edges, rising, edge_count));
    for (uint32_t v = 0; v < patch->vertex_count; v++) {
        uint32_t edge = out->outgoing[v], count = 0;
        do {
            edge = edge_rotate(out, edge);
            count++;
        } while (edge != NO_EDGE && edge != out->outgoing[v]);
        is_inner[v] = edge != NO_EDGE && count == valences[v] && count >= 3;
    }
    return SCREE_OK;
}

static void make_twins(const HalfEdges *mesh, uint16_t edge, uint16_t other) {
    mesh->twins[edge] = other;
    if (other != NO_EDGE)
        mesh->twins[other] = edge;
}

void half_edges_collapse(const HalfEdges *mesh, uint32_t edge) {
    uint32_t back = mesh->twins[edge];
    uint16_t from = mesh->starts[edge], to = mesh->starts[back];
    uint16_t to_left = mesh->twins[edge_previous(edge)], from_right = mesh->twins[edge_next(back)];
    for (uint32_t around = to_left; around != edge; around = edge_rotate(mesh, around))
        mesh->starts[around] = to;
    make_twins(mesh, to_left, mesh->twins[edge_next(edge)]);
    make_twins(mesh, from_right, mesh->twins[edge_previous(back)]);
    mesh->outgoing[from] = mesh->outgoing[to] = to_left;
    mesh->outgoing[mesh->starts[edge_next(to_left)]] = (uint16_t)edge_next(to_left);
    mesh->outgoing[mesh->starts[from_right]] = from_right;
    mesh->starts[edge & ~3U] = mesh->starts[back & ~3U] = NO_EDGE;
    mesh->twins[edge & ~3U] = to_left;
    mesh->twins[back & ~3U] = from_right;
}
