#include "use.h"

#include "asset/deferred.h"
#include "asset/node_pages.h"
#include "asset/texture.h"
#include "target.h"

#include <scree/scene.h>

enum {
    MAX_READ_TEXTURES = 16,
    MAX_POSED_ANIMATIONS = 4,
};

/* The first texel of each mip, and the last. */
static bool read_textures(const ScreeAsset *asset) {
    TexelCache *cache = NULL;
    EXPECT(succeeded(texel_cache_create(1 << 20, &cache)));
    bool all_read = true;
    for (uint32_t i = 0; i < MIN(asset_texture_count(asset), MAX_READ_TEXTURES); i++) {
        TextureInfo info = asset_texture_info(asset, i);
        for (uint32_t mip = 0; mip < info.mip_count; mip++) {
            uint8_t texel[4];
            TexelRect first = {mip, 0, 0, 1, 1};
            TexelRect last = {mip, MAX(info.width >> mip, 1) - 1, MAX(info.height >> mip, 1) - 1, 1, 1};
            all_read &= succeeded(texel_cache_read(cache, asset, i, first, texel, 4));
            all_read &= succeeded(texel_cache_read(cache, asset, i, last, texel, 4));
        }
    }
    texel_cache_destroy(cache);
    return all_read;
}

static void play_in_scene(const ScreeAsset *asset) {
    ScreeScene *scene = NULL;
    ScreeModel model;
    EXPECT(succeeded(scree_scene_create(&scene)));
    if (succeeded(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, &model))) {
        for (uint32_t i = 0; i < MIN(asset->description.animations.count, MAX_POSED_ANIMATIONS); i++)
            succeeded(scree_model_pose(scene, model, i, 0.7));
        for (uint32_t i = 0; i < asset->description.cameras.count; i++)
            succeeded(scree_model_camera(scene, model, i, &(ScreeCamera){0}));
        scree_scene_fit_camera(scene, 1, &(ScreeCamera){0});
    }
    scree_scene_destroy(scene);
}

/* Each part lies among its parent's descendants, and its triangles lead back to it. */
static void visit_parts(const ScreeAsset *asset) {
    uint32_t count = 0, found = 0;
    EXPECT(succeeded(scree_asset_part_count(asset, &count)));
    for (uint32_t i = 0; i < count; i++) {
        ScreePart part, parent;
        EXPECT(succeeded(scree_asset_part(asset, i, &part)));
        if (part.parent != SCREE_NO_PART)
            EXPECT(succeeded(scree_asset_part(asset, part.parent, &parent)) &&
                   i - part.parent <= parent.descendant_count);
        for (uint32_t k = 0; k < part.range_count; k++) {
            ScreeTriangleRange range = part.ranges[k];
            EXPECT(succeeded(scree_asset_find_part(asset, range.instance, range.first_triangle, &found)) && found == i);
        }
    }
}

bool use_asset(const ScreeAsset *asset) {
    static uint32_t words[PAGE_WORDS];
    if (!succeeded(asset_load_all(asset)))
        return false;
    visit_parts(asset);
    play_in_scene(asset);
    bool all_load = read_textures(asset);
    for (uint32_t page = 0; page < scree_asset_info(asset).pages; page++)
        all_load &= succeeded(asset_page_load(asset, page, words));
    for (size_t i = 0; i < asset->levels.count; i++) {
        NodeArray groups;
        all_load &= succeeded(level_groups(asset, &asset->levels.items[i], NULL, &groups));
        free(groups.items);
    }
    return all_load;
}
