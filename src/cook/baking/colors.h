/* Looks up the colour at a point of a group's surface, in its texture or in the colours that were baked for it. */
#ifndef SCREE_COOK_BAKING_COLORS_H
#define SCREE_COOK_BAKING_COLORS_H

#include "asset/baked_colors.h"
#include "cook/baking/surface.h"

typedef struct TriangleColors {
    float spacing; /* of its samples or texels, in steps */

    /* If it is baked: */
    BakedGrid grid;
    const Vec3 *samples;
    float apex; /* where its third corner is, as a share of the way along its base edge */

    /* Otherwise: */
    MapMip map;
    float margins[3]; /* the least weight of each corner, which keeps the filter inside the chart */
} TriangleColors;

/* Keeps `samples`. */
TriangleColors colors_of_samples(const Vec3 corners[3], BakedGrid grid, const Vec3 *samples);

typedef struct SurfaceColors {
    const Surface *surface;
    TriangleColors *triangles;
    TexelReader reader;
} SurfaceColors;

/* Takes the colours of a cluster's baked triangles, and marks them. They are the surface's from `first` on. */
ScreeResult colors_take_baked(Arena *arena, const UnpackedCluster *cluster, uint32_t first, SurfaceColors *colors);

/* Chooses a mip for each other triangle whose material is to be baked, for samples that are `spacing` apart. */
void colors_choose_mips(SurfaceColors *colors, float spacing);

/* Of a triangle that is baked. */
Vec3 colors_interpolate(const TriangleColors *colors, const float weights[3]);

/* Linear. Failures are left in the reader. */
Vec3 colors_at(SurfaceColors *colors, SurfacePoint point);

#endif
