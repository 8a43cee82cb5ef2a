#include "cook/orientation.h"

#include "base/maths.h"

typedef struct EdgeSlot {
    uint64_t hash; /* as the first face that has the edge runs; 0 in an empty slot */
    uint32_t face;
    bool is_shared;
} EdgeSlot;

ScreeResult orientation_create(Arena *arena, uint32_t face_count, size_t edge_count, Orientation *out) {
    *out = (Orientation){.face_count = face_count, .slot_count = edge_count + edge_count / 3 + 1};
    TRY(ARENA_ALLOCATE(arena, out->faces, face_count));
    for (uint32_t face = 0; face < face_count; face++)
        out->faces[face].link = face;
    return ARENA_ALLOCATE(arena, out->edges, out->slot_count);
}

/* Returns the root of the face's sheet, and whether the face is flipped relative to it. */
static uint32_t find_sheet(OrientedFace *faces, uint32_t face, bool *is_flipped) {
    for (*is_flipped = false; faces[face].link != face; face = faces[face].link) {
        const OrientedFace *next = &faces[faces[face].link];
        faces[face].is_flipped ^= next->is_flipped;
        faces[face].link = next->link;
        *is_flipped ^= faces[face].is_flipped;
    }
    return face;
}

static EdgeSlot *find_edge(const Orientation *orientation, uint64_t hash) {
    EdgeSlot *edges = orientation->edges;
    size_t slot = MIN(hash, 0 - hash) % orientation->slot_count;
    while (edges[slot].hash && edges[slot].hash != hash && edges[slot].hash != 0 - hash)
        slot = (slot + 1) % orientation->slot_count;
    return &edges[slot];
}

/* Two faces are oriented alike if they run along their edge in opposite directions. */
void orientation_add_edge(Orientation *orientation, uint32_t face, uint64_t hash) {
    EdgeSlot *edge = find_edge(orientation, hash);
    if (!edge->hash) {
        *edge = (EdgeSlot){.hash = hash, .face = face};
        return;
    }
    edge->is_shared = true;
    OrientedFace *faces = orientation->faces;
    bool a_flipped = false, b_flipped = false;
    uint32_t a = find_sheet(faces, face, &a_flipped), b = find_sheet(faces, edge->face, &b_flipped);
    if (a == b)
        return;
    faces[MAX(a, b)].link = MIN(a, b);
    faces[MAX(a, b)].is_flipped = (a_flipped != b_flipped) != (edge->hash == hash);
}

void orientation_finish(Orientation *orientation) {
    OrientedFace *faces = orientation->faces;
    for (uint32_t face = 0; face < orientation->face_count; face++) {
        bool is_flipped = false;
        uint32_t sheet = find_sheet(faces, face, &is_flipped);
        faces[face].link = sheet;
        faces[face].is_flipped = is_flipped;
        if (sheet != face)
            faces[sheet].votes += is_flipped ? -faces[face].votes : faces[face].votes;
    }
}

bool orientation_is_open(const Orientation *orientation, uint64_t hash) {
    return !find_edge(orientation, hash)->is_shared;
}

static int compare_edges(const void *first, const void *second) {
    const SheetEdge *a = first, *b = second;
    return a->sheet != b->sheet ? (a->sheet > b->sheet) - (a->sheet < b->sheet)
                                : (a->hash > b->hash) - (a->hash < b->hash);
}

static bool starts_sheet(const SheetEdges *edges, size_t i) {
    return !i || edges->items[i].sheet != edges->items[i - 1].sheet;
}

/* Here each sheet of a piece is one face. */
static ScreeResult orient_sheets(Arena *arena, SheetEdges *pieces, size_t count) {
    size_t edge_count = 0;
    uint32_t sheet_count = 0;
    for (SheetEdges *edges = pieces; edges < pieces + count; edges++) {
        if (edges->count)
            qsort(edges->items, edges->count, sizeof *edges->items, compare_edges);
        edge_count += edges->count;
        for (size_t i = 0; i < edges->count; i++)
            sheet_count += starts_sheet(edges, i);
    }
    Orientation orientation;
    TRY(orientation_create(arena, sheet_count, edge_count, &orientation));
    sheet_count = 0;
    for (const SheetEdges *edges = pieces; edges < pieces + count; edges++) {
        for (size_t i = 0; i < edges->count; i++) {
            sheet_count += starts_sheet(edges, i);
            orientation.faces[sheet_count - 1].votes = edges->items[i].votes;
            orientation_add_edge(&orientation, sheet_count - 1, edges->items[i].hash);
        }
    }
    orientation_finish(&orientation);
    sheet_count = 0;
    for (const SheetEdges *edges = pieces; edges < pieces + count; edges++) {
        for (size_t i = 0; i < edges->count; i++) {
            sheet_count += starts_sheet(edges, i);
            edges->items[i].votes = orientation_is_flipped(&orientation, sheet_count - 1) ? -1 : 1;
        }
    }
    return SCREE_OK;
}

ScreeResult orientation_across_pieces(SheetEdges *pieces, size_t count) {
    Arena arena = {0};
    ScreeResult result = orient_sheets(&arena, pieces, count);
    arena_free(&arena);
    return result;
}
