#include "render/gpu_scene/bvh_tables.h"

#include "asset/node_pages.h"

_Static_assert(MAX_PAGED_ROWS + 1 == MAX_TRAVERSAL_STEPS, "a step for the entry row, and one for each row below");

uint32_t bvh_tables_node_count(const ScreeAsset *asset) {
    uint32_t count = 0;
    for (size_t i = 0; i < asset->meshes.count; i++) {
        const AssetMesh *mesh = &asset->meshes.items[i];
        for (uint32_t level = 0; !mesh->member && level < mesh->level_count; level++)
            count += level_entry_row(asset, &asset->levels.items[mesh->first_level + level]).count;
    }
    return count;
}

/* `next_node` is where the mesh's entry rows go. */
static uint32_t fill_mesh(const PagedAsset *paged, const AssetMesh *mesh, const BvhTables *tables,
                          uint32_t *next_node) {
    const ScreeAsset *asset = paged->asset;
    uint32_t first_entry = *next_node, steps = 0;
    bool is_one_group = true;
    for (uint32_t i = mesh->first_level + mesh->level_count; i-- > mesh->first_level;) {
        const AssetLevel *from = &asset->levels.items[i];
        const Node *root = &asset->nodes.items[from->root_node];
        NodeRow row = level_entry_row(asset, from);
        for (uint32_t node = row.first; node < row.first + row.count; node++)
            tables->nodes[(*next_node)++] = node_for_gpu(paged, asset->nodes.items[node]);
        is_one_group &= from->height == 0;
        if (from->cluster_count > 1)
            steps = MAX(steps, row.height + 1);
        tables->levels[i] = (Level){
            .lod_sphere = {root->lod_sphere[0], root->lod_sphere[1], root->lod_sphere[2], root->lod_sphere[3]},
            .error = root->error,
            .first_entry = tables->first_node + first_entry,
            .entry_count = *next_node - first_entry,
            .page = is_one_group ? page_number(paged, root->page) : NO_PAGE,
            .first_cluster = root->first,
            .cluster_count = root->count,
        };
    }
    for (uint32_t i = mesh->first_level, number = 0; i < mesh->first_level + mesh->level_count; i++) {
        tables->levels[i].first_number = number;
        number += asset->levels.items[i].cluster_count;
        tables->levels[i].last_number = number - 1;
    }
    return steps;
}

uint32_t bvh_tables_fill(const PagedAsset *paged, const BvhTables *tables) {
    const ScreeAsset *asset = paged->asset;
    uint32_t next_node = 0, steps = 0;
    for (size_t i = 0; i < asset->meshes.count; i++) {
        if (asset->meshes.items[i].member)
            continue;
        uint32_t mesh_steps = fill_mesh(paged, &asset->meshes.items[i], tables, &next_node);
        steps = MAX(steps, mesh_steps);
    }
    return steps;
}
