/* Finds the parts of each texture that triangles use, so that mips can ignore what lies between an atlas's charts. */
#ifndef SCREE_COOK_TEXTURES_UV_MASKS_H
#define SCREE_COOK_TEXTURES_UV_MASKS_H

#include "asset/texture_table.h"
#include "cook/progress.h"
#include "import/source.h"

/* A bit for each square cell of texels, set if a triangle touches it. */
typedef struct UvMaskShape {
    uint32_t shift; /* a cell has 1 << shift texels on a side */
    uint32_t columns, rows, row_words;
} UvMaskShape;

UvMaskShape uv_mask_shape(uint32_t width, uint32_t height);

static inline size_t uv_mask_bytes(UvMaskShape shape) {
    return (size_t)shape.rows * shape.row_words * sizeof(uint64_t);
}

typedef struct UvMask {
    bool is_wanted;
    Blob bits; /* in the scratch spill; empty if the texture is used whole, is not used, or repeats */
} UvMask;

/* `masks` runs parallel to the table's list. The caller drops their bits, also after a failure. */
ScreeResult uv_masks_make(Cook *cook, const Source *source, const TextureTable *table, UvMask *masks);

/* For each texel of one row of the image: 255 if it is used, else 0. */
void uv_mask_weights(UvMaskShape shape, const uint64_t *bits, uint32_t y, uint32_t width, uint8_t *out);

#endif
