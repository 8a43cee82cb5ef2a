#include "render/textures/tile_cells.h"

enum {
    MIN_POOL_SIDE = 256,
    ROW_SLOTS = POOL_SIDE / SLOT_SIDE,
    LAYER_SLOTS = ROW_SLOTS * ROW_SLOTS,
};

static uint32_t cells_in_slot(uint32_t cell_class) {
    return 1U << 2 * cell_class;
}

uint32_t cell_class(ScreeRect rect) {
    uint32_t found = TAIL_CELL_CLASS;
    while ((uint32_t)SLOT_SIDE >> found < MAX(rect.width, rect.height))
        found--;
    return found;
}

uint32_t cell_counts_slots(const CellCounts *counts) {
    uint32_t slots = 0;
    for (uint32_t i = 0; i < CELL_CLASS_COUNT; i++)
        slots += DIVIDE_UP(counts->of_class[i], cells_in_slot(i));
    return slots;
}

/* ---- Shapes ---- */

static const PoolShape SMALLEST_SHAPE = {MIN_POOL_SIDE, MIN_POOL_SIDE, 1};

static PoolShape next_shape(PoolShape shape) {
    if (shape.height == POOL_SIDE)
        shape.layers++;
    else
        *(shape.height < shape.width ? &shape.height : &shape.width) *= 2;
    return shape;
}

uint32_t pool_shape_slots(PoolShape shape) {
    return (shape.width / SLOT_SIDE) * (shape.height / SLOT_SIDE) * shape.layers;
}

uint64_t pool_shape_bytes(PoolShape shape) {
    return (uint64_t)shape.width * shape.height * shape.layers * 4;
}

PoolShape pool_shape_for_slots(uint32_t slots) {
    PoolShape shape = SMALLEST_SHAPE;
    while (pool_shape_slots(shape) < slots && shape.layers < MAX_POOL_LAYERS)
        shape = next_shape(shape);
    return shape;
}

PoolShape pool_shape_within(uint64_t bytes) {
    PoolShape shape = SMALLEST_SHAPE;
    while (pool_shape_bytes(next_shape(shape)) <= bytes && shape.layers < MAX_POOL_LAYERS)
        shape = next_shape(shape);
    return shape;
}

/* ---- Cells ---- */

void tile_cells_free(TileCells *cells) {
    free(cells->slots.items);
    free(cells->open.items);
    *cells = (TileCells){0};
}

ScreeResult tile_cells_reserve(TileCells *cells, PoolShape shape) {
    size_t count = (size_t)shape.layers * LAYER_SLOTS;
    TRY(ARRAY_RESERVE(cells->slots, count));
    return ARRAY_RESERVE(cells->open, DIVIDE_UP(count, 64));
}

static uint32_t slot_place(uint32_t slot) {
    return slot / LAYER_SLOTS << 2 * PLACE_BITS | slot / ROW_SLOTS % ROW_SLOTS * SLOT_SIDE << PLACE_BITS |
           slot % ROW_SLOTS * SLOT_SIDE;
}

uint32_t place_slot(uint32_t place) {
    return place_layer(place) * LAYER_SLOTS + place_y(place) / SLOT_SIDE * ROW_SLOTS + place_x(place) / SLOT_SIDE;
}

static void update_open(TileCells *cells, uint32_t index) {
    const CellSlot *slot = &cells->slots.items[index];
    OpenSlots *open = &cells->open.items[index / 64];
    uint64_t bit = 1ULL << index % 64, full = UINT64_MAX >> (64 - cells_in_slot(slot->cell_class));
    open->empty &= ~bit;
    open->of_class[slot->cell_class] &= ~bit;
    if (slot->taken != full)
        *(slot->taken ? &open->of_class[slot->cell_class] : &open->empty) |= bit;
}

void tile_cells_grow(TileCells *cells, PoolShape shape) {
    cells->shape = shape;
    while (cells->slots.count < (size_t)shape.layers * LAYER_SLOTS)
        cells->slots.items[cells->slots.count++] = (CellSlot){0};
    while (cells->open.count * 64 < cells->slots.count)
        cells->open.items[cells->open.count++] = (OpenSlots){0};
    for (uint32_t slot = 0; slot < cells->slots.count; slot++) {
        uint32_t place = slot_place(slot);
        if (place_x(place) + SLOT_SIDE <= shape.width && place_y(place) + SLOT_SIDE <= shape.height)
            update_open(cells, slot);
    }
}

/* An empty slot, or else one of the class with a free cell. */
static bool find_open(const TileCells *cells, uint32_t cell_class, bool is_empty, uint32_t *slot) {
    for (uint32_t i = 0; i < cells->open.count; i++) {
        uint64_t bits = is_empty ? cells->open.items[i].empty : cells->open.items[i].of_class[cell_class];
        if (bits) {
            *slot = 64 * i + (uint32_t)__builtin_ctzll(bits);
            return true;
        }
    }
    return false;
}

bool tile_cells_take(TileCells *cells, uint32_t cell_class, uint32_t *place) {
    uint32_t index = 0;
    if (!find_open(cells, cell_class, false, &index) && !find_open(cells, cell_class, true, &index))
        return false;
    CellSlot *slot = &cells->slots.items[index];
    uint32_t cell = (uint32_t)__builtin_ctzll(~slot->taken), side = SLOT_SIDE >> cell_class;
    cells->slots_taken.of_class[cell_class] += !slot->taken;
    cells->taken.of_class[cell_class]++;
    *slot = (CellSlot){slot->taken | 1ULL << cell, cell_class};
    update_open(cells, index);
    *place = slot_place(index) + ((cell >> cell_class) * side << PLACE_BITS) + cell % (1U << cell_class) * side;
    return true;
}

void tile_cells_release(TileCells *cells, uint32_t place) {
    CellSlot *slot = &cells->slots.items[place_slot(place)];
    uint32_t side = SLOT_SIDE >> slot->cell_class;
    slot->taken &=
        ~(1ULL << (place_y(place) % SLOT_SIDE / side << slot->cell_class | place_x(place) % SLOT_SIDE / side));
    cells->slots_taken.of_class[slot->cell_class] -= !slot->taken;
    cells->taken.of_class[slot->cell_class]--;
    update_open(cells, place_slot(place));
}

uint32_t tile_cells_slots_taken(const TileCells *cells) {
    uint32_t slots = 0;
    for (int i = 0; i < CELL_CLASS_COUNT; i++)
        slots += cells->slots_taken.of_class[i];
    return slots;
}

uint64_t tile_cells_bytes_taken(const TileCells *cells) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < CELL_CLASS_COUNT; i++)
        bytes += (uint64_t)cells->taken.of_class[i] * SLOT_SIDE * SLOT_SIDE * 4 / cells_in_slot(i);
    return bytes;
}

bool tile_cells_find_spare_slot(const TileCells *cells, uint32_t *slot) {
    for (uint32_t i = 0; i < CELL_CLASS_COUNT; i++)
        if (cells->slots_taken.of_class[i] > DIVIDE_UP(cells->taken.of_class[i], cells_in_slot(i)))
            return find_open(cells, i, false, slot);
    return false;
}
