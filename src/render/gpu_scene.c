#include "render/gpu_scene.h"

#include "render/clusters/layout.h"
#include "render/shading/materials.h"

#include <string.h>

/* Testing this many nodes side by side takes the GPU less time than the dispatch for one more row above them. */
enum {
    MOST_ENTRY_NODES = 2048
};

/* Where an asset's items start in the scene's tables. */
typedef struct TableBases {
    uint32_t level, node, material, page;
} TableBases;

GpuScene gpu_scene_init(const ScreeScene *scene, GeometryPool pool) {
    return (GpuScene){
        .scene = scene,
        .meshes = {.buffer.name = "meshes", .item_bytes = sizeof(Mesh)},
        .levels = {.buffer.name = "levels", .item_bytes = sizeof(Level)},
        .nodes = {.buffer.name = "nodes", .item_bytes = sizeof(Node)},
        .materials = {.buffer.name = "materials", .item_bytes = sizeof(Material)},
        .instances = gpu_instances_init(),
        .pool = pool,
    };
}

void gpu_scene_free(GpuScene *gpu, ScreeDevice *device) {
    gpu_table_free(&gpu->meshes, device);
    gpu_table_free(&gpu->levels, device);
    gpu_table_free(&gpu->nodes, device);
    gpu_table_free(&gpu->materials, device);
    gpu_instances_free(&gpu->instances, device);
    geometry_pool_free(&gpu->pool, device);
}

static Level convert_level(const ScreeAsset *asset, const AssetLevel *from, uint32_t first_node) {
    const Node *nodes = asset->nodes.items, *root = &nodes[from->root_node];
    Level level = {.error = root->error, .first_node = from->root_node, .node_count = 1, .height = from->height};
    memcpy(level.lod_sphere, root->lod_sphere, sizeof level.lod_sphere);
    while (level.height > 0) {
        const Node *first = &nodes[level.first_node], *last = first + level.node_count - 1;
        uint32_t children = last->first + last->count - first->first;
        if (children > MOST_ENTRY_NODES && level.height <= MAX_ENTRY_HEIGHT)
            break;
        level.first_node = first->first;
        level.node_count = children;
        level.height--;
    }
    level.first_node += first_node;
    return level;
}

static Mesh convert_mesh(const ScreeAsset *asset, const AssetMesh *from, TableBases bases) {
    Mesh mesh = {
        .first_level = bases.level + from->first_level,
        .level_count = from->level_count,
        .first_single_level = from->level_count,
        .first_material = bases.material,
        .first_page = bases.page,
    };
    if (!from->level_count)
        return mesh;
    const AssetLevel *levels = &asset->levels.items[from->first_level];
    while (mesh.first_single_level > 0 && levels[mesh.first_single_level - 1].cluster_count == 1)
        mesh.first_single_level--;
    const Node *root = &asset->nodes.items[levels[from->level_count - 1].root_node];
    mesh.low_x = root->low_x, mesh.low_y = root->low_y, mesh.low_z = root->low_z;
    mesh.high_x = root->high_x, mesh.high_y = root->high_y, mesh.high_z = root->high_z;
    return mesh;
}

static Node convert_node(Node node, TableBases bases) {
    if (node.page == NO_PAGE)
        node.first += bases.node;
    else
        node.page += bases.page;
    return node;
}

static ScreeResult add_model(GpuScene *gpu, const ScreeAsset *asset) {
    TableBases bases = {gpu_table_count(&gpu->levels), gpu_table_count(&gpu->nodes), gpu_table_count(&gpu->materials),
                        0};
    TRY(gpu_table_reserve(&gpu->meshes, asset->meshes.count));
    TRY(gpu_table_reserve(&gpu->levels, asset->levels.count));
    TRY(gpu_table_reserve(&gpu->nodes, asset->nodes.count));
    TRY(gpu_table_reserve(&gpu->materials, asset->stage.materials.count));
    TRY(geometry_pool_add(&gpu->pool, asset, &bases.page));

    Mesh *meshes = gpu_table_append(&gpu->meshes, asset->meshes.count);
    for (size_t i = 0; i < asset->meshes.count; i++)
        meshes[i] = convert_mesh(asset, &asset->meshes.items[i], bases);
    Level *levels = gpu_table_append(&gpu->levels, asset->levels.count);
    for (size_t i = 0; i < asset->levels.count; i++) {
        levels[i] = convert_level(asset, &asset->levels.items[i], bases.node);
        if (asset->levels.items[i].cluster_count > 1)
            gpu->entry_heights = MAX(gpu->entry_heights, levels[i].height + 1);
    }
    Node *nodes = gpu_table_append(&gpu->nodes, asset->nodes.count);
    for (size_t i = 0; i < asset->nodes.count; i++)
        nodes[i] = convert_node(asset->nodes.items[i], bases);
    Material *materials = gpu_table_append(&gpu->materials, asset->stage.materials.count);
    for (size_t i = 0; i < asset->stage.materials.count; i++)
        materials[i] = material_for_gpu(&asset->stage.materials.items[i]);
    return SCREE_OK;
}

SceneResources gpu_scene_sync(GpuScene *gpu, PassBuilder *builder) {
    const ScreeScene *scene = gpu->scene;
    while (gpu->model_count < scene->models.count &&
           pass_check(builder, add_model(gpu, scene->models.items[gpu->model_count].asset)))
        gpu->model_count++;

    SceneResources resources = {.instance_count = (uint32_t)scene->instances.count,
                                .entry_heights = gpu->entry_heights};
    Transfers *transfers = transfers_begin(builder, "upload tables");
    resources.meshes = gpu_table_sync(&gpu->meshes, builder, transfers);
    resources.levels = gpu_table_sync(&gpu->levels, builder, transfers);
    resources.nodes = gpu_table_sync(&gpu->nodes, builder, transfers);
    resources.materials = gpu_table_sync(&gpu->materials, builder, transfers);
    resources.geometry = geometry_pool_sync(&gpu->pool, builder, transfers);
    resources.instances = gpu_instances_sync(&gpu->instances, scene, builder);
    return resources;
}

void gpu_scene_submitted(GpuScene *gpu, ScreeDevice *device) {
    gpu_table_submitted(&gpu->meshes);
    gpu_table_submitted(&gpu->levels);
    gpu_table_submitted(&gpu->nodes);
    gpu_table_submitted(&gpu->materials);
    gpu_instances_submitted(&gpu->instances);
    geometry_pool_submitted(&gpu->pool, device);
}
