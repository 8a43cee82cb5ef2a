/* Baked colours: the small image that a coarse triangle has in place of its base colour map. layout.h defines the
 * words, and shaders/shading/baked_colors.glsl reads them as this file does. */
#ifndef SCREE_ASSET_BAKED_COLORS_H
#define SCREE_ASSET_BAKED_COLORS_H

#include "asset/bits.h"
#include "asset/layout.h"
#include "base/maths.h"

enum {
    BAKED_MAX_SAMPLES = (1 << BAKED_FIRST_BITS) - 1, /* in one cluster */
    BAKED_MAX_ROWS = (1 << BAKED_ROWS_BITS) - 1,
    BAKED_MAX_ASPECT = (1 << BAKED_ASPECT_BITS) - 1,
};

/* Where a triangle's samples lie. With no rows, it is not baked. */
typedef struct BakedGrid {
    uint32_t rows, aspect, base_edge;
} BakedGrid;

typedef struct BakedRow {
    uint32_t first, count;
} BakedRow;

typedef struct BakedTriangle {
    BakedGrid grid;
    uint32_t palette;  /* the mean and the steps, as in the first word of its header */
    uint16_t *samples; /* baked_sample_count(grid) of them */
} BakedTriangle;

static inline BakedRow baked_row(BakedGrid grid, uint32_t row) {
    uint32_t half = 1U << (BAKED_ASPECT_FRACTION_BITS - 1);
    uint32_t first = (grid.aspect * row * (2 * grid.rows - row) + half) >> BAKED_ASPECT_FRACTION_BITS;
    uint32_t end = (grid.aspect * (row + 1) * (2 * grid.rows - row - 1) + half) >> BAKED_ASPECT_FRACTION_BITS;
    return (BakedRow){first, MAX(end - first, 1)};
}

static inline uint32_t baked_sample_count(BakedGrid grid) {
    BakedRow last = grid.rows ? baked_row(grid, grid.rows - 1) : (BakedRow){0};
    return last.first + last.count;
}

static inline uint32_t baked_word_count(uint32_t triangle_count, uint32_t sample_count) {
    return BAKED_HEADER_WORDS * triangle_count + DIVIDE_UP(sample_count * BAKED_SAMPLE_BITS, 32);
}

/* The second word of a header. */
static inline BakedGrid baked_grid_of(uint32_t word) {
    return (BakedGrid){word >> BAKED_ROWS_SHIFT & BAKED_MAX_ROWS, word >> BAKED_ASPECT_SHIFT & BAKED_MAX_ASPECT,
                       word >> BAKED_EDGE_SHIFT};
}

/* Sets the palette and the samples of a triangle that has its grid. Colours are linear, from 0 to 1. */
void baked_colors_encode(const Vec3 *colors, BakedTriangle *triangle);

/* The rest take a cluster's baked colours, which are trusted. */

uint32_t baked_colors_word_count(const uint32_t *words, uint32_t triangle_count);

static inline BakedGrid baked_colors_grid(const uint32_t *words, uint32_t triangle) {
    return baked_grid_of(words[BAKED_HEADER_WORDS * triangle + 1]);
}

/* Writes the linear colour of each of a triangle's samples. */
void baked_colors_decode(const uint32_t *words, uint32_t triangle_count, uint32_t triangle, Vec3 *colors);

/* The triangles have at most BAKED_MAX_SAMPLES in all. */
void baked_colors_pack(const BakedTriangle *triangles, uint32_t triangle_count, uint32_t *words);

#endif
