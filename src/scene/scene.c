#include "scene/scene.h"

/* Models and meshes are never removed, so their slots are never reused. */
enum {
    ONLY_GENERATION = 1
};

ScreeResult scree_scene_create(ScreeScene **out) {
    TRY(ALLOCATE(*out, 1));
    (*out)->first_free_instance = NO_INDEX;
    (*out)->bounds = dbox_empty();
    return SCREE_OK;
}

void scree_scene_destroy(ScreeScene *scene) {
    if (!scene)
        return;
    free(scene->models.items);
    free(scene->meshes.items);
    free(scene->instances.items);
    free(scene->changes.slots);
    free(scene);
}

static ScreeResult place_instances(ScreeScene *scene, const Stage *stage, uint32_t first_mesh) {
    ScreeTransform *worlds = NULL;
    TRY(instances_reserve(scene, stage->instances.count));
    TRY(ALLOCATE(worlds, stage->nodes.count));
    stage_world_transforms(stage->nodes.items, stage->nodes.count, worlds);
    for (size_t i = 0; i < stage->instances.count; i++) {
        const StageInstance *instance = &stage->instances.items[i];
        ScreeTransform world = stage_instance_world(instance, worlds);
        instances_add(scene, first_mesh + instance->mesh, &world);
    }
    free(worlds);
    return SCREE_OK;
}

ScreeResult scree_model_add(ScreeScene *scene, const ScreeModelDesc *desc, ScreeModel *out) {
    if (out)
        *out = (ScreeModel){0};
    const ScreeAsset *asset = desc->asset;
    if (!asset)
        return FAIL(SCREE_ERROR_ARGUMENT, "a model needs an asset");
    uint32_t slot = (uint32_t)scene->models.count, first_mesh = (uint32_t)scene->meshes.count;
    TRY(ARRAY_RESERVE(scene->models, slot + 1));
    TRY(ARRAY_RESERVE(scene->meshes, first_mesh + asset->meshes.count));
    for (size_t i = 0; i < asset->meshes.count; i++)
        scene->meshes.items[first_mesh + i] = (SceneMesh){&asset->meshes.items[i], slot};
    if (!desc->meshes_only)
        TRY(place_instances(scene, &asset->stage, first_mesh));
    scene->meshes.count += asset->meshes.count;
    scene->models.items[scene->models.count++] = (SceneModel){asset, first_mesh};
    if (out)
        *out = (ScreeModel){slot, ONLY_GENERATION};
    return SCREE_OK;
}

ScreeResult scree_model_mesh(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeMesh *out) {
    *out = (ScreeMesh){0};
    if (model.slot >= scene->models.count || model.generation != ONLY_GENERATION)
        return FAIL(SCREE_ERROR_STALE_HANDLE, "the model is not in this scene");
    const SceneModel *found = &scene->models.items[model.slot];
    if (index >= found->asset->meshes.count)
        return FAIL(SCREE_ERROR_ARGUMENT, "the model has no mesh %u, only %zu", index, found->asset->meshes.count);
    *out = (ScreeMesh){found->first_mesh + index, ONLY_GENERATION};
    return SCREE_OK;
}
