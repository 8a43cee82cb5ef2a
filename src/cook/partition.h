/* Sorts a body's triangles into compact cells, out of core and whatever their order. */
#ifndef SCREE_COOK_PARTITION_H
#define SCREE_COOK_PARTITION_H

#include "asset/description.h"
#include "cook/body.h"
#include "cook/progress.h"

enum {
    CELL_TRIANGLES = 1 << 14 /* at most, on average */
};

/* The leaves of a k-d tree, in order. Each has its triangles in the order that the body had, and may be empty. Copies
 * of a triangle are in one cell, unless there are thousands. */
typedef struct Cells {
    ChunkList *lists;
    uint32_t count;
} Cells;

typedef enum CellAxes {
    CELL_AXES_STRAIGHT,
    CELL_AXES_OBLIQUE, /* so that the borders are elsewhere */
} CellAxes;

/* Surveys the body, and moves all its chunks to the cells. `out` needs freeing even after a failure. */
ScreeResult partition_body(Cook *cook, const AssetMaterial *materials, CellAxes axes, Body *body, Cells *out);
void cells_free(Spill *spill, Cells *cells);

#endif
