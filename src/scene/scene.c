#include "scene/edit.h"

ScreeResult scree_scene_create(ScreeScene **out) {
    TRY(ALLOCATE(*out, 1));
    **out = (ScreeScene){
        .models = {"model", .item_bytes = sizeof(SceneModel)},
        .meshes = {"mesh", .item_bytes = sizeof(SceneMesh)},
        .materials = {"material", .item_bytes = sizeof(SceneMaterial)},
        .instances = {"instance", .item_bytes = sizeof(SceneInstance)},
        .lights = {"light", .item_bytes = sizeof(ScreeLightDesc)},
        .assets = {"asset", .item_bytes = sizeof(SceneAsset)},
        .shapes = {"mesh", .item_bytes = sizeof(SceneShape)},
        .bounds = dbox_empty(),
    };
    return SCREE_OK;
}

void scree_scene_destroy(ScreeScene *scene) {
    if (!scene)
        return;
    for (uint32_t slot = 0; slot < scene->models.count; slot++)
        if (slots_is_live(&scene->models, slot))
            models_free(scene, scene_model(scene, slot));
    for (uint32_t slot = 0; slot < scene->meshes.count; slot++)
        if (slots_is_live(&scene->meshes, slot))
            meshes_free_storage(scene_mesh(scene, slot));
    for (uint32_t slot = 0; slot < scene->materials.count; slot++)
        if (slots_is_live(&scene->materials, slot))
            maps_free(scene_material(scene, slot));
    slots_free(&scene->models);
    slots_free(&scene->meshes);
    slots_free(&scene->materials);
    slots_free(&scene->instances);
    slots_free(&scene->lights);
    slots_free(&scene->assets);
    slots_free(&scene->shapes);
    free(scene->asset_buckets.items);
    free(scene->instance_data.items);
    free(scene->pending_poses.requests.items);
    free(scene->pending_poses.marks.items);
    free(scene);
}

bool scree_scene_bounds(ScreeScene *scene, double bounds[2][3]) {
    poses_settle(scene, NULL);
    if (scene->bounds_are_loose) {
        scene->bounds = dbox_empty();
        for (uint32_t slot = 0; slot < scene->instances.count; slot++)
            if (slots_is_live(&scene->instances, slot))
                scene->bounds = dbox_union(scene->bounds, scene_instance_bounds(scene, scene_instance(scene, slot)));
        scene->bounds_are_loose = false;
    }
    bool exists = scene->bounds.min.x <= scene->bounds.max.x;
    dvec3_store(bounds[0], exists ? scene->bounds.min : (DVec3){0});
    dvec3_store(bounds[1], exists ? scene->bounds.max : (DVec3){0});
    return exists;
}
