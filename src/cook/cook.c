#include "cook/cook.h"

#include "cook/pages.h"
#include "cook/plain.h"
#include "cook/tree.h"

typedef struct Kitchen {
    Cook cook;
    Source *source;
    Hierarchy *hierarchies; /* per mesh */
    ScreeAsset *asset;
} Kitchen;

static ScreeResult build_mesh(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    Kitchen *kitchen = user;
    Source *source = kitchen->source;
    TRY(plain_set_aside(&kitchen->cook, &source->meshes.items[index], source->stage.materials.items,
                        &kitchen->asset->meshes.items[index].plain));
    return hierarchy_build(&kitchen->cook, &source->meshes.items[index], source->stage.materials.items,
                           &kitchen->hierarchies[index]);
}

static ScreeResult finish_mesh(const Hierarchy *hierarchy, ScreeAsset *asset, AssetMesh *mesh) {
    const Encoding *encoding = &hierarchy->encoding;
    mesh->first_level = (uint32_t)asset->levels.count;
    mesh->level_count = (uint32_t)hierarchy->levels.count;
    mesh->bounds = plain_mesh_bounds(&mesh->plain, 0, mesh->plain.triangle_count);
    if (!mesh->level_count)
        return SCREE_OK;
    mesh->grid_origin = encoding->grid_origin;
    mesh->grid_step = encoding->grid_step;
    DBox box = {dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(encoding->box.low), mesh->grid_step)),
                dvec3_add(mesh->grid_origin, dvec3_scale(vec3_widen(encoding->box.high), mesh->grid_step))};
    mesh->bounds = dbox_union(mesh->bounds, box);
    for (uint32_t i = 0; i < mesh->level_count; i++)
        TRY(tree_append(&hierarchy->levels.items[i], encoding->extent, asset));
    return SCREE_OK;
}

static ScreeResult cook_meshes(Kitchen *kitchen) {
    Cook *cook = &kitchen->cook;
    Source *source = kitchen->source;
    if (!(cook->desc.position_step >= 0 && isfinite(cook->desc.position_step)))
        return FAIL(SCREE_ERROR_ARGUMENT, "the position step must be finite and not negative");
    TRY(jobs_create(cook->desc.threads, &cook->jobs));
    TRY(lock_create(&cook->lock));
    TRY(ALLOCATE(kitchen->hierarchies, source->meshes.count));
    TRY(ALLOCATE(kitchen->asset, 1));
    ScreeAsset *asset = kitchen->asset;
    asset->has_face_ids = cook->desc.face_ids;
    for (const PlainMesh *mesh = source->meshes.items; asset->meshes.count < source->meshes.count; mesh++) {
        TRY(ARRAY_PUSH(
            asset->meshes,
            (AssetMesh){.grid_step = 1, .bounds = dbox_empty(), .source_triangle_count = mesh->source_triangle_count}));
        cook->work_expected += (uint64_t)WORK_PER_SOURCE_TRIANGLE * mesh->triangle_count;
    }

    TRY(cook_advance(cook, 0));
    TRY(jobs_for(cook->jobs, (uint32_t)source->meshes.count, build_mesh, kitchen));
    TRY(pages_build(cook, kitchen->hierarchies, source->meshes.count, asset));
    for (size_t i = 0; i < source->meshes.count; i++)
        TRY(finish_mesh(&kitchen->hierarchies[i], asset, &asset->meshes.items[i]));
    asset->stage = source->stage;
    source->stage = (Stage){0};
    TRY(asset_summarize(asset));
    return cook_complete(cook);
}

ScreeResult cook_source(Source *source, const ScreeCookDesc *desc, ScreeAsset **out) {
    Kitchen kitchen = {.cook.desc = desc ? *desc : (ScreeCookDesc){0}, .source = source};
    ScreeResult result = cook_meshes(&kitchen);
    for (size_t i = 0; kitchen.hierarchies && i < source->meshes.count; i++)
        hierarchy_free(&kitchen.hierarchies[i]);
    free(kitchen.hierarchies);
    lock_destroy(kitchen.cook.lock);
    jobs_destroy(kitchen.cook.jobs);
    source_free(source);
    if (result != SCREE_OK)
        scree_asset_destroy(kitchen.asset);
    *out = result == SCREE_OK ? kitchen.asset : NULL;
    return result;
}

ScreeResult cook_file(const char *path, const ScreeCookDesc *desc, const SourceWatcher *watcher, ScreeAsset **out) {
    Source source;
    TRY(source_read_watched(path, desc, watcher, &source));
    return cook_source(&source, desc, out);
}
