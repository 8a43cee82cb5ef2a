/* Finds the seams between meshes: boundary vertices of one that coincide with those of another. */
#ifndef SCREE_COOK_SEAMS_H
#define SCREE_COOK_SEAMS_H

#include "cook/body.h"
#include "cook/progress.h"

/* A mesh that has one instance. */
typedef struct Tile {
    const Body *body;
    uint32_t mesh;
    uint32_t animated_node; /* the nearest animated node at or above its own; seams need the same on both sides */
    ScreeTransform to_world;
    double tolerance;     /* in the world; seams_find sets this and the rest */
    uint32_t first_piece; /* counted over all tiles */
    uint32_t lowest;      /* the lowest of the tiles that seams connect it with, itself included */
} Tile;

/* In source coordinates. */
static inline DBox tile_bounds(const Tile *tile) {
    const Body *body = tile->body;
    return (DBox){dvec3_add(body->origin, vec3_widen(body->survey.box.low)),
                  dvec3_add(body->origin, vec3_widen(body->survey.box.high))};
}

typedef struct Seams {
    Cook *cook;
    Tile *tiles;
    Array(struct SeamPiece) pieces;
} Seams;

/* Points match if they are within rounding error of each other. `out` needs freeing even after a failure. */
ScreeResult seams_find(Cook *cook, Tile *tiles, uint32_t count, Seams *out);
void seams_free(Seams *seams);

/* For a position on a seam, the lowest-numbered point that it matches. */
typedef struct Weld {
    uint64_t hash; /* of its own position */
    uint32_t tile;
    Vec3 position;
} Weld;

typedef Array(Weld) Welds;

/* Those of one of a tile's pieces. The caller frees out->items, also after a failure. */
ScreeResult seams_load_welds(const Seams *seams, uint32_t tile, uint32_t piece, Welds *out);

/* NULL if the position stays as it is. */
const Weld *welds_find(const Welds *welds, Vec3 position);

#endif
