#include "cook/textures/tiler.h"

#include "asset/tile_store.h"
#include "cook/textures/alpha_coverage.h"
#include "cook/textures/tile_choice.h"
#include "cook/textures/uv_masks.h"

#include <string.h>

enum {
    TEXELS_PER_WORK = 32, /* they take about as long as the unit of progress.h */
    STRIP_COPIES = 4,     /* of the image's strip: itself, those of the mips, its tiles, and their row for the spill */
    TILES_PER_JOB = 8,
    FIXED_BYTES = 128 << 10,
};

typedef struct Tiler {
    const TilerDesc *desc;
    const TextureRecipe *recipe;
    AssetTexture *texture;
    uint32_t tail;
    ImageInfo info;
    bool is_broken;
    AlphaCoverage *coverage; /* NULL unless it is a mask */
    uint64_t *uv_mask;       /* or NULL */
    TileGrid grids[TEXTURE_MAX_GRIDS];
    uint8_t *strips[TEXTURE_MAX_GRIDS]; /* the texels of the row of tiles that each grid is filling */
    ByteArray *tiles;                   /* of one row */
} Tiler;

ScreeResult texture_quality_check(ScreeTextureQuality quality) {
    if ((uint32_t)quality > SCREE_TEXTURE_QUALITY_COMPACT)
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no texture quality %d", (int)quality);
    return SCREE_OK;
}

uint64_t tiler_bytes(const ImageInfo *info) {
    uint64_t strip_rows = MIN(info->height, STORED_TILE_SIZE) + 4; /* with the rows that the mip filter keeps */
    return FIXED_BYTES + info->reader_bytes + STRIP_COPIES * strip_rows * info->width * 4 +
           uv_mask_bytes(uv_mask_shape(info->width, info->height));
}

uint64_t tiler_work(uint32_t width, uint32_t height) {
    return (uint64_t)width * height / TEXELS_PER_WORK;
}

typedef struct Strip {
    Texels texels;
    TilePolicy policy;
    ByteArray *tiles;
} Strip;

static ScreeResult encode_tiles(void *user, uint32_t job, uint32_t lane) {
    (void)lane;
    const Strip *strip = user;
    JpegEncoder *encoder = NULL;
    ScreeResult result = strip->policy.may_lose ? jpeg_encoder_create(&encoder) : SCREE_OK;
    uint32_t end = MIN((job + 1) * TILES_PER_JOB, DIVIDE_UP(strip->texels.width, STORED_TILE_SIZE));
    for (uint32_t column = job * TILES_PER_JOB; column < end && result == SCREE_OK; column++) {
        Texels tile = strip->texels;
        tile.rgba += (size_t)column * STORED_TILE_SIZE * 4;
        tile.width = tile_extent(tile.width, column);
        result = tile_encode(encoder, tile, strip->policy, &strip->tiles[column]);
    }
    jpeg_encoder_destroy(encoder);
    return result;
}

static TilePolicy policy_for(const Tiler *tiler, uint32_t grid) {
    ScreeTextureQuality quality = tiler->desc->cook->desc.texture_quality;
    bool is_lossy =
        quality == SCREE_TEXTURE_QUALITY_COMPACT || (quality == SCREE_TEXTURE_QUALITY_AUTO && tiler->info.is_lossy);
    return (TilePolicy){.may_lose = is_lossy && grid != tiler->tail,
                        .is_photograph = tiler->info.is_lossy,
                        .source = !grid && tiler->info.has_quantization ? &tiler->info.quantization : NULL};
}

static ScreeResult store_strip(Tiler *tiler, uint32_t grid_number, uint32_t row) {
    const TilerDesc *desc = tiler->desc;
    const TileGrid *grid = &tiler->grids[grid_number];
    Strip strip = {{tiler->strips[grid_number], grid->width, tile_extent(grid->height, row), (size_t)grid->width * 4},
                   policy_for(tiler, grid_number),
                   tiler->tiles};
    ScreeResult result = jobs_for_lanes(desc->cook->jobs, desc->encoder_count, DIVIDE_UP(grid->columns, TILES_PER_JOB),
                                        encode_tiles, &strip);
    if (result == SCREE_OK)
        result = tile_row_put(desc->spill, tiler->tiles, grid->columns, &tiler->texture->rows[grid->first_row + row]);
    for (uint32_t i = 0; i < grid->columns; i++) {
        free(tiler->tiles[i].items);
        tiler->tiles[i] = (ByteArray){0};
    }
    TRY(result);
    uint32_t top = row * STORED_TILE_SIZE, bottom = MIN(top + strip.texels.height, tiler->texture->height);
    return cook_advance(desc->cook, grid_number ? 0 : tiler_work(grid->width, bottom) - tiler_work(grid->width, top));
}

