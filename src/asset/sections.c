#include "asset/sections.h"

#include "asset/part_section.h"

#include <string.h>

/* The size of each record, or its minimum size if it has arrays. */
enum {
    WORD_BYTES = 4,
    TRANSFORM_BYTES = 96,
    MATERIAL_BYTES = 340,
    NODE_BYTES = 92,
    INSTANCE_BYTES = 108,
    CHANNEL_BYTES = 20,
    ANIMATION_BYTES = 8,
    CAMERA_BYTES = 132,
    LIGHT_BYTES = 84,
    MORPH_BYTES = 12,
    PART_BYTES = 12,
    MESH_BYTES = 52,
    MEMBER_BYTES = 128,
    LEVEL_BYTES = 20,
    TREE_NODE_BYTES = 56,
};

/* A count, then that many records. */
#define TRANSFER_ARRAY(archive, array, min_bytes, transfer)                                                            \
    do {                                                                                                               \
        ARCHIVE_COUNT(archive, array, min_bytes);                                                                      \
        for (size_t i_ = 0; i_ < (array).count && archive_ok(archive); i_++)                                           \
            transfer(archive, &(array).items[i_]);                                                                     \
    } while (0)

/* A flag that says whether an optional part follows. */
static bool transfer_presence(Archive *archive, bool present) {
    archive_bool(archive, &present);
    return present && archive_ok(archive);
}

/* `count` runs of `width` floats, in the scene description's arena. */
static void transfer_floats(Archive *archive, const float **values, size_t count, size_t width) {
    if (archive->reading)
        *values = archive_allocate(archive, archive->arena, count, width * sizeof(float), width * sizeof(float));
    archive_f32s(archive, (float *)*values, count * width);
}

static void transfer_map(Archive *archive, AssetMap *map) {
    archive_u32(archive, &map->image);
    archive_enum(archive, &map->uv_set, 1);
    archive_f32s(archive, map->transform, 6);
    archive_enum(archive, &map->wrap_u, MAP_WRAP_MIRROR);
    archive_enum(archive, &map->wrap_v, MAP_WRAP_MIRROR);
    archive_bool(archive, &map->nearest_mag);
    archive_bool(archive, &map->nearest_min);
    archive_bool(archive, &map->nearest_mip);
    archive_bool(archive, &map->first_mip_only);
}

static void transfer_material(Archive *archive, AssetMaterial *material) {
    ScreeMaterialDesc *factors = &material->factors;
    archive_f32s(archive, factors->base_color, 4);
    archive_f32s(archive, factors->emissive, 3);
    archive_f32s(archive, &factors->metallic, 1);
    archive_f32s(archive, &factors->roughness, 1);
    archive_f32s(archive, &factors->normal_scale, 1);
    archive_f32s(archive, &factors->occlusion_strength, 1);
    archive_f32s(archive, &factors->alpha_cutoff, 1);
    archive_enum(archive, &factors->alpha_mode, SCREE_ALPHA_BLEND);
    archive_bool(archive, &factors->two_sided);
    archive_bool(archive, &factors->unlit);
    for (int kind = 0; kind <= MAP_EMISSIVE; kind++)
        transfer_map(archive, &material->maps[kind]);
}

static void transfer_node(Archive *archive, AssetSceneNode *node) {
    archive_u32(archive, &node->parent);
    archive_f64s(archive, node->translation, 3);
    archive_f64s(archive, node->rotation, 4);
    archive_f64s(archive, node->scale, 3);
    archive_bool(archive, &node->has_matrix);
    if (node->has_matrix)
        archive_f64s(archive, node->matrix.rows, 12);
    archive_u32(archive, &node->weight_count);
    if (node->weight_count)
        transfer_floats(archive, &node->weights, node->weight_count, 1);
}

static void transfer_instance(Archive *archive, AssetInstance *instance) {
    archive_f64s(archive, instance->transform.rows, 12);
    archive_u32(archive, &instance->mesh);
    archive_u32(archive, &instance->node);
    archive_u32(archive, &instance->skin);
}

static void transfer_skin(Archive *archive, AssetSkin *skin) {
    archive_u32(archive, &skin->joint_count);
    size_t count = skin->joint_count;
    ARCHIVE_ALLOCATE(archive, archive->arena, skin->joints, count, WORD_BYTES);
    archive_bytes(archive, (uint32_t *)skin->joints, count * WORD_BYTES);
    ARCHIVE_ALLOCATE(archive, archive->arena, skin->inverse_binds, count, TRANSFORM_BYTES);
    archive_f64s(archive, (ScreeTransform *)skin->inverse_binds, count * 12);
}

