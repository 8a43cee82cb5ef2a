#include "asset/stage.h"

ScreeMaterialDesc scree_material_default(void) {
    return (ScreeMaterialDesc){
        .base_color = {0.6F, 0.6F, 0.6F, 1},
        .roughness = 0.6F,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5F,
    };
}

StageMaterial stage_material_default(void) {
    StageMaterial material = {.factors = scree_material_default()};
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        material.maps[kind] = (StageMap){.image = NO_INDEX, .transform = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}

void stage_world_transforms(const StageNode *nodes, size_t count, ScreeTransform *worlds) {
    for (size_t i = 0; i < count; i++) {
        const StageNode *node = &nodes[i];
        ScreeTransform local =
            node->has_matrix ? node->matrix : scree_transform(node->translation, node->rotation, node->scale);
        worlds[i] = node->parent == NO_INDEX ? local : transform_multiply(&worlds[node->parent], &local);
    }
}

ScreeTransform stage_instance_world(const StageInstance *instance, const ScreeTransform *worlds) {
    if (instance->node == NO_INDEX)
        return instance->transform;
    return transform_multiply(&worlds[instance->node], &instance->transform);
}

ScreeResult stage_describe(const Stage *stage, const MeshSummary *meshes, size_t mesh_count, ScreeAssetInfo *out) {
    *out = (ScreeAssetInfo){0};
    ScreeTransform *worlds = NULL;
    TRY(ALLOCATE(worlds, stage->nodes.count));
    stage_world_transforms(stage->nodes.items, stage->nodes.count, worlds);
    DBox bounds = dbox_empty();
    bool finite = true;
    for (size_t i = 0; i < stage->instances.count; i++) {
        const StageInstance *instance = &stage->instances.items[i];
        const MeshSummary *mesh = &meshes[instance->mesh];
        out->triangles += mesh->source_triangle_count;
        ScreeTransform world = stage_instance_world(instance, worlds);
        finite = finite && transform_is_finite(&world);
        if (mesh->bounds.min.x <= mesh->bounds.max.x)
            bounds = dbox_union(bounds, transform_box(&world, mesh->bounds));
    }
    free(worlds);
    bool has_bounds = bounds.min.x <= bounds.max.x;
    if (!finite || (has_bounds && !isfinite(dvec3_length(dvec3_sub(bounds.max, bounds.min))))) {
        *out = (ScreeAssetInfo){0};
        return FAIL(SCREE_ERROR_FORMAT, "the transforms place an instance beyond the range of numbers");
    }
    if (has_bounds) {
        dvec3_store(out->bounds[0], bounds.min);
        dvec3_store(out->bounds[1], bounds.max);
    }
    for (size_t i = 0; i < mesh_count; i++)
        out->unique_triangles += meshes[i].source_triangle_count;
    out->instances = (uint32_t)stage->instances.count;
    out->meshes = (uint32_t)mesh_count;
    out->materials = (uint32_t)stage->materials.count;
    out->cameras = (uint32_t)stage->cameras.count;
    return SCREE_OK;
}

void stage_free(Stage *stage) {
    arena_free(&stage->arena);
    free(stage->images.items);
    free(stage->materials.items);
    free(stage->nodes.items);
    free(stage->instances.items);
    free(stage->skins.items);
    free(stage->animations.items);
    free(stage->cameras.items);
    free(stage->lights.items);
    *stage = (Stage){0};
}
