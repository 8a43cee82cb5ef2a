#include "asset/description.h"

#include "base/file.h"

#include <string.h>

#include <inttypes.h>

enum {
    MAX_DEFORMER_USES = 1 << 24
};

ScreeMaterialDesc scree_material_default(void) {
    return (ScreeMaterialDesc){
        .base_color = {0.6F, 0.6F, 0.6F, 1},
        .roughness = 0.6F,
        .normal_scale = 1,
        .occlusion_strength = 1,
        .alpha_cutoff = 0.5F,
    };
}

AssetMaterial asset_material_default(void) {
    AssetMaterial material = {.factors = scree_material_default()};
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        material.maps[kind] = (AssetMap){.image = NO_INDEX, .transform = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}

void description_world_transforms(const AssetSceneNode *nodes, size_t count, ScreeTransform *worlds) {
    for (size_t i = 0; i < count; i++) {
        const AssetSceneNode *node = &nodes[i];
        ScreeTransform local =
            node->has_matrix ? node->matrix : scree_transform_compose(node->translation, node->rotation, node->scale);
        worlds[i] = node->parent == NO_INDEX ? local : transform_multiply(&worlds[node->parent], &local);
    }
}

ScreeTransform description_instance_world(const AssetInstance *instance, const ScreeTransform *worlds) {
    if (instance->node == NO_INDEX)
        return instance->transform;
    return transform_multiply(&worlds[instance->node], &instance->transform);
}

ScreeTransform description_joint_world(const AssetSkin *skin, uint32_t joint, const ScreeTransform *worlds) {
    return transform_multiply(&worlds[skin->joints[joint]], &skin->inverse_binds[joint]);
}

/* False if the transform is not finite. */
static bool add_box(DBox *bounds, ScreeTransform world, DBox box) {
    if (box.min.x <= box.max.x)
        *bounds = dbox_union(*bounds, transform_box(&world, box));
    return transform_is_finite(&world);
}

static DBox stored_displacements(const SceneDescription *description, const AssetInstance *instance,
                                 const PoseBounds *pose_bounds) {
    DBox sum = {0};
    for (uint32_t i = 0; instance->node != NO_INDEX && i < pose_bounds->morph_count; i++)
        sum = dbox_sum(sum, pose_bounds_morph(pose_bounds, i, description->nodes.items[instance->node].weights[i]));
    return sum;
}

/* Limits the work of find_bounds, which takes a box per joint and morph target of each mesh and instance. A few bytes
 * of input can ask for thousands. */
static ScreeResult check_deformers(const SceneDescription *description, const MeshSummary *meshes, size_t mesh_count,
                                   Arena *scratch) {
    uint64_t *counts = NULL, uses = 0;
    TRY(ARENA_ALLOCATE(scratch, counts, mesh_count));
    for (size_t i = 0; i < mesh_count; i++)
        uses += counts[i] = (uint64_t)plain_mesh_joint_count(meshes[i].plain) + meshes[i].plain->morph_count;
    for (size_t i = 0; i < description->instances.count; i++)
        uses += counts[description->instances.items[i].mesh];
    if (uses > MAX_DEFORMER_USES)
        return FAIL(SCREE_ERROR_LIMIT,
                    "the meshes and their instances have %" PRIu64 " joints and morph targets; the limit is %d", uses,
                    MAX_DEFORMER_USES);
    return SCREE_OK;
}

/* A skinned instance is where its joints put it, wherever its node is. */
static ScreeResult find_bounds(const SceneDescription *description, const MeshSummary *meshes, size_t mesh_count,
                               Arena *scratch, DBox *bounds) {
    TRY(check_deformers(description, meshes, mesh_count, scratch));
    ScreeTransform *worlds = NULL;
    PoseBounds *all_pose_bounds = NULL;
    TRY(ARENA_ALLOCATE(scratch, worlds, description->nodes.count));
    TRY(ARENA_ALLOCATE(scratch, all_pose_bounds, mesh_count));
    description_world_transforms(description->nodes.items, description->nodes.count, worlds);
    for (size_t i = 0; i < mesh_count; i++)
        TRY(plain_mesh_pose_bounds(meshes[i].plain, scratch, &all_pose_bounds[i]));
    bool finite = true;
    for (size_t i = 0; i < description->instances.count; i++) {
        const AssetInstance *instance = &description->instances.items[i];
        const PoseBounds *pose_bounds = &all_pose_bounds[instance->mesh];
        DBox morphs = stored_displacements(description, instance, pose_bounds);
        uint32_t joint_count = instance->skin != NO_INDEX ? pose_bounds->joint_count : 0;
        if (!joint_count)
            finite &= add_box(bounds, description_instance_world(instance, worlds),
                              dbox_sum(meshes[instance->mesh].bounds, morphs));
        for (uint32_t joint = 0; joint < joint_count; joint++)
            finite &= add_box(bounds, description_joint_world(&description->skins.items[instance->skin], joint, worlds),
                              dbox_sum(pose_bounds->joint_boxes[joint], morphs));
    }
    if (!finite || (bounds->min.x <= bounds->max.x && !isfinite(dvec3_length(dvec3_sub(bounds->max, bounds->min)))))
        return FAIL(SCREE_ERROR_FORMAT, "the transforms place an instance beyond the range of numbers");
    return SCREE_OK;
}

ScreeResult description_summarize(const SceneDescription *description, const MeshSummary *meshes, size_t mesh_count,
                                  ScreeAssetInfo *out) {
    *out = (ScreeAssetInfo){0};
    Arena scratch = {0};
    DBox bounds = dbox_empty();
    ScreeResult found = find_bounds(description, meshes, mesh_count, &scratch, &bounds);
    arena_free(&scratch);
    TRY(found);
    if (bounds.min.x <= bounds.max.x) {
        dvec3_store(out->bounds[0], bounds.min);
        dvec3_store(out->bounds[1], bounds.max);
    }
    for (size_t i = 0; i < description->instances.count; i++)
        out->triangles += meshes[description->instances.items[i].mesh].source_triangle_count;
    for (size_t i = 0; i < mesh_count; i++)
        out->unique_triangles += meshes[i].source_triangle_count;
    out->instances = (uint32_t)description->instances.count;
    out->meshes = (uint32_t)mesh_count;
    out->materials = (uint32_t)description->materials.count;
    out->cameras = (uint32_t)description->cameras.count;
    out->has_captured_colors = description->has_captured_colors;
    return SCREE_OK;
}

ScreePart description_part(const SceneDescription *description, uint32_t index) {
    const PartTree *tree = &description->names;
    const NamedPart *part = &tree->parts.items[index];
    uint32_t mesh = part->instance_count ? description->instances.items[part->first_instance].mesh : NO_INDEX;
    return (ScreePart){
        .name = part_tree_name(tree, part->name),
        .mesh_name = part_tree_mesh_name(tree, mesh),
        .parent = part->parent,
        .depth = part->depth,
        .descendant_count = part->descendant_count,
        .first_instance = part->first_instance,
        .instance_count = part->instance_count,
        .range_count = part->range_count,
        .ranges = part->range_count ? &tree->ranges[part->first_range] : NULL,
    };
}

/* Points `pointer` at a copy of its bytes, unless it is NULL. */
#define COPY_TO_ARENA(arena, pointer, bytes) (!(pointer) || ((pointer) = arena_copy((arena), (pointer), (bytes))))

ScreeResult description_add_image(SceneDescription *description, AssetImage image) {
    Arena *arena = &description->arena;
    if (!COPY_TO_ARENA(arena, image.name, strlen(image.name) + 1) || !COPY_TO_ARENA(arena, image.bytes, image.size) ||
        !COPY_TO_ARENA(arena, image.channels, 4 * sizeof *image.channels))
        return SCREE_ERROR_MEMORY;
    TRY(ARRAY_PUSH(description->images, image));
    if (image.file)
        file_reader_retain(image.file);
    for (size_t i = 0; image.channels && i < 4; i++)
        if (image.channels[i].image.file)
            file_reader_retain(image.channels[i].image.file);
    return SCREE_OK;
}

void description_drop_images(SceneDescription *description) {
    for (size_t i = 0; i < description->images.count; i++) {
        const AssetImage *image = &description->images.items[i];
        file_reader_close(image->file);
        for (size_t k = 0; image->channels && k < 4; k++)
            file_reader_close(image->channels[k].image.file);
    }
    free(description->images.items);
    memset(&description->images, 0, sizeof description->images);
}

void description_free(SceneDescription *description) {
    description_drop_images(description); /* their channels are in the arena */
    arena_free(&description->arena);
    free(description->materials.items);
    free(description->nodes.items);
    free(description->instances.items);
    free(description->skins.items);
    free(description->animations.items);
    free(description->cameras.items);
    free(description->lights.items);
    part_tree_free(&description->names);
    *description = (SceneDescription){0};
}
