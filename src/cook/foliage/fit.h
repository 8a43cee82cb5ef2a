/* Makes one flake of each cell: an opaque triangle with the mean visible colour of the cell's elements, the normal of
 * one of them, and the size at which it shows as much as they do. */
#ifndef SCREE_COOK_FOLIAGE_FIT_H
#define SCREE_COOK_FOLIAGE_FIT_H

#include "cook/foliage/cells.h"
#include "cook/foliage/visibility.h"

/* What all groups of a mesh share. The reference is its first level that is one group of flakes. All later levels are
 * fitted to that, so the errors of those with few flakes do not add up. */
typedef struct FoliageMesh {
    Vec3 up;
    uint32_t source_triangles;
    bool has_reference;
    float coverage[FOLIAGE_VIEWS];
    float facing[FOLIAGE_VIEWS]; /* the distribution of its visible normals, as the areas that they project */
    float leaf_width;            /* in steps */
} FoliageMesh;

typedef struct FitDesc {
    const Element *elements; /* of the whole group */
    const uint32_t *keys;    /* their face states */
    uint32_t element_count;
    const Cells *cells;
    float radius; /* of the cells */
    float growth; /* of the visible area, over that of the cells */
    FoliageMesh *mesh;
    bool is_whole; /* the cells are a whole level; only then may `mesh` change */
} FitDesc;

typedef struct FittedFlakes {
    Element *items;   /* one for each cell; their covariances are not set */
    uint32_t *models; /* per flake, the element whose face state, UVs and shading normal it takes */
    float radius;     /* of the cells */
} FittedFlakes;

ScreeResult flakes_fit(Arena *arena, const FitDesc *desc, FittedFlakes *out);

#endif
