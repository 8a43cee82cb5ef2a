/* Adding, placing and removing models. */
#include "scene/edit.h"

ScreeTransform models_instance_transform(const SceneModel *model, uint32_t index) {
    const AssetInstance *instance = &model->asset->description.instances.items[index];
    if (rig_is_skinned(model->asset, instance))
        return model->transform;
    ScreeTransform local = instance->transform;
    if (instance->node != NO_INDEX) {
        ScreeTransform node = pose_node_transform(model->pose, instance->node);
        local = transform_multiply(&node, &instance->transform);
    }
    ScreeTransform world = transform_multiply(&model->transform, &local);
    return transform_is_finite(&world) ? world : (ScreeTransform){0}; /* else a zero scale, which draws nothing */
}

static void place_instance(ScreeScene *scene, const SceneModel *model, uint32_t index) {
    ScreeInstance instance = model->instances[index];
    ScreeTransform transform = models_instance_transform(model, index);
    if (slots_contain(&scene->instances, instance.slot, instance.generation))
        instances_move(scene, instance.slot, &transform);
}

Placement models_placement(const SceneModel *model, uint32_t node, Placement stored) {
    ScreeTransform transform = model->transform;
    Placement local = stored;
    if (node != NO_INDEX) {
        ScreeTransform posed = pose_node_transform(model->pose, node);
        transform = transform_multiply(&model->transform, &posed);
        local = (Placement){.forward = {0, 0, -1}, .up = {0, 1, 0}};
    }
    if (!transform_is_finite(&transform))
        return stored;
    Placement placement = {.position = transform_point(&transform, local.position)};
    transform.rows[0][3] = transform.rows[1][3] = transform.rows[2][3] = 0;
    placement.forward = dvec3_normalize(transform_point(&transform, local.forward));
    placement.up = dvec3_normalize(transform_point(&transform, local.up));
    return dvec3_length(placement.forward) > 0 ? placement : (Placement){placement.position, stored.forward, stored.up};
}

static void place_lights(ScreeScene *scene, const SceneModel *model, bool only_posed) {
    for (size_t i = 0; model->lights && i < model->asset->description.lights.count; i++) {
        const AssetLight *stored = &model->asset->description.lights.items[i];
        ScreeLight light = model->lights[i];
        if (!slots_contain(&scene->lights, light.slot, light.generation) || (only_posed && stored->node == NO_INDEX))
            continue;
        Placement placement = {.position = dvec3_load(stored->light.position),
                               .forward = dvec3_load(stored->light.direction)};
        placement = models_placement(model, stored->node, placement);
        dvec3_store(scene_light(scene, light.slot)->position, placement.position);
        dvec3_store(scene_light(scene, light.slot)->direction, placement.forward);
        slots_touch(&scene->lights, light.slot);
    }
}

void models_place(ScreeScene *scene, const SceneModel *model, bool only_posed) {
    size_t count = only_posed ? model->rig->posed_count : model->asset->description.instances.count;
    for (uint32_t i = 0; model->instances && i < count; i++)
        place_instance(scene, model, only_posed ? model->rig->posed[i] : i);
    place_lights(scene, model, only_posed);
}

void models_change_pose(ScreeScene *scene, uint32_t slot, const PoseChange *change) {
    const SceneModel *model = scene_model(scene, slot);
    pose_change(model->pose, model->rig, change);
    models_place(scene, model, true);
}

/* Does everything that can fail, so that adding the model afterwards cannot. */
static ScreeResult prepare_model(ScreeScene *scene, const ScreeModelDesc *desc, SceneModel *model) {
    const SceneDescription *description = &desc->asset->description;
    TRY(slots_reserve(&scene->models, 1));
    TRY(slots_reserve(&scene->meshes, desc->asset->meshes.count));
    TRY(slots_reserve(&scene->materials, description->materials.count));
    TRY(poses_reserve(scene, scene->models.count + 1));
    TRY(pose_create(model->rig, &model->pose));
    if (desc->asset->members.count)
        TRY(ALLOCATE(model->joins, desc->asset->meshes.count - asset_source_mesh_count(desc->asset)));
    if (desc->meshes_only)
        return SCREE_OK;
    TRY(slots_reserve(&scene->instances, description->instances.count));
    TRY(slots_reserve(&scene->lights, description->lights.count));
    TRY(ALLOCATE(model->instances, description->instances.count));
    return description->lights.count ? ALLOCATE(model->lights, description->lights.count) : SCREE_OK;
}

static void add_meshes_and_materials(ScreeScene *scene, uint32_t slot) {
    SceneModel *model = scene_model(scene, slot);
    const ScreeAsset *asset = model->asset;
    model->materials = slots_allocate(&scene->materials, (uint32_t)asset->description.materials.count);
    for (uint32_t i = 0; i < model->materials.count; i++)
        *scene_material(scene, model->materials.first + i) =
            (SceneMaterial){.description = asset->description.materials.items[i], .model = slot};
    uint32_t first_shape = scene_asset(scene, model->asset_slot)->shapes.first;
    model->meshes = slots_allocate(&scene->meshes, (uint32_t)asset->meshes.count);
    for (uint32_t i = 0; i < model->meshes.count; i++)
        *scene_mesh(scene, model->meshes.first + i) = (SceneMesh){.shape = &asset->meshes.items[i],
                                                                  .shape_slot = first_shape + i,
                                                                  .model = slot,
                                                                  .original = model->meshes.first + i,
                                                                  .material = NO_INDEX,
                                                                  .first_instance = NO_INDEX};
    joins_add(scene, model);
}

