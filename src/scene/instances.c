#include "scene/edit.h"

static inline void note_move(ScreeScene *scene, uint32_t slot) {
    scene->bounds = dbox_union(scene->bounds, scene_instance_bounds(scene, scene_instance(scene, slot)));
    slots_touch(&scene->instances, slot);
    if (scene_mesh(scene, scene_instance(scene, slot)->mesh)->shape->member)
        joins_follow_instance(scene, slot, true);
}

static void note_change(ScreeScene *scene, uint32_t slot) {
    SceneInstance *instance = scene_instance(scene, slot);
    const SceneMesh *mesh = scene_mesh(scene, instance->mesh);
    scene->draw_list_count -= instance->is_in_draw_list;
    instance->is_in_draw_list = (mesh->shape->plain.triangle_count && !asset_mesh_repeats_plain(mesh->shape)) ||
                                (mesh->shape->level_count && mesh->path.needs_leaves);
    scene->draw_list_count += instance->is_in_draw_list;
    scene->blended_count -= instance->has_blended_clusters;
    instance->has_blended_clusters = mesh->shape->level_count && mesh->path.blends && !mesh->path.needs_leaves;
    scene->blended_count += instance->has_blended_clusters;
    note_move(scene, slot);
}

static SceneMesh *original_of(const ScreeScene *scene, uint32_t mesh) {
    return scene_mesh(scene, scene_mesh(scene, mesh)->original);
}

ScreeInstance instances_add(ScreeScene *scene, uint32_t mesh, const ScreeTransform *transform,
                            const Deformation *deformation) {
    uint32_t slot = slots_allocate(&scene->instances, 1).first, *first = &original_of(scene, mesh)->first_instance;
    *scene_instance(scene, slot) = (SceneInstance){
        .transform = *transform, .deformation = deformation, .mesh = mesh, .previous = NO_INDEX, .next = *first};
    if (*first != NO_INDEX)
        scene_instance(scene, *first)->previous = slot;
    *first = slot;
    note_change(scene, slot);
    return (ScreeInstance){slot, slots_generation(&scene->instances, slot)};
}

void instances_move(ScreeScene *scene, uint32_t slot, const ScreeTransform *transform) {
    scene_instance(scene, slot)->transform = *transform;
    scene->bounds_are_loose = true;
    note_move(scene, slot);
}

void instances_follow_mesh(ScreeScene *scene, uint32_t mesh) {
    const SceneMesh *changed = scene_mesh(scene, mesh);
    bool is_alias = changed->original != mesh;
    if (is_alias && changed->first_instance != NO_INDEX) {
        note_change(scene, changed->first_instance);
    } else {
        for (uint32_t slot = original_of(scene, mesh)->first_instance; slot != NO_INDEX;
             slot = scene_instance(scene, slot)->next)
            if (!is_alias || scene_instance(scene, slot)->mesh == mesh)
                note_change(scene, slot);
    }
    scene->bounds_are_loose = true;
}

static void drop_alias(ScreeScene *scene, SceneInstance *instance) {
    uint32_t original = scene_mesh(scene, instance->mesh)->original;
    if (instance->mesh != original && !--scene_mesh(scene, instance->mesh)->alias_users)
        meshes_remove(scene, instance->mesh);
    instance->mesh = original;
}

static void remove_instance(ScreeScene *scene, uint32_t slot) {
    SceneInstance *instance = scene_instance(scene, slot);
    if (scene_mesh(scene, instance->mesh)->shape->member)
        joins_follow_instance(scene, slot, false);
    drop_alias(scene, instance);
    if (instance->previous == NO_INDEX)
        scene_mesh(scene, instance->mesh)->first_instance = instance->next;
    else
        scene_instance(scene, instance->previous)->next = instance->next;
    if (instance->next != NO_INDEX)
        scene_instance(scene, instance->next)->previous = instance->previous;
    scene->draw_list_count -= instance->is_in_draw_list;
    scene->blended_count -= instance->has_blended_clusters;
    scene->bounds_are_loose = true;
    if (slot < scene->instance_data.count)
        scene->instance_data.items[slot] = (InstanceData){0};
    slots_release(&scene->instances, (Range){slot, 1});
}

