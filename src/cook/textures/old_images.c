#include "cook/textures/old_images.h"

#include "asset/migrate.h"
#include "cook/cook.h"
#include "cook/textures/textures.h"

static bool lacks_textures(const ScreeAsset *asset) {
    const SceneDescription *description = &asset->description;
    if (asset->textures.materials.count)
        return false;
    for (size_t i = 0; i < description->materials.count; i++)
        for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
            if (description->materials.items[i].maps[kind].image != NO_INDEX)
                return true;
    return false;
}

static ScreeResult cook_images(Cook *cook, Arena *arena, ScreeAsset *asset) {
    TRY(migrate_read_images(asset, arena));
    if (!asset->description.images.count)
        return SCREE_OK;
    TRY(cook_workspace_create(&cook->desc, cook->workspace));
    TRY(lock_create(&cook->lock));
    cook->jobs = cook->workspace->jobs;
    if (!asset->spill) {
        asset->spill = cook->workspace->results;
        cook->workspace->results = NULL;
    }
    Source source = {.description = asset->description};
    ScreeResult result = textures_cook(cook, &source, asset);
    asset->description = source.description;
    return result == SCREE_OK ? cook_complete(cook) : result;
}

ScreeResult old_images_cook(ScreeAsset *asset, const ScreeCookDesc *desc) {
    if (!lacks_textures(asset))
        return SCREE_OK;
    Workspace workspace = {0};
    Arena arena = {0};
    Cook cook = {.desc = *desc, .workspace = &workspace};
    cook.desc.logger = (ScreeLogger){log_with_path, &(PathLogger){asset->path, &desc->logger}};
    ScreeResult result = cook_images(&cook, &arena, asset);
    lock_destroy(cook.lock);
    workspace_free(&workspace);
    arena_free(&arena);
    if (result != SCREE_OK)
        error_prefix("%s", asset->path);
    return result;
}
