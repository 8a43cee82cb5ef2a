/* Finding a model's parts. */
#include "scene/animation.h"
#include "scene/edit.h"

ScreeResult models_check_index(const char *noun, uint32_t index, size_t count) {
    if (index >= count)
        return FAIL(SCREE_ERROR_ARGUMENT, "the model has no %s %u, only %zu", noun, index, count);
    return SCREE_OK;
}

ScreeResult scree_model_info(ScreeScene *scene, ScreeModel model, ScreeModelInfo *out) {
    *out = (ScreeModelInfo){0};
    TRY(CHECK_HANDLE(scene->models, model));
    const SceneModel *found = scene_model(scene, model.slot);
    const SceneDescription *description = &found->asset->description;
    *out = (ScreeModelInfo){
        .meshes = asset_source_mesh_count(found->asset),
        .materials = found->materials.count,
        .instances = found->instances ? (uint32_t)description->instances.count : 0,
        .lights = found->lights ? (uint32_t)description->lights.count : 0,
        .cameras = (uint32_t)description->cameras.count,
        .animations = (uint32_t)description->animations.count,
        .joints = found->rig->node_count,
    };
    return SCREE_OK;
}

ScreeResult scree_model_mesh(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeMesh *out) {
    *out = (ScreeMesh){0};
    ScreeModelInfo info;
    TRY(scree_model_info(scene, model, &info));
    TRY(models_check_index("mesh", index, info.meshes));
    uint32_t slot = scene_model(scene, model.slot)->meshes.first + index;
    *out = (ScreeMesh){slot, slots_generation(&scene->meshes, slot)};
    return SCREE_OK;
}

ScreeResult scree_model_material(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeMaterial *out) {
    *out = (ScreeMaterial){0};
    ScreeModelInfo info;
    TRY(scree_model_info(scene, model, &info));
    TRY(models_check_index("material", index, info.materials));
    uint32_t slot = scene_model(scene, model.slot)->materials.first + index;
    *out = (ScreeMaterial){slot, slots_generation(&scene->materials, slot)};
    return SCREE_OK;
}

ScreeResult scree_model_instance(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeInstance *out) {
    *out = (ScreeInstance){0};
    ScreeModelInfo info;
    TRY(scree_model_info(scene, model, &info));
    TRY(models_check_index("instance", index, info.instances));
    *out = scene_model(scene, model.slot)->instances[index];
    return SCREE_OK;
}

ScreeResult scree_model_light(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeLight *out) {
    *out = (ScreeLight){0};
    ScreeModelInfo info;
    TRY(scree_model_info(scene, model, &info));
    TRY(models_check_index("light", index, info.lights));
    *out = scene_model(scene, model.slot)->lights[index];
    return SCREE_OK;
}

ScreeResult scree_model_camera(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeCamera *out) {
    *out = (ScreeCamera){0};
    TRY(CHECK_HANDLE(scene->models, model));
    const SceneModel *found = scene_model(scene, model.slot);
    TRY(scree_asset_camera(found->asset, index, out));
    poses_settle_model(scene, model.slot);
    DVec3 eye = dvec3_load(out->eye);
    Placement stored = {eye, dvec3_sub(dvec3_load(out->target), eye), dvec3_load(out->up)};
    Placement placement = models_placement(found, found->asset->description.cameras.items[index].node, stored);
    dvec3_store(out->eye, placement.position);
    dvec3_store(out->target, dvec3_add(placement.position, placement.forward));
    dvec3_store(out->up, placement.up);
    return SCREE_OK;
}

ScreeResult scree_model_animation(ScreeScene *scene, ScreeModel model, uint32_t index, ScreeAnimationInfo *out) {
    *out = (ScreeAnimationInfo){0};
    ScreeModelInfo info;
    TRY(scree_model_info(scene, model, &info));
    TRY(models_check_index("animation", index, info.animations));
    const AssetAnimation *animation = &scene_model(scene, model.slot)->asset->description.animations.items[index];
    *out =
        (ScreeAnimationInfo){.name = animation->name ? animation->name : "", .seconds = animation_seconds(animation)};
    return SCREE_OK;
}
