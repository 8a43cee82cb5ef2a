/* Makes an image's mips as its rows arrive, with a box filter in linear light. */
#ifndef SCREE_COOK_TEXTURES_MIPS_H
#define SCREE_COOK_TEXTURES_MIPS_H

#include "asset/texture_table.h"

enum {
    LINEAR_STEPS = 8191 /* enough to tell the darkest sRGB values apart */
};

/* What an image's values mean, which decides how they are averaged. */
typedef struct TexelUse {
    bool is_srgb;
    bool has_alpha; /* colours are weighted by alpha */
    uint8_t cutoff; /* if not 0, every mip keeps the image's coverage at this alpha cutoff */
} TexelUse;

typedef struct TransferFunction {
    float to_linear[256];
    uint16_t to_eighths[256]; /* of a step */
    uint8_t from_steps[LINEAR_STEPS + 1];
} TransferFunction;

void transfer_function_init(TransferFunction *function, bool is_srgb);

/* Receives each mip's rows from the top, the image's own included. Rows of different mips come interleaved. */
typedef struct RowSink {
    ScreeResult (*take)(void *user, uint32_t mip, uint32_t y, const uint8_t *rgba);
    void *user;
} RowSink;

typedef struct MipBuilder {
    uint32_t width, height;
    const TransferFunction *function;
    bool weighs_alpha;
    /* Texels come with weights from 0, for unused, to 255. In the mips, an unused texel beside used ones takes their
     * colour, since a bilinear sample reaches it. Not with weighs_alpha. */
    bool has_weights;
    RowSink sink;
    uint8_t *recent[TEXTURE_MAX_MIPS];  /* each mip's last three rows */
    uint8_t *weights[TEXTURE_MAX_MIPS]; /* of those */
    uint8_t *dilated;                   /* one row, at the start of the heap block that holds the others too */
} MipBuilder;

/* Set the members up to `sink`. The builder needs freeing even after a failure. */
ScreeResult mips_begin(MipBuilder *builder);

/* With weights, put the row's here before adding it. */
uint8_t *mips_row_weights(const MipBuilder *builder, uint32_t y);
ScreeResult mips_add_row(MipBuilder *builder, uint32_t y, const uint8_t *rgba);
void mips_free(MipBuilder *builder);

#endif
