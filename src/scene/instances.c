#include "scene/scene.h"

static void enclose(ScreeScene *scene, const SceneInstance *instance) {
    DBox box = scene->meshes.items[instance->mesh].cooked->bounds;
    if (box.min.x <= box.max.x)
        scene->bounds = dbox_union(scene->bounds, transform_box(&instance->transform, box));
}

static void log_change(ChangeLog *log, uint32_t slot) {
    log->slots[log->end++ & (log->capacity - 1)] = slot;
    if (log->end - log->begin > log->capacity)
        log->begin++;
}

static ScreeResult grow_log(ChangeLog *log, size_t instance_count) {
    if (instance_count <= log->capacity)
        return SCREE_OK;
    size_t capacity = (size_t)1 << bit_width((uint32_t)instance_count);
    uint32_t *slots = NULL;
    TRY(ALLOCATE(slots, capacity));
    free(log->slots);
    *log = (ChangeLog){slots, capacity, log->end, log->end};
    return SCREE_OK;
}

ScreeResult instances_reserve(ScreeScene *scene, size_t count) {
    size_t needed = scene->instances.count + count;
    if (needed > SCENE_MAX_INSTANCES)
        return FAIL(SCREE_ERROR_LIMIT, "a scene holds at most %d instances", SCENE_MAX_INSTANCES);
    TRY(ARRAY_RESERVE(scene->instances, needed));
    return grow_log(&scene->changes, needed);
}

ScreeInstance instances_add(ScreeScene *scene, uint32_t mesh, const ScreeTransform *transform) {
    uint32_t slot = scene->first_free_instance, generation = 1;
    if (slot == NO_INDEX) {
        slot = (uint32_t)scene->instances.count++;
    } else {
        scene->first_free_instance = scene->instances.items[slot].mesh;
        generation += scene->instances.items[slot].generation;
    }
    scene->instances.items[slot] = (SceneInstance){*transform, mesh, generation};
    enclose(scene, &scene->instances.items[slot]);
    log_change(&scene->changes, slot);
    return (ScreeInstance){slot, generation};
}

static ScreeResult check_transform(const ScreeTransform *transform) {
    return transform_is_finite(transform) ? SCREE_OK : FAIL(SCREE_ERROR_ARGUMENT, "the transform is not finite");
}

static ScreeResult find_instance(ScreeScene *scene, ScreeInstance handle, SceneInstance **out) {
    *out = handle.slot < scene->instances.count ? &scene->instances.items[handle.slot] : NULL;
    if (!*out || !instance_is_live(*out) || (*out)->generation != handle.generation)
        return FAIL(SCREE_ERROR_STALE_HANDLE, "instance %u was removed, or is not in this scene", handle.slot);
    return SCREE_OK;
}

ScreeResult scree_instance_add(ScreeScene *scene, const ScreeInstanceDesc *desc, ScreeInstance *out) {
    if (out)
        *out = (ScreeInstance){0};
    if (desc->mesh.slot >= scene->meshes.count || desc->mesh.generation != 1)
        return FAIL(SCREE_ERROR_STALE_HANDLE, "the mesh is not in this scene");
    ScreeTransform transform = desc->transform ? *desc->transform : scree_transform(NULL, NULL, NULL);
    TRY(check_transform(&transform));
    if (scene->first_free_instance == NO_INDEX)
        TRY(instances_reserve(scene, 1));
    ScreeInstance added = instances_add(scene, desc->mesh.slot, &transform);
    if (out)
        *out = added;
    return SCREE_OK;
}

ScreeResult scree_instance_move(ScreeScene *scene, ScreeInstance instance, const ScreeTransform *transform) {
    SceneInstance *found = NULL;
    TRY(find_instance(scene, instance, &found));
    TRY(check_transform(transform));
    found->transform = *transform;
    enclose(scene, found);
    scene->bounds_are_loose = true;
    log_change(&scene->changes, instance.slot);
    return SCREE_OK;
}

ScreeResult scree_instance_remove(ScreeScene *scene, ScreeInstance instance) {
    if (!instance.generation)
        return SCREE_OK;
    SceneInstance *found = NULL;
    TRY(find_instance(scene, instance, &found));
    found->generation++;
    found->mesh = scene->first_free_instance;
    scene->first_free_instance = instance.slot;
    scene->bounds_are_loose = true;
    log_change(&scene->changes, instance.slot);
    return SCREE_OK;
}

bool scree_scene_bounds(ScreeScene *scene, double bounds[2][3]) {
    if (scene->bounds_are_loose) {
        scene->bounds = dbox_empty();
        for (size_t i = 0; i < scene->instances.count; i++)
            if (instance_is_live(&scene->instances.items[i]))
                enclose(scene, &scene->instances.items[i]);
        scene->bounds_are_loose = false;
    }
    bool exists = scene->bounds.min.x <= scene->bounds.max.x;
    dvec3_store(bounds[0], exists ? scene->bounds.min : (DVec3){0});
    dvec3_store(bounds[1], exists ? scene->bounds.max : (DVec3){0});
    return exists;
}
