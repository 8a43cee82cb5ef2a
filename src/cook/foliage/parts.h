/* Splits triangles into parts that are connected by edges, and measures how narrow each is. Needles that fan out from
 * one vertex are separate parts. */
#ifndef SCREE_COOK_FOLIAGE_PARTS_H
#define SCREE_COOK_FOLIAGE_PARTS_H

#include "cook/borders.h"
#include "cook/face_states.h"

typedef struct FoliagePart {
    Box box;
    float area;
    float bend;        /* the sum over inner edges of length times angle, in which bumps and dents cancel */
    float open_length; /* of its open edges, without those on the group's border */
    uint32_t triangle_count;
    uint32_t border_edges;
    uint32_t shared_corners; /* whose positions belong to another part too */
    uint32_t largest;        /* of its triangles */
} FoliagePart;

typedef struct FoliageParts {
    FoliagePart *items;
    uint32_t count;
    uint32_t *of_triangle;
} FoliageParts;

/* Reads only the patch's positions, indices and keys. */
ScreeResult foliage_parts_find(Arena *arena, const Patch *patch, FaceStateTable face_states, const Borders *borders,
                               FoliageParts *out);

/* A tube's radius, or half of a ribbon's breadth: area over total curvature, as in thin.h. */
static inline float foliage_part_width(const FoliagePart *part) {
    float curvature = fabsf(part->bend) + part->open_length;
    return curvature > 0 ? part->area / curvature : INFINITY;
}

#endif
