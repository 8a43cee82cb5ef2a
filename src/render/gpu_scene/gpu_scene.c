#include "render/gpu_scene/gpu_scene.h"

#include "render/gpu_scene/bvh_tables.h"
#include "render/gpu_scene/materials.h"
#include "render/gpu_scene/scatter.h"

GpuScene gpu_scene_init(const ScreeScene *scene, GeometryPool pool, GpuTextures textures) {
    return (GpuScene){
        .scene = scene,
        .meshes = {.buffer.name = "meshes", .item_bytes = sizeof(Mesh)},
        .levels = {.buffer.name = "levels", .item_bytes = sizeof(Level)},
        .nodes = {.buffer.name = "nodes", .item_bytes = sizeof(Node)},
        .materials = {.buffer.name = "materials", .item_bytes = sizeof(Material)},
        .instances = gpu_instances_init(),
        .cluster_numbers = cluster_numbers_init(),
        .pool = pool,
        .textures = textures,
    };
}

void gpu_scene_free(GpuScene *gpu, ScreeDevice *device) {
    gpu_table_free(&gpu->meshes, device);
    gpu_table_free(&gpu->levels, device);
    gpu_table_free(&gpu->nodes, device);
    gpu_table_free(&gpu->materials, device);
    gpu_table_free(&gpu->cluster_numbers.firsts, device);
    gpu_instances_free(&gpu->instances, device);
    geometry_pool_free(&gpu->pool, device);
    material_shaders_free(&gpu->shaders);
    shader_inputs_free(&gpu->shader_inputs, device);
    user_textures_free(&gpu->user_textures);
    gpu_textures_free(&gpu->textures);
    for (size_t i = 0; i < gpu->assets.count; i++)
        scree_asset_destroy(gpu->assets.items[i].asset);
    free(gpu->assets.items);
    free(gpu->material_traits.items);
    ranges_free(&gpu->level_ranges);
    ranges_free(&gpu->node_ranges);
}

static bool has_deformed_clusters(const ScreeAsset *asset) {
    for (size_t i = 0; i < asset->meshes.count; i++)
        if (asset_mesh_repeats_plain(&asset->meshes.items[i]))
            return true;
    return false;
}

static ScreeResult add_asset(GpuScene *gpu, uint32_t slot) {
    const ScreeAsset *asset = scene_asset(gpu->scene, slot)->asset;
    GpuAsset added = {.generation = slots_generation(&gpu->scene->assets, slot)};
    uint32_t node_count = bvh_tables_node_count(asset);
    TRY(gpu_table_reserve(&gpu->levels, asset->levels.count));
    TRY(gpu_table_reserve(&gpu->nodes, node_count));
    TRY(ranges_reserve(&gpu->level_ranges, 1));
    TRY(ranges_reserve(&gpu->node_ranges, 1));
    TRY(gpu_textures_add(&gpu->textures, asset, &added.textures));
    ScreeResult pooled = geometry_pool_add(&gpu->pool, asset, &added.paged);
    if (pooled != SCREE_OK) {
        gpu_textures_remove(&gpu->textures, added.textures);
        return pooled;
    }

    added.asset = asset_retain(asset);
    added.levels = ranges_allocate(&gpu->level_ranges, (uint32_t)asset->levels.count);
    added.nodes = ranges_allocate(&gpu->node_ranges, node_count);
    if (added.levels.count) {
        BvhTables tables = {gpu_table_edit(&gpu->levels, added.levels.first, added.levels.count),
                            gpu_table_edit(&gpu->nodes, added.nodes.first, added.nodes.count), added.nodes.first};
        added.traversal_steps = bvh_tables_fill(added.paged, &tables);
    }
    gpu->assets.items[slot] = added;
    gpu->assets_by_steps[added.traversal_steps]++;
    gpu->assets_with_normal_offsets += asset->has_normal_offsets;
    gpu->deformed_assets += has_deformed_clusters(asset);
    return SCREE_OK;
}

