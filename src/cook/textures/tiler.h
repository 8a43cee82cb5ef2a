/* Cooks one texture: decodes its image row by row, makes the mips, and stores each row of tiles once it is complete. */
#ifndef SCREE_COOK_TEXTURES_TILER_H
#define SCREE_COOK_TEXTURES_TILER_H

#include "cook/progress.h"
#include "cook/textures/mips.h"
#include "import/image.h"

typedef struct TextureRecipe {
    const AssetImage *image;
    TexelUse use;
    const TransferFunction *function;
    Blob uv_mask; /* see uv_masks.h */
} TextureRecipe;

ScreeResult texture_quality_check(ScreeTextureQuality quality);

/* About the most memory that tiler_run takes, besides TILE_SCRATCH_BYTES for each thread that encodes tiles. */
uint64_t tiler_bytes(const ImageInfo *info);

/* What tiler_run reports to cook_advance in all. */
uint64_t tiler_work(uint32_t width, uint32_t height);

typedef struct TilerDesc {
    Cook *cook;
    Spill *spill;
    uint32_t encoder_count; /* the most threads that encode one texture's tiles */
} TilerDesc;

/* Fills in the rows of a texture that has its size. Sets `is_broken` if a failure is the fault of the image. */
ScreeResult tiler_run(const TilerDesc *desc, const TextureRecipe *recipe, AssetTexture *texture, bool *is_broken);

#endif
