/* Gathers elements into cells, each of which becomes one flake, by agglomerative clustering. */
#ifndef SCREE_COOK_FOLIAGE_CELLS_H
#define SCREE_COOK_FOLIAGE_CELLS_H

#include "cook/foliage/elements.h"

typedef struct Cell {
    Vec3 center;
    float area;
    Tensor covariance; /* of all its points */
    Tensor own;        /* the mean of its elements' covariances, each times the share that a flake can stand for */
    uint32_t kind;
    uint32_t first, last; /* of its list of elements */
} Cell;

typedef struct Cells {
    Cell *items;
    uint32_t count;
    uint32_t *next; /* per element, the one after it in its cell, or NO_INDEX */
} Cells;

typedef struct CellsDesc {
    const Element *elements;
    uint32_t element_count;
    const uint32_t *kinds; /* per element; only equal ones share a cell, and NO_INDEX is in none */
    float radius;          /* the most that merging may give a cell */
} CellsDesc;

ScreeResult cells_build(Arena *arena, const CellsDesc *desc, Cells *out);

/* The root mean square distance of its points from its centre. A length that all its elements have in the same
 * direction does not count, since a long flake has it too. */
static inline float cell_radius(const Cell *cell) {
    return sqrtf(fmaxf(tensor_trace(cell->covariance) - tensor_elongation(cell->own), 0));
}

#endif