static ScreeResult take_row(void *user, uint32_t mip, uint32_t y, const uint8_t *rgba) {
    Tiler *tiler = user;
    uint32_t number = MIN(mip, tiler->tail), grid_y = y + texture_mip_top(tiler->texture, mip);
    const TileGrid *grid = &tiler->grids[number];
    uint8_t *row = tiler->strips[number] + (size_t)(grid_y % STORED_TILE_SIZE) * grid->width * 4;
    memcpy(row, rgba, (size_t)texture_mip_size(tiler->texture->width, mip) * 4);
    if (tiler->coverage)
        alpha_coverage_apply(tiler->coverage, mip, y, row);
    /* The mips of a tail end in order, so its last row comes last. */
    bool is_complete = (grid_y + 1) % STORED_TILE_SIZE == 0 || grid_y + 1 == grid->height;
    return is_complete ? store_strip(tiler, number, grid_y / STORED_TILE_SIZE) : SCREE_OK;
}

static ScreeResult blame_image(Tiler *tiler, ScreeResult result) {
    tiler->is_broken = result != SCREE_OK && result != SCREE_ERROR_MEMORY;
    return result;
}

static ScreeResult feed_rows(Tiler *tiler, ImageReader **reader, MipBuilder *mips) {
    TRY(blame_image(tiler, image_open(tiler->recipe->image, reader, &tiler->info)));
    if (tiler->info.width != mips->width || tiler->info.height != mips->height)
        return blame_image(tiler, FAIL(SCREE_ERROR_IO, "it changed while it was cooked"));
    TRY(mips_begin(mips));
    for (uint32_t y = 0; y < mips->height; y++) {
        const uint8_t *row = NULL;
        if (y % STORED_TILE_SIZE == STORED_TILE_SIZE / 2) /* a mask's first pass stores nothing, but may be cancelled */
            TRY(cook_advance(tiler->desc->cook, 0));
        TRY(blame_image(tiler, image_read_row(*reader, &row)));
        if (tiler->uv_mask)
            uv_mask_weights(uv_mask_shape(mips->width, mips->height), tiler->uv_mask, y, mips->width,
                            mips_row_weights(mips, y));
        TRY(mips_add_row(mips, y, row));
    }
    return SCREE_OK;
}

static ScreeResult run_pass(Tiler *tiler, RowSink sink) {
    const TextureRecipe *recipe = tiler->recipe;
    ImageReader *reader = NULL;
    MipBuilder mips = {.width = tiler->texture->width,
                       .height = tiler->texture->height,
                       .function = recipe->function,
                       .weighs_alpha = recipe->use.has_alpha,
                       .has_weights = tiler->uv_mask,
                       .sink = sink};
    ScreeResult result = feed_rows(tiler, &reader, &mips);
    mips_free(&mips);
    image_close(reader);
    return result;
}

static ScreeResult make_tiles(Tiler *tiler) {
    AssetTexture *texture = tiler->texture;
    TRY(ALLOCATE(texture->rows, texture_row_count(texture)));
    TRY(ALLOCATE(tiler->tiles, texture_grid(texture, 0).columns));
    for (uint32_t i = 0; i <= tiler->tail; i++) {
        TileGrid grid = tiler->grids[i] = texture_grid(texture, i);
        TRY(ALLOCATE(tiler->strips[i], (size_t)grid.width * tile_extent(grid.height, 0) * 4));
    }
    /* Opaque, so that the unused part of an opaque texture's tail costs no alpha plane. */
    memset(tiler->strips[tiler->tail], 255,
           (size_t)tiler->grids[tiler->tail].width * tiler->grids[tiler->tail].height * 4);
    Blob uv_mask = tiler->recipe->uv_mask;
    if (uv_mask.size) {
        TRY(ALLOCATE(tiler->uv_mask, uv_mask.size / sizeof *tiler->uv_mask));
        TRY(spill_read(tiler->desc->cook->workspace->scratch, uv_mask, 0, tiler->uv_mask, uv_mask.size));
    }
    if (tiler->recipe->use.cutoff) {
        TRY(alpha_coverage_create(texture->width, texture->height, tiler->recipe->use.cutoff, &tiler->coverage));
        TRY(run_pass(tiler, (RowSink){alpha_coverage_measure, tiler->coverage}));
        alpha_coverage_solve(tiler->coverage);
    }
    return run_pass(tiler, (RowSink){take_row, tiler});
}

ScreeResult tiler_run(const TilerDesc *desc, const TextureRecipe *recipe, AssetTexture *texture, bool *is_broken) {
    Tiler tiler = {.desc = desc, .recipe = recipe, .texture = texture, .tail = texture_tail(texture)};
    ScreeResult result = make_tiles(&tiler);
    for (size_t i = 0; i < TEXTURE_MAX_GRIDS; i++)
        free(tiler.strips[i]);
    free(tiler.tiles);
    free(tiler.uv_mask);
    alpha_coverage_destroy(tiler.coverage);
    *is_broken = tiler.is_broken;
    return result;
}