static void remove_asset(GpuScene *gpu, GpuAsset *removed) {
    geometry_pool_remove(&gpu->pool, removed->paged);
    gpu_textures_remove(&gpu->textures, removed->textures);
    ranges_release(&gpu->level_ranges, removed->levels);
    ranges_release(&gpu->node_ranges, removed->nodes);
    gpu->assets_by_steps[removed->traversal_steps]--;
    gpu->assets_with_normal_offsets -= removed->asset->has_normal_offsets;
    gpu->deformed_assets -= has_deformed_clusters(removed->asset);
    scree_asset_destroy(removed->asset);
    *removed = (GpuAsset){0};
}

/* Removes old assets first, to free capacity for the new ones. */
static ScreeResult update_assets(GpuScene *gpu) {
    const Slots *slots = &gpu->scene->assets;
    Changes changes = slots_changes(slots, gpu->assets_seen);
    TRY(ARRAY_RESERVE(gpu->assets, slots->count));
    while (gpu->assets.count < slots->count)
        gpu->assets.items[gpu->assets.count++] = (GpuAsset){0};
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        if (gpu->assets.items[slot].asset && !slots_contain(slots, slot, gpu->assets.items[slot].generation))
            remove_asset(gpu, &gpu->assets.items[slot]);
    }
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        if (!gpu->assets.items[slot].asset && slots_is_live(slots, slot))
            TRY(add_asset(gpu, slot));
    }
    gpu->traversal_steps = MAX_TRAVERSAL_STEPS;
    while (gpu->traversal_steps && !gpu->assets_by_steps[gpu->traversal_steps])
        gpu->traversal_steps--;
    gpu->features.has_normal_offsets = gpu->assets_with_normal_offsets > 0;
    gpu->features.has_deformation = gpu->deformed_assets > 0;
    gpu->assets_seen = slots->changes.end;
    return SCREE_OK;
}

static const GpuAsset *asset_of_model(const GpuScene *gpu, uint32_t model) {
    return &gpu->assets.items[scene_model(gpu->scene, model)->asset_slot];
}

static Mesh convert_mesh(const GpuScene *gpu, const SceneMesh *from) {
    const GpuAsset *shared = asset_of_model(gpu, from->model);
    uint32_t level_count = from->shape->level_count;
    const AssetMember *member = from->shape->member;
    uint32_t number = (uint32_t)(from->shape - shared->asset->meshes.items);
    Mesh mesh = {
        .first_level = shared->levels.first + from->shape->first_level,
        .level_count = level_count,
        .first_material = scene_mesh_material(gpu->scene, from, 0),
        .material_mask = from->material == NO_INDEX ? UINT32_MAX : 0,
        .first_mesh = scene_model(gpu->scene, from->model)->meshes.first,
        .member = number < asset_source_mesh_count(shared->asset) ? number : EVERY_MEMBER,
        .owner = from->attached.generation ? from->attached.slot : NO_ID,
        .max_unbaked_error = from->shape->max_unbaked_error,
        .leaf_width = from->shape->leaf_width,
    };
    const AssetLevel *levels = &shared->asset->levels.items[from->shape->first_level];
    const Node *root = &shared->asset->nodes.items[levels[level_count - 1].root_node];
    mesh.low_x = root->low_x, mesh.low_y = root->low_y, mesh.low_z = root->low_z;
    mesh.high_x = root->high_x, mesh.high_y = root->high_y, mesh.high_z = root->high_z;
    if (member) {
        mesh.low_x = member->low[0], mesh.low_y = member->low[1], mesh.low_z = member->low[2];
        mesh.high_x = member->high[0], mesh.high_y = member->high[1], mesh.high_z = member->high[2];
    }
    return mesh;
}

static ScreeResult reserve_slots(GpuTable *table, const Slots *slots) {
    return gpu_table_reserve(table, slots->count - gpu_table_count(table));
}

