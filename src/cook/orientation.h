/* Orients connected faces alike, by union-find with parity. Each sheet then faces the way that most of its faces vote
 * for, or else like its first face. */
#ifndef SCREE_COOK_ORIENTATION_H
#define SCREE_COOK_ORIENTATION_H

#include "base/memory.h"

typedef struct OrientedFace {
    uint32_t link;   /* in the end, the first face of its sheet */
    bool is_flipped; /* relative to that */
    int32_t votes;   /* for its own orientation; in the end, in a sheet's first face, those of the whole sheet */
} OrientedFace;

typedef struct Orientation {
    OrientedFace *faces;
    uint32_t face_count;
    struct EdgeSlot *edges;
    size_t slot_count;
} Orientation;

ScreeResult orientation_create(Arena *arena, uint32_t face_count, size_t edge_count, Orientation *out);

/* An edge's hash is that of its start less that of its end. */
void orientation_add_edge(Orientation *orientation, uint32_t face, uint64_t hash);
void orientation_finish(Orientation *orientation);

/* Whether only one face has an edge that was added. */
bool orientation_is_open(const Orientation *orientation, uint64_t hash);

static inline bool orientation_is_flipped(const Orientation *orientation, uint32_t face) {
    return orientation->faces[face].is_flipped != (orientation->faces[orientation->faces[face].link].votes < 0);
}

/* An open edge of a sheet within one piece, as the sheet's first face would run along it. */
typedef struct SheetEdge {
    uint64_t hash;
    uint32_t sheet; /* that first face */
    int32_t votes;
} SheetEdge;

typedef Array(SheetEdge) SheetEdges;

/* Connects the sheets of all pieces, and replaces each edge's votes with 1, or -1 if its sheet must flip. */
ScreeResult orientation_across_pieces(SheetEdges *pieces, size_t count);

#endif
