/* Cooks one image into an asset of its own. */
#include "asset/tile_store.h"
#include "base/file.h"
#include "cook/cook.h"
#include "cook/textures/tile_choice.h"
#include "cook/textures/tiler.h"

#define DEFAULT_CUTOFF 0.5F

static ScreeResult check_image(const ScreeImageDesc *image) {
    TRY(CHECK_RESERVED(image));
    if (!!image->rgba + !!image->encoded + !!image->path != 1)
        return FAIL(SCREE_ERROR_ARGUMENT, "an image needs exactly one of `rgba`, `encoded` and `path`");
    if (image->rgba && (!image->width || !image->height))
        return FAIL(SCREE_ERROR_ARGUMENT, "the image has no pixels");
    if (image->rgba && MAX(image->width, image->height) > IMAGE_MAX_SIZE)
        return FAIL(SCREE_ERROR_LIMIT, "an image of %u by %u is past the limit of %d on a side", image->width,
                    image->height, IMAGE_MAX_SIZE);
    if ((uint32_t)image->use > SCREE_IMAGE_DATA)
        return FAIL(SCREE_ERROR_ARGUMENT, "the image's use is none of ScreeImageUse's values");
    if (!(image->alpha_cutoff >= 0 && image->alpha_cutoff <= 1))
        return FAIL(SCREE_ERROR_ARGUMENT, "the image's alpha cutoff is not from 0 to 1");
    return SCREE_OK;
}

static TexelUse texel_use_of(const ScreeImageDesc *image) {
    float cutoff = image->alpha_cutoff > 0 ? image->alpha_cutoff : DEFAULT_CUTOFF;
    return (TexelUse){.is_srgb = image->use != SCREE_IMAGE_DATA,
                      .has_alpha = image->use != SCREE_IMAGE_DATA,
                      .cutoff = image->use == SCREE_IMAGE_MASK ? (uint8_t)ceilf(cutoff * 255) : 0};
}

static ScreeResult cook_texture(Cook *cook, const AssetImage *image, TexelUse use, ScreeAsset *asset) {
    ImageInfo info;
    TRY(image_measure(image, &info));
    TRY(cook_workspace_create(&cook->desc, cook->workspace));
    TRY(workspace_require(cook->workspace, tiler_bytes(&info) + TILE_SCRATCH_BYTES, "the image"));
    TRY(lock_create(&cook->lock));
    cook->jobs = cook->workspace->jobs;
    cook->work_expected = tiler_work(info.width, info.height);
    asset->spill = cook->workspace->results;
    cook->workspace->results = NULL;

    AssetTexture texture = {.width = info.width, .height = info.height, .is_srgb = use.is_srgb, .is_mask = use.cutoff};
    TRY(ARRAY_PUSH(asset->textures.list, texture));
    TransferFunction function;
    transfer_function_init(&function, use.is_srgb);
    TilerDesc tiler = {cook, asset->spill, workspace_lanes(cook->workspace, tiler_bytes(&info), TILE_SCRATCH_BYTES)};
    TRY(tiler_run(&tiler, &(TextureRecipe){image, use, &function, {0}}, asset->textures.list.items, &(bool){false}));
    TRY(tiles_finish(&asset->textures));
    TRY(asset_summarize(asset));
    return cook_complete(cook);
}

static ScreeResult cook_image(const AssetImage *image, TexelUse use, const ScreeCookDesc *desc, ScreeAsset **out) {
    TRY(ALLOCATE(*out, 1));
    Workspace workspace = {0};
    Cook cook = {.desc = *desc, .workspace = &workspace};
    ScreeResult result = cook_texture(&cook, image, use, *out);
    lock_destroy(cook.lock);
    workspace_free(&workspace);
    if (result != SCREE_OK) {
        scree_asset_destroy(*out);
        *out = NULL;
    }
    return result;
}

static ScreeResult cook_file(const char *path, TexelUse use, const ScreeCookDesc *desc, ScreeAsset **out) {
    FileReader *file = NULL;
    ScreeResult result = file_reader_open_from(desc->provider, path, &file);
    if (result == SCREE_OK) {
        AssetImage image = image_in_file(file);
        result = cook_image(&image, use, desc, out);
    }
    file_reader_close(file);
    if (result != SCREE_OK)
        error_prefix("%s", path);
    return result;
}

ScreeResult scree_asset_from_image(const ScreeImageDesc *image, const ScreeCookDesc *desc, ScreeAsset **out) {
    if (out)
        *out = NULL;
    if (!image || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_from_image needs an image and a place for the asset");
    const ScreeCookDesc defaults = {0};
    desc = desc ? desc : &defaults;
    TRY(check_image(image));
    TRY(CHECK_RESERVED(desc));
    TRY(texture_quality_check(desc->texture_quality));
    if (image->path)
        return cook_file(image->path, texel_use_of(image), desc, out);
    AssetImage source = {.bytes = image->encoded, .size = image->encoded_bytes};
    if (image->rgba)
        source = (AssetImage){
            .bytes = image->rgba, .size = (size_t)image->width * image->height * 4, .pixels_in_row = image->width};
    return cook_image(&source, texel_use_of(image), desc, out);
}