/* Skips empty slots and meshes without clusters: no shader reads their entries. */
static ScreeResult update_meshes(GpuScene *gpu) {
    const Slots *slots = &gpu->scene->meshes;
    Changes changes = slots_changes(slots, gpu->meshes_seen);
    TRY(reserve_slots(&gpu->meshes, slots));
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        if (slots_is_live(slots, slot) && scene_mesh(gpu->scene, slot)->shape->level_count)
            *(Mesh *)gpu_table_edit(&gpu->meshes, slot, 1) = convert_mesh(gpu, scene_mesh(gpu->scene, slot));
    }
    gpu->meshes_seen = slots->changes.end;
    return SCREE_OK;
}

static Material convert_material(const GpuScene *gpu, uint32_t slot) {
    const SceneMaterial *material = scene_material(gpu->scene, slot);
    if (material->model == NO_INDEX)
        return material_for_gpu(&material->description, NULL, 0);
    uint32_t number = slot - scene_model(gpu->scene, material->model)->materials.first;
    return material_for_gpu(&material->description, asset_of_model(gpu, material->model)->textures, number);
}

/* A bit for each MaterialTrait that it has. */
static uint32_t material_traits(const SceneMaterial *material) {
    const ScreeMaterialDesc *factors = &material->description.factors;
    const AssetMap *maps = material->description.maps;
    bool has[TRAIT_COUNT] = {
        [TRAIT_MASK] = factors->alpha_mode == SCREE_ALPHA_MASK,
        [TRAIT_LIT] = !factors->unlit || shader_has(material->shader, SHADER_SETS_UNLIT),
        [TRAIT_UNLIT] = factors->unlit || shader_has(material->shader, SHADER_SETS_UNLIT),
    };
    for (MapKind kind = 0; kind < MAP_KIND_COUNT; kind++)
        has[TRAIT_OTHER_MAPS] |= maps[kind].image != NO_INDEX && (kind != MAP_BASE_COLOR || maps[kind].uv_set);
    uint32_t traits = 0;
    for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++)
        traits |= (uint32_t)has[trait] << trait;
    return traits;
}

static ScreeResult survey_materials(GpuScene *gpu, Changes changes) {
    const Slots *slots = &gpu->scene->materials;
    uint32_t *counts = gpu->materials_by_trait;
    TRY(ARRAY_RESERVE(gpu->material_traits, slots->count));
    while (gpu->material_traits.count < slots->count)
        gpu->material_traits.items[gpu->material_traits.count++] = 0;
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i), before = gpu->material_traits.items[slot];
        uint32_t now = slots_is_live(slots, slot) ? material_traits(scene_material(gpu->scene, slot)) : 0;
        for (uint32_t trait = 0; trait < TRAIT_COUNT; trait++)
            counts[trait] = counts[trait] - (before >> trait & 1) + (now >> trait & 1);
        gpu->material_traits.items[slot] = now;
    }
    gpu->features.has_masks = counts[TRAIT_MASK] > 0;
    if (changes.count)
        material_shaders_survey(&gpu->shaders, gpu->scene, (const Material *)gpu->materials.bytes.items);
    gpu->features.has_shaders = gpu->shaders.has_programs;
    gpu->features.has_shader_masks = gpu->shaders.has_masks;
    gpu->features.has_lit = counts[TRAIT_LIT] > 0;
    gpu->features.has_unlit = counts[TRAIT_UNLIT] > 0;
    gpu->features.has_other_maps = counts[TRAIT_OTHER_MAPS] > 0;
    return SCREE_OK;
}

