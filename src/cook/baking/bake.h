/* Bakes colours into the coarse levels of surfaces that have scattered texture atlases. Each triangle gets a small
 * image of its own, as in Ptex (Burley and Lacewell, "Ptex: Per-Face Texture Mapping for Production Rendering", 2008)
 * and mesh colours (Yuksel, Keyser and House, "Mesh Colors", 2010). Such a level has no seams to simplify around, and
 * no mips that could bleed. */
#ifndef SCREE_COOK_BAKING_BAKE_H
#define SCREE_COOK_BAKING_BAKE_H

#include "cook/baking/colors.h"
#include "cook/clusters.h"

/* Bakes one group's parents. It must not move between calls. */
typedef struct Baker {
    Encoding encoding; /* for simplifying and for the parents: the mesh's, less the attributes that nothing needs now */
    Surface surface;
    SurfaceColors colors;
    TriangleColors *results; /* per simplified triangle */
} Baker;

/* Decides what to bake, and takes the UVs and the borders that baking makes needless out of the patch. That is fresh
 * from clusters_join, of these members, whose largest error is `error`. */
ScreeResult bake_begin(Arena *arena, const Encoding *encoding, const CookedCluster *clusters, const uint32_t *members,
                       float error, Patch *patch, Baker *out);

/* Gives the simplified patch its baked colours, if any. Raises the error until they are dense enough for it. */
ScreeResult bake_colors(Arena *arena, Baker *baker, Patch *patch, Lod *lod);

/* These two tell which layer of the source a baked triangle stands for, as its UVs no longer can. */

/* Whether a triangle with the key `own` may also cover source triangles with the key `other`. */
bool bake_may_cover(const Baker *baker, uint32_t own, uint32_t other);

/* How unlike the triangle's colour is to that of a point that it may cover. */
float bake_color_distance(Baker *baker, uint32_t triangle, const double weights[3], const Appearance *source);

/* The first failure to read a texture. Call last. */
static inline ScreeResult bake_end(const Baker *baker) {
    return baker->colors.reader.result;
}

#endif
