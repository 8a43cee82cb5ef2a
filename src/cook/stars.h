/* Finds the open edges of a mesh by position, so that creases and UV seams do not count. */
#ifndef SCREE_COOK_STARS_H
#define SCREE_COOK_STARS_H

#include "cook/face_states.h"

/* Sums over the triangles at a position. The hashes of opposite half-edges cancel in `open`, so the stars of several
 * pieces add up to that of their union. */
typedef struct OpenStar {
    uint64_t hash; /* of the position */
    uint64_t open;
    Vec3 position;
    Vec3 inward; /* along the surface */
} OpenStar;

/* Lists the positions where `open` is not 0, by ascending hash. Back sheets are left out. */
ScreeResult stars_find_open(Arena *arena, FaceStateTable face_states, const PlainMesh *mesh, OpenStar **stars,
                            uint32_t *count);

/* Finds the vertices at such positions. */
ScreeResult stars_mark_open(Arena *arena, FaceStateTable face_states, const PlainMesh *mesh, bool **is_open);

#endif