static ScreeResult update_materials(GpuScene *gpu) {
    const Slots *slots = &gpu->scene->materials;
    Changes changes = slots_changes(slots, gpu->materials_seen);
    TRY(reserve_slots(&gpu->materials, slots));
    for (uint32_t i = 0; i < changes.count; i++) {
        uint32_t slot = changes_slot(&changes, i);
        Material material = {0};
        if (slots_is_live(slots, slot)) {
            material = convert_material(gpu, slot);
            TRY(material_shaders_convert(&gpu->shaders, scene_material(gpu->scene, slot), &material));
        }
        TRY(user_textures_update(&gpu->user_textures, &gpu->textures, gpu->scene, slot, &material));
        *(Material *)gpu_table_edit(&gpu->materials, slot, 1) = material;
    }
    TRY(survey_materials(gpu, changes));
    gpu->materials_seen = slots->changes.end;
    return SCREE_OK;
}

ScreeResult gpu_scene_update(GpuScene *gpu) {
    TRY(update_assets(gpu));
    gpu->features.has_blended_clusters = gpu->scene->blended_count > 0;
    TRY(update_meshes(gpu));
    if (gpu->features.has_deformation || gpu_poses_exist(&gpu->instances.poses))
        TRY(gpu_poses_update(&gpu->instances.poses, gpu->scene));
    TRY(update_materials(gpu));
    gpu->features.has_textures = gpu->textures.residency.catalog.sets != NULL;
    return shader_inputs_update(&gpu->shader_inputs, &gpu->shaders, gpu->scene);
}

void gpu_scene_request_pipelines(PipelineRequests *requests) {
    scatter_request_pipelines(requests);
}

SceneResources gpu_scene_sync(GpuScene *gpu, PassBuilder *builder, bool with_numbers, uint32_t sampling_cameras) {
    const ScreeScene *scene = gpu->scene;
    SceneResources resources = {
        .instance_count = scene->instances.count, .traversal_steps = gpu->traversal_steps, .features = gpu->features};
    Transfers *transfers = transfers_begin(builder, "upload tables");
    resources.meshes = gpu_table_sync(&gpu->meshes, builder, transfers);
    resources.levels = gpu_table_sync(&gpu->levels, builder, transfers);
    resources.nodes = gpu_table_sync(&gpu->nodes, builder, transfers);
    resources.materials = gpu_table_sync(&gpu->materials, builder, transfers);
    gpu->is_uploading_numbers = with_numbers;
    if (with_numbers) {
        resources.first_numbers = gpu_table_sync(&gpu->cluster_numbers.firsts, builder, transfers);
        resources.number_count = gpu->cluster_numbers.count;
    }
    resources.geometry = geometry_pool_sync(&gpu->pool, builder, transfers);
    gpu->is_uploading_tiles = sampling_cameras > 0;
    if (sampling_cameras)
        resources.textures = gpu_textures_sync(&gpu->textures, builder, transfers, sampling_cameras);
    resources.instances = gpu_instances_sync(&gpu->instances, scene, builder);
    return resources;
}

void gpu_scene_sync_shaders(GpuScene *gpu, PassBuilder *builder, Transfers *transfers, float time_seconds,
                            SceneResources *resources) {
    resources->shaders = &gpu->shaders;
    if (gpu->shaders.has_any)
        resources->shader_inputs = shader_inputs_sync(&gpu->shader_inputs, builder, transfers, time_seconds);
    if (gpu->features.has_shaders && !gpu->features.has_textures)
        resources->textures =
            shader_inputs_placeholders(&gpu->shader_inputs, builder, transfers, resources->shader_inputs);
}

void gpu_scene_submitted(GpuScene *gpu, ScreeDevice *device) {
    if (gpu->shaders.has_any)
        shader_inputs_submitted(&gpu->shader_inputs);
    gpu_table_submitted(&gpu->meshes);
    gpu_table_submitted(&gpu->levels);
    gpu_table_submitted(&gpu->nodes);
    gpu_table_submitted(&gpu->materials);
    if (gpu->is_uploading_numbers)
        gpu_table_submitted(&gpu->cluster_numbers.firsts);
    if (gpu->is_uploading_tiles)
        gpu_textures_submitted(&gpu->textures);
    gpu_instances_submitted(&gpu->instances);
    geometry_pool_submitted(&gpu->pool, device);
}
