/* The assets that a scene's models use, each listed once. */
#include "scene/edit.h"

#include <string.h>

static uint32_t *bucket_of(const ScreeScene *scene, const ScreeAsset *asset) {
    const uint64_t GOLDEN_RATIO = 0x9E3779B97F4A7C15U;
    return &scene->asset_buckets.items[((uint64_t)(uintptr_t)asset * GOLDEN_RATIO >> 32) % scene->asset_buckets.count];
}

/* The link that holds the asset's slot, or the NO_INDEX that ends its bucket. */
static uint32_t *find_link(const ScreeScene *scene, const ScreeAsset *asset) {
    uint32_t *link = bucket_of(scene, asset);
    while (*link != NO_INDEX && scene_asset(scene, *link)->asset != asset)
        link = &scene_asset(scene, *link)->next;
    return link;
}

static void link_asset(ScreeScene *scene, uint32_t slot) {
    uint32_t *bucket = bucket_of(scene, scene_asset(scene, slot)->asset);
    scene_asset(scene, slot)->next = *bucket;
    *bucket = slot;
}

static ScreeResult reserve_buckets(ScreeScene *scene) {
    if (scene->assets.count < scene->asset_buckets.count)
        return SCREE_OK;
    size_t count = 2 * (size_t)scene->assets.count + 1;
    TRY(ARRAY_RESERVE(scene->asset_buckets, count));
    scene->asset_buckets.count = count;
    memset(scene->asset_buckets.items, 0xFF, count * sizeof(uint32_t));
    for (uint32_t slot = 0; slot < scene->assets.count; slot++)
        if (slots_is_live(&scene->assets, slot))
            link_asset(scene, slot);
    return SCREE_OK;
}

ScreeResult assets_acquire(ScreeScene *scene, const ScreeAsset *asset, uint32_t *slot) {
    TRY(reserve_buckets(scene));
    *slot = *find_link(scene, asset);
    if (*slot != NO_INDEX) {
        scene_asset(scene, *slot)->model_count++;
        return SCREE_OK;
    }
    TRY(slots_reserve(&scene->assets, 1));
    TRY(slots_reserve(&scene->shapes, asset->meshes.count));
    SceneAsset added = {.model_count = 1};
    ScreeResult result = rig_create(asset, &added.rig);
    if (result != SCREE_OK) {
        rig_destroy(added.rig);
        return result;
    }
    added.asset = asset_retain(asset);
    added.shapes = slots_allocate(&scene->shapes, (uint32_t)asset->meshes.count);
    for (uint32_t i = 0; i < added.shapes.count; i++)
        *scene_shape(scene, added.shapes.first + i) = (SceneShape){.mesh = &asset->meshes.items[i], .asset = asset};
    *slot = slots_allocate(&scene->assets, 1).first;
    *scene_asset(scene, *slot) = added;
    link_asset(scene, *slot);
    return SCREE_OK;
}

void assets_release(ScreeScene *scene, uint32_t slot) {
    SceneAsset *found = scene_asset(scene, slot);
    if (--found->model_count)
        return;
    *find_link(scene, found->asset) = found->next;
    rig_destroy(found->rig);
    scree_asset_destroy(found->asset);
    slots_release(&scene->shapes, found->shapes);
    slots_release(&scene->assets, (Range){slot, 1});
}