static void add_instances_and_lights(ScreeScene *scene, SceneModel *model) {
    const SceneDescription *description = &model->asset->description;
    for (uint32_t i = 0, deformer = 0; i < description->instances.count; i++) {
        const Deformation *deformation = NULL;
        if (deformer < model->rig->deformer_count && model->rig->deformers[deformer].instance == i)
            deformation = &model->pose->deformations[deformer++];
        ScreeTransform transform = models_instance_transform(model, i);
        model->instances[i] =
            instances_add(scene, model->meshes.first + description->instances.items[i].mesh, &transform, deformation);
        if (model->asset->meshes.items[description->instances.items[i].mesh].member)
            joins_follow_instance(scene, model->instances[i].slot, true);
    }
    for (size_t i = 0; i < description->lights.count; i++)
        model->lights[i] = lights_add(scene, &description->lights.items[i].light);
    place_lights(scene, model, false);
}

ScreeResult scree_model_add(ScreeScene *scene, const ScreeModelDesc *desc, ScreeModel *out) {
    if (out)
        *out = (ScreeModel){0};
    TRY(CHECK_RESERVED(desc));
    if (!desc->asset)
        return FAIL(SCREE_ERROR_ARGUMENT, "a model needs an asset");
    const ScreeTransform *transform = desc->transform;
    TRY(instances_check_transform(&transform));
    SceneModel model = {.asset = desc->asset, .transform = *transform};
    TRY(assets_acquire(scene, desc->asset, &model.asset_slot));
    model.rig = scene_asset(scene, model.asset_slot)->rig;
    ScreeResult result = prepare_model(scene, desc, &model);
    if (result != SCREE_OK) {
        models_free(scene, &model);
        return result;
    }
    uint32_t slot = slots_allocate(&scene->models, 1).first;
    *scene_model(scene, slot) = model;
    add_meshes_and_materials(scene, slot);
    materials_update_model_paths(scene, scene_model(scene, slot));
    if (!desc->meshes_only)
        add_instances_and_lights(scene, scene_model(scene, slot));
    if (out)
        *out = (ScreeModel){slot, slots_generation(&scene->models, slot)};
    return SCREE_OK;
}

ScreeResult scree_model_move(ScreeScene *scene, ScreeModel model, const ScreeTransform *transform) {
    TRY(CHECK_HANDLE(scene->models, model));
    TRY(instances_check_transform(&transform));
    SceneModel *found = scene_model(scene, model.slot);
    found->transform = *transform;
    models_place(scene, found, false);
    return SCREE_OK;
}

static ScreeResult check_materials_unshared(const ScreeScene *scene, uint32_t slot) {
    Range materials = scene_model(scene, slot)->materials;
    for (uint32_t i = 0; scene_model(scene, slot)->loan_count && i < scene->meshes.count; i++) {
        const SceneMesh *mesh = scene_mesh(scene, i);
        if (slots_is_live(&scene->meshes, i) && mesh->model != slot &&
            mesh->material - materials.first < materials.count)
            return FAIL(SCREE_ERROR_ARGUMENT, "material %u of model %u is still used outside the model",
                        mesh->material - materials.first, slot);
    }
    return SCREE_OK;
}

void models_free(ScreeScene *scene, SceneModel *model) {
    pose_destroy(model->pose);
    free(model->instances);
    free(model->lights);
    free(model->joins);
    assets_release(scene, model->asset_slot);
}

ScreeResult scree_model_remove(ScreeScene *scene, ScreeModel model) {
    if (!model.generation)
        return SCREE_OK;
    TRY(CHECK_HANDLE(scene->models, model));
    TRY(check_materials_unshared(scene, model.slot));
    poses_withdraw(scene, model.slot, &(ScreeClip){0});
    SceneModel *found = scene_model(scene, model.slot);
    for (uint32_t i = 0; i < found->meshes.count; i++)
        instances_remove_of(scene, found->meshes.first + i);
    for (size_t i = 0; found->lights && i < found->asset->description.lights.count; i++)
        if (slots_contain(&scene->lights, found->lights[i].slot, found->lights[i].generation))
            slots_release(&scene->lights, (Range){found->lights[i].slot, 1});
    for (uint32_t i = 0; i < found->materials.count; i++)
        maps_free(scene_material(scene, found->materials.first + i));
    slots_release(&scene->meshes, found->meshes);
    slots_release(&scene->materials, found->materials);
    models_free(scene, found);
    slots_release(&scene->models, (Range){model.slot, 1});
    return SCREE_OK;
}