static void transfer_channel(Archive *archive, AssetChannel *channel) {
    archive_u32(archive, &channel->node);
    archive_enum(archive, &channel->path, CHANNEL_WEIGHTS);
    archive_enum(archive, &channel->interpolation, INTERPOLATION_CUBIC);
    archive_u32(archive, &channel->key_count);
    archive_u32(archive, &channel->width);
    transfer_floats(archive, &channel->times, channel->key_count, 1);
    transfer_floats(archive, &channel->values, (size_t)channel->key_count * channel->width,
                    channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
}

static void transfer_animation(Archive *archive, AssetAnimation *animation) {
    archive_name(archive, &animation->name);
    archive_u32(archive, &animation->channel_count);
    ARCHIVE_ALLOCATE(archive, archive->arena, animation->channels, animation->channel_count, CHANNEL_BYTES);
    for (uint32_t i = 0; i < animation->channel_count && archive_ok(archive); i++)
        transfer_channel(archive, (AssetChannel *)&animation->channels[i]);
}

static void transfer_camera(Archive *archive, AssetCamera *placed) {
    ScreeCamera *camera = &placed->camera;
    archive_f64s(archive, camera->eye, 3);
    archive_f64s(archive, camera->target, 3);
    archive_f64s(archive, camera->up, 3);
    archive_f64s(archive, &camera->fov_degrees, 1);
    archive_f64s(archive, &camera->ortho_height, 1);
    archive_f64s(archive, &camera->near_distance, 1);
    archive_f64s(archive, &camera->far_distance, 1);
    archive_f64s(archive, camera->shift, 2);
    archive_f64s(archive, &camera->pixel_aspect, 1);
    archive_u32(archive, &placed->node);
}

static void transfer_light(Archive *archive, AssetLight *placed) {
    ScreeLightDesc *light = &placed->light;
    archive_enum(archive, &light->kind, SCREE_LIGHT_DIRECTIONAL);
    archive_f64s(archive, light->position, 3);
    archive_f64s(archive, light->direction, 3);
    archive_f32s(archive, light->color, 3);
    archive_f32s(archive, &light->intensity, 1);
    archive_f32s(archive, &light->range, 1);
    archive_f32s(archive, &light->inner_degrees, 1);
    archive_f32s(archive, &light->outer_degrees, 1);
    archive_u32(archive, &placed->node);
}

static void transfer_point(Archive *archive, DVec3 *point) {
    archive_f64s(archive, &point->x, 1);
    archive_f64s(archive, &point->y, 1);
    archive_f64s(archive, &point->z, 1);
}

/* An optional heap array of a plain mesh, with `width` numbers to an item. `transfer` moves numbers. */
#define TRANSFER_OPTIONAL(archive, pointer, count, transfer, width)                                                    \
    do {                                                                                                               \
        if (!transfer_presence(archive, pointer))                                                                      \
            break;                                                                                                     \
        ARCHIVE_ALLOCATE(archive, NULL, pointer, count, sizeof *(pointer));                                            \
        transfer(archive, pointer, (size_t)(count) * (width));                                                         \
    } while (0)

static void transfer_vectors(Archive *archive, Vec3 **vectors, uint32_t count) {
    TRANSFER_OPTIONAL(archive, *vectors, count, archive_f32s, 3);
}

static void transfer_vertices(Archive *archive, PlainMesh *mesh) {
    uint32_t count = mesh->vertex_count;
    transfer_vectors(archive, &mesh->positions, count);
    transfer_vectors(archive, &mesh->normals, count);
    TRANSFER_OPTIONAL(archive, mesh->tangents, count, archive_f32s, 4);
    for (int set = 0; set < 2; set++)
        TRANSFER_OPTIONAL(archive, mesh->uvs[set], count, archive_f32s, 2);
    TRANSFER_OPTIONAL(archive, mesh->colors, count, archive_bytes, 4);
    TRANSFER_OPTIONAL(archive, mesh->joints, count, archive_bytes, 8);
    TRANSFER_OPTIONAL(archive, mesh->weights, count, archive_f32s, 4);
}

static void transfer_triangles(Archive *archive, PlainMesh *mesh) {
    size_t corner_count = (size_t)mesh->triangle_count * 3;
    ARCHIVE_ALLOCATE(archive, NULL, mesh->indices, corner_count, WORD_BYTES);
    archive_bytes(archive, mesh->indices, corner_count * WORD_BYTES);
    TRANSFER_OPTIONAL(archive, mesh->face_ids, mesh->triangle_count, archive_bytes, WORD_BYTES);
    archive_u32(archive, &mesh->part_count);
    ARCHIVE_ALLOCATE(archive, NULL, mesh->parts, mesh->part_count, PART_BYTES);
    for (uint32_t i = 0; i < mesh->part_count && archive_ok(archive); i++) {
        archive_u32(archive, &mesh->parts[i].first_triangle);
        archive_u32(archive, &mesh->parts[i].triangle_count);
        archive_u32(archive, &mesh->parts[i].material);
    }
}

static void transfer_plain(Archive *archive, PlainMesh *mesh) {
    archive_u32(archive, &mesh->triangle_count);
    if (!mesh->triangle_count)
        return;
    archive_u32(archive, &mesh->source_triangle_count);
    archive_u32(archive, &mesh->vertex_count);
    transfer_point(archive, &mesh->origin);
    transfer_vertices(archive, mesh);
    transfer_triangles(archive, mesh);
    archive_u32(archive, &mesh->morph_count);
    if (mesh->morph_count)
        ARCHIVE_ALLOCATE(archive, NULL, mesh->morphs, mesh->morph_count, MORPH_BYTES);
    for (uint32_t i = 0; i < mesh->morph_count && archive_ok(archive); i++) {
        transfer_vectors(archive, &mesh->morphs[i].positions, mesh->vertex_count);
        transfer_vectors(archive, &mesh->morphs[i].normals, mesh->vertex_count);
        transfer_vectors(archive, &mesh->morphs[i].tangents, mesh->vertex_count);
    }
}

static void transfer_mesh(Archive *archive, AssetMesh *mesh) {
    transfer_point(archive, &mesh->grid_origin);
    archive_f64s(archive, &mesh->grid_step, 1);
    if (transfer_presence(archive, mesh->bounds.min.x <= mesh->bounds.max.x)) {
        transfer_point(archive, &mesh->bounds.min);
        transfer_point(archive, &mesh->bounds.max);
    } else if (archive->reading) {
        mesh->bounds = dbox_empty();
    }
    archive_u32(archive, &mesh->source_triangle_count);
    archive_u32(archive, &mesh->first_level);
    archive_u32(archive, mesh->member ? &(uint32_t){0} : &mesh->level_count);
    transfer_plain(archive, &mesh->plain);
}

static void transfer_member(Archive *archive, AssetMember *member) {
    archive_u32(archive, &member->mesh);
    archive_u32(archive, &member->joined);
    archive_f64s(archive, member->from_joined.rows, 12);
    archive_f32s(archive, member->low, 3);
    archive_f32s(archive, member->high, 3);
}

static void transfer_level(Archive *archive, AssetLevel *level) {
    archive_u32(archive, &level->root_node);
    archive_u32(archive, &level->node_count);
    archive_u32(archive, &level->height);
    archive_u32(archive, &level->cluster_count);
    archive_u32(archive, &level->triangle_count);
}

static void transfer_tree_node(Archive *archive, Node *node) {
    archive_f32s(archive, node->lod_sphere, 4);
    float *floats[] = {&node->low_x,  &node->low_y,  &node->low_z, &node->high_x,
                       &node->high_y, &node->high_z, &node->error};
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        archive_f32s(archive, floats[i], 1);
    archive_u32(archive, &node->page);
    archive_u32(archive, &node->first);
    archive_u32(archive, &node->count);
}

static void transfer_page_totals(Archive *archive, ScreeAsset *asset) {
    archive_u32(archive, &asset->page_totals.pages);
    archive_u32(archive, &asset->page_totals.node_pages);
    archive_u32(archive, &asset->page_totals.block_parents);
    archive_u64(archive, &asset->page_totals.words);
}

typedef enum FaceIdKind {
    FACE_IDS_NONE,
    FACE_IDS_BARE,
    FACE_IDS_WITH_ORDER,
} FaceIdKind;

static void transfer_general(Archive *archive, ScreeAsset *asset) {
    archive_u32(archive, &asset->root_page_count);
    FaceIdKind kind = asset->has_corner_order ? FACE_IDS_WITH_ORDER
                      : asset->has_face_ids   ? FACE_IDS_BARE
                                              : FACE_IDS_NONE;
    archive_enum(archive, &kind, FACE_IDS_WITH_ORDER);
    if (archive->reading) {
        asset->has_face_ids = kind != FACE_IDS_NONE;
        asset->has_corner_order = kind == FACE_IDS_WITH_ORDER;
    }
}

static void transfer_appearance(Archive *archive, ScreeAsset *asset) {
    archive_bool(archive, &asset->description.has_captured_colors);
}

static void transfer_baked_colors(Archive *archive, ScreeAsset *asset) {
    archive_bool(archive, &asset->has_baked_colors);
}

/* Opening reads this after the meshes. */
static void transfer_unbaked_errors(Archive *archive, ScreeAsset *asset) {
    for (size_t i = 0; i < asset->meshes.count && archive_ok(archive); i++)
        archive_f32s(archive, &asset->meshes.items[i].max_unbaked_error, 1);
}

/* Opening reads this after the meshes. */
static void transfer_leaf_widths(Archive *archive, ScreeAsset *asset) {
    for (size_t i = 0; i < asset->meshes.count && archive_ok(archive); i++)
        archive_f32s(archive, &asset->meshes.items[i].leaf_width, 1);
}

/* Opening reads this after the materials. */
static void transfer_foliage(Archive *archive, ScreeAsset *asset) {
    for (size_t i = 0; i < asset->description.materials.count && archive_ok(archive); i++)
        archive_bool(archive, &asset->description.materials.items[i].is_foliage);
}

/* Opening reads this after the nodes. */
static void transfer_node_names(Archive *archive, ScreeAsset *asset) {
    for (size_t i = 0; i < asset->description.nodes.count && archive_ok(archive); i++)
        archive_name(archive, &asset->description.nodes.items[i].name);
}

static void transfer_surfaces(Archive *archive, ScreeAsset *asset) {
    archive_bool(archive, &asset->has_normal_offsets);
    TRANSFER_ARRAY(archive, asset->members, MEMBER_BYTES, transfer_member);
}

/* Defines the function for a section that is one array of the asset. */
#define ARRAY_SECTION(function, array, min_bytes, transfer)                                                            \
    static void function(Archive *archive, ScreeAsset *asset) {                                                        \
        TRANSFER_ARRAY(archive, asset->array, min_bytes, transfer);                                                    \
    }

ARRAY_SECTION(transfer_materials, description.materials, MATERIAL_BYTES, transfer_material)
ARRAY_SECTION(transfer_nodes, description.nodes, NODE_BYTES, transfer_node)
ARRAY_SECTION(transfer_instances, description.instances, INSTANCE_BYTES, transfer_instance)
ARRAY_SECTION(transfer_skins, description.skins, WORD_BYTES, transfer_skin)
ARRAY_SECTION(transfer_animations, description.animations, ANIMATION_BYTES, transfer_animation)
ARRAY_SECTION(transfer_cameras, description.cameras, CAMERA_BYTES, transfer_camera)
ARRAY_SECTION(transfer_lights, description.lights, LIGHT_BYTES, transfer_light)
ARRAY_SECTION(transfer_meshes, meshes, MESH_BYTES, transfer_mesh)
ARRAY_SECTION(transfer_levels, levels, LEVEL_BYTES, transfer_level)
ARRAY_SECTION(transfer_trees, nodes, TREE_NODE_BYTES, transfer_tree_node)

const SectionKind *section_kind(uint32_t index) {
    static const SectionKind kinds[SECTION_KIND_COUNT] = {
        {"general", 1, transfer_general},
        {"materials", 1, transfer_materials},
        {"nodes", NODE_BYTES, transfer_nodes},
        {"instances", INSTANCE_BYTES, transfer_instances},
        {"skins", 1, transfer_skins},
        {"animations", 1, transfer_animations},
        {"cameras", 1, transfer_cameras},
        {"lights", 1, transfer_lights},
        {"meshes", WORD_BYTES, transfer_meshes},
        {"levels", LEVEL_BYTES, transfer_levels},
        {"trees", TREE_NODE_BYTES, transfer_trees},
        {"surfaces", 1, transfer_surfaces},
        {"page totals", 1, transfer_page_totals},
        {"textures", 1, texture_table_transfer},
        {"appearance", 1, transfer_appearance},
        {"names", 1, part_section_transfer},
        {"baked colors", 1, transfer_baked_colors},
        {"node names", 1, transfer_node_names},
        {"foliage", 1, transfer_foliage},
        {"unbaked errors", WORD_BYTES, transfer_unbaked_errors},
        {"leaf widths", WORD_BYTES, transfer_leaf_widths},
    };
    return &kinds[index];
}

ScreeResult section_read(const SectionKind *kind, const Section *section, Arena *arena, ScreeAsset *asset) {
    Archive archive = {.reading = true, .arena = arena};
    archive.result = section_load(section, asset->file, &archive.bytes);
    kind->transfer(&archive, asset);
    if (archive_ok(&archive) && archive.read_bytes != archive.bytes.count)
        archive.result = FAIL(SCREE_ERROR_FORMAT, "it holds more than it claims");
    free(archive.bytes.items);
    if (!archive_ok(&archive))
        error_prefix("section '%s'", kind->name);
    return archive.result;
}
