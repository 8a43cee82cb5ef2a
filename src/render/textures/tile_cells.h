/* A slab allocator for the tile pool's texels. The pool is cut into square slots that each hold a full tile. A slot can
 * instead be split into 4, 16 or 64 equal cells, so that small textures and small mips waste little. */
#ifndef SCREE_RENDER_TEXTURES_TILE_CELLS_H
#define SCREE_RENDER_TEXTURES_TILE_CELLS_H

#include <scree/rhi.h>

#include "base/maths.h"
#include "base/memory.h"
#include "render/textures/layout.h"

enum {
    CELL_CLASS_COUNT = 4, /* a cell of class c is SLOT_SIDE >> c texels wide */
    TAIL_CELL_CLASS = CELL_CLASS_COUNT - 1,
    TAILS_IN_SLOT = 1 << 2 * TAIL_CELL_CLASS,
    SLOT_SIDE = TILE_SIZE + TILE_BORDER,
    MAX_POOL_LAYERS = 1 << (32 - 2 * PLACE_BITS),
};

typedef struct CellCounts {
    uint32_t of_class[CELL_CLASS_COUNT];
} CellCounts;

/* The smallest cells that hold the rectangle. */
uint32_t cell_class(ScreeRect rect);

/* How many slots hold these cells. */
uint32_t cell_counts_slots(const CellCounts *counts);

/* The size of the pool's texture. Its sides are powers of two, which makes a sample the same in any slot. */
typedef struct PoolShape {
    uint32_t width, height, layers;
} PoolShape;

PoolShape pool_shape_for_slots(uint32_t slots);
/* The largest that takes at most `bytes`, or else the smallest. */
PoolShape pool_shape_within(uint64_t bytes);
uint32_t pool_shape_slots(PoolShape shape);
uint64_t pool_shape_bytes(PoolShape shape);

typedef struct CellSlot {
    uint64_t taken; /* a bit for each cell */
    uint32_t cell_class;
} CellSlot;

/* For each of 64 slots, a bit in `of_class` if it is of that class and has a free cell, or else one in `empty`. */
typedef struct OpenSlots {
    uint64_t of_class[CELL_CLASS_COUNT], empty;
} OpenSlots;

/* All zero is a pool without slots. */
typedef struct TileCells {
    PoolShape shape;
    Array(CellSlot) slots;
    Array(OpenSlots) open;
    CellCounts taken, slots_taken;
} TileCells;

void tile_cells_free(TileCells *cells);

/* Reserves memory so that tile_cells_grow cannot fail. Growing keeps every place. */
ScreeResult tile_cells_reserve(TileCells *cells, PoolShape shape);
void tile_cells_grow(TileCells *cells, PoolShape shape);

/* False if there is neither a free cell of the class nor an empty slot. */
bool tile_cells_take(TileCells *cells, uint32_t cell_class, uint32_t *place);
void tile_cells_release(TileCells *cells, uint32_t place);

uint32_t tile_cells_slots_taken(const TileCells *cells);
uint64_t tile_cells_bytes_taken(const TileCells *cells);

/* For defragmentation: finds a slot whose tiles would fit in the free cells of other slots. */
bool tile_cells_find_spare_slot(const TileCells *cells, uint32_t *slot);

uint32_t place_slot(uint32_t place);

static inline uint32_t place_x(uint32_t place) {
    return place % POOL_SIDE;
}

static inline uint32_t place_y(uint32_t place) {
    return (place >> PLACE_BITS) % POOL_SIDE;
}

static inline uint32_t place_layer(uint32_t place) {
    return place >> 2 * PLACE_BITS;
}

#endif