void instances_remove_of(ScreeScene *scene, uint32_t mesh) {
    while (scene_mesh(scene, mesh)->first_instance != NO_INDEX)
        remove_instance(scene, scene_mesh(scene, mesh)->first_instance);
}

ScreeResult instances_check_transform(const ScreeTransform **transform) {
    static const ScreeTransform IDENTITY = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    *transform = *transform ? *transform : &IDENTITY;
    return transform_is_finite(*transform) ? SCREE_OK : FAIL(SCREE_ERROR_ARGUMENT, "the transform is not finite");
}

/* After this, set_material cannot fail. */
static ScreeResult prepare_material(ScreeScene *scene, ScreeMaterial material) {
    if (!material.generation)
        return SCREE_OK;
    TRY(CHECK_HANDLE(scene->materials, material));
    return slots_reserve(&scene->meshes, 1);
}

static void set_material(ScreeScene *scene, uint32_t slot, ScreeMaterial material) {
    SceneInstance *instance = scene_instance(scene, slot);
    drop_alias(scene, instance);
    if (material.generation)
        instance->mesh = meshes_use_alias(scene, instance->mesh, material.slot, slot);
    note_change(scene, slot);
}

ScreeResult scree_instance_add(ScreeScene *scene, const ScreeInstanceDesc *desc, ScreeInstance *out) {
    if (out)
        *out = (ScreeInstance){0};
    TRY(CHECK_RESERVED(desc));
    const ScreeTransform *transform = desc->transform;
    TRY(CHECK_HANDLE(scene->meshes, desc->mesh));
    TRY(instances_check_transform(&transform));
    TRY(prepare_material(scene, desc->material));
    TRY(slots_reserve(&scene->instances, 1));
    ScreeInstance added = instances_add(scene, scene_mesh(scene, desc->mesh.slot)->original, transform, NULL);
    if (desc->material.generation)
        set_material(scene, added.slot, desc->material);
    if (out)
        *out = added;
    return SCREE_OK;
}

/* A pending pose may move the instance. */
static inline void settle_pose(ScreeScene *scene, uint32_t slot) {
    if (scene->pending_poses.requests.count)
        poses_settle_model(scene, scene_mesh(scene, scene_instance(scene, slot)->mesh)->model);
}

ScreeResult scree_instance_move(ScreeScene *scene, ScreeInstance instance, const ScreeTransform *transform) {
    TRY(CHECK_HANDLE(scene->instances, instance));
    TRY(instances_check_transform(&transform));
    settle_pose(scene, instance.slot);
    instances_move(scene, instance.slot, transform);
    return SCREE_OK;
}

ScreeResult scree_instance_transform(ScreeScene *scene, ScreeInstance instance, ScreeTransform *out) {
    *out = (ScreeTransform){0};
    TRY(CHECK_HANDLE(scene->instances, instance));
    settle_pose(scene, instance.slot);
    *out = scene_instance(scene, instance.slot)->transform;
    return SCREE_OK;
}

ScreeResult scree_instance_set_material(ScreeScene *scene, ScreeInstance instance, ScreeMaterial material) {
    TRY(CHECK_HANDLE(scene->instances, instance));
    TRY(prepare_material(scene, material));
    set_material(scene, instance.slot, material);
    return SCREE_OK;
}

ScreeResult scree_instance_remove(ScreeScene *scene, ScreeInstance instance) {
    if (!instance.generation)
        return SCREE_OK;
    TRY(CHECK_HANDLE(scene->instances, instance));
    remove_instance(scene, instance.slot);
    return SCREE_OK;
}
