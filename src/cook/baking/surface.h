/* A group as it was before simplifying: the surface that its parents' colours are baked from. */
#ifndef SCREE_COOK_BAKING_SURFACE_H
#define SCREE_COOK_BAKING_SURFACE_H

#include "cook/baking/texels.h"
#include "cook/encoding.h"

/* The triangles of a group that have one face state. */
typedef struct SurfaceMaterial {
    uint32_t key;
    const AssetMap *map; /* the base colour map, if baked colours could replace it; else NULL */
    uint32_t texture;    /* of that map */
    TextureInfo info;
    bool has_other_maps; /* which need UVs in any case */
    bool is_baked;       /* in the parents */
    uint32_t family;     /* the first of the materials that are simplified as one with this */
} SurfaceMaterial;

typedef struct SurfaceTriangle {
    Vec3 corners[3];
    Vec3 cross;
    Vec3 gradients[2];      /* of the weights of corners 1 and 2 */
    uint32_t neighbours[3]; /* across the edge from each corner to the next, or NO_INDEX */
    uint32_t material;      /* in Surface.materials */
    uint32_t part;          /* the same for connected triangles */
    float uvs[3][2];        /* in its material's map; zero without one */
    bool is_seam[3];        /* the edge has a neighbour with other UVs or another map */
    bool is_baked;          /* already, so that its UVs may mean nothing */
} SurfaceTriangle;

typedef struct Surface {
    uint32_t triangle_count, material_count;
    SurfaceTriangle *triangles; /* in the patch's order */
    SurfaceMaterial *materials;
    uint32_t *material_slots; /* a hash table by key, of numbers + 1 */
    uint32_t slot_mask;
    uint32_t *position_ids; /* per vertex of the patch, the first one at its position */
    uint32_t *at_position;  /* per position id, a triangle that has it */
    Box *run_boxes;         /* of consecutive triangles */
} Surface;

/* Fills in only the materials. Each is its own family, and none is baked. */
ScreeResult surface_find_materials(Arena *arena, const Encoding *encoding, const Patch *patch, Surface *out);

/* Fills in the rest, but for the triangles' `is_baked`. */
ScreeResult surface_build(Arena *arena, const Encoding *encoding, const Patch *patch, Surface *surface);

/* The number of the material with this key, which one must have. */
uint32_t surface_material(const Surface *surface, uint32_t key);

typedef struct SurfacePoint {
    uint32_t triangle;
    float weights[3];
} SurfacePoint;

/* Finds what the points of one simplified triangle stand for. Layers and the two sides of a plate can be closer than
 * the deviation, so it prefers triangles that are connected to the triangle's corners and face its way. */
typedef struct SurfaceFinder {
    const Surface *surface;
    uint32_t family, parts[3];
    Vec3 cross;
    float reach_squared;   /* how far a walk may end from its point */
    float penalty_squared; /* for facing away or being unconnected */
    uint32_t last;         /* where the next walk starts, or NO_INDEX */
    bool may_face_away;
} SurfaceFinder;

/* The vertices of `simplified` have their position ids as origins, and are up to `distance` from the surface. */
SurfaceFinder surface_finder(const Surface *surface, const Patch *simplified, uint32_t triangle, float distance);

/* The nearest point with a material of the triangle's family. It is fast if `point` is close to the last one. */
SurfacePoint surface_find(SurfaceFinder *finder, Vec3 point);

#endif
