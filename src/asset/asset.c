#include "asset/asset.h"

#include "asset/deferred.h"
#include "asset/node_pages.h"
#include "asset/page_records.h"
#include "asset/tile_store.h"
#include "base/file.h"

ScreeAsset *asset_retain(const ScreeAsset *asset) {
    ScreeAsset *shared = (ScreeAsset *)asset;
    shared->retained++;
    return shared;
}

void scree_asset_destroy(ScreeAsset *asset) {
    if (!asset || asset->retained-- > 0)
        return;
    file_reader_close(asset->file);
    deferred_destroy(asset->deferred);
    description_free(&asset->description);
    for (size_t i = 0; i < asset->meshes.count; i++)
        plain_mesh_free(&asset->meshes.items[i].plain);
    for (size_t i = 0; i < asset->pages.count; i++)
        spill_drop(asset->spill, &asset->pages.items[i].stored);
    texture_table_free(&asset->textures, asset->spill);
    page_records_destroy(asset->page_records);
    spill_destroy(asset->spill);
    free(asset->meshes.items);
    free(asset->members.items);
    free(asset->levels.items);
    free(asset->nodes.items);
    free(asset->pages.items);
    free(asset->page_parents.items);
    free(asset);
}

static void link_members(ScreeAsset *asset) {
    for (size_t i = 0; i < asset->members.count; i++) {
        const AssetMember *member = &asset->members.items[i];
        const AssetMesh *joined = &asset->meshes.items[member->joined];
        AssetMesh *mesh = &asset->meshes.items[member->mesh];
        mesh->member = member;
        mesh->grid_origin = joined->grid_origin;
        mesh->grid_step = joined->grid_step;
        mesh->first_level = joined->first_level;
        mesh->level_count = joined->level_count;
        mesh->max_unbaked_error = joined->max_unbaked_error;
        mesh->leaf_width = joined->leaf_width;
    }
}

static void find_deformation_limits(ScreeAsset *asset) {
    for (size_t i = 0; i < asset->meshes.count; i++) {
        const PlainMesh *plain = &asset->meshes.items[i].plain;
        if (!asset_mesh_repeats_plain(&asset->meshes.items[i]))
            continue;
        uint32_t joint_count = plain_mesh_joint_count(plain);
        asset->max_joint_count = MAX(asset->max_joint_count, joint_count);
        asset->max_morphed_vertices = MAX(asset->max_morphed_vertices, plain->morph_count ? plain->vertex_count : 0);
    }
}

ScreeResult asset_summarize(ScreeAsset *asset) {
    link_members(asset);
    find_deformation_limits(asset);
    if (!asset->page_records)
        TRY(node_pages_build(asset, node_paging_default(asset)));
    MeshSummary *meshes = NULL;
    TRY(ALLOCATE(meshes, asset->meshes.count));
    for (size_t i = 0; i < asset->meshes.count; i++)
        meshes[i] = (MeshSummary){asset->meshes.items[i].bounds, asset->meshes.items[i].source_triangle_count,
                                  &asset->meshes.items[i].plain};
    ScreeResult result =
        description_summarize(&asset->description, meshes, asset_source_mesh_count(asset), &asset->summary);
    free(meshes);
    return result;
}

uint64_t asset_cluster_count(const ScreeAsset *asset) {
    uint64_t count = 0;
    for (size_t i = 0; i < asset->levels.count; i++)
        count += asset->levels.items[i].cluster_count;
    return count;
}

ScreeAssetInfo scree_asset_info(const ScreeAsset *asset) {
    if (!asset)
        return (ScreeAssetInfo){0};
    ScreeAssetInfo info = asset->summary;
    info.face_ids = asset->has_face_ids;
    info.textures = (uint32_t)asset->textures.list.count;
    info.texture_bytes = tile_index_bytes(&asset->textures) + asset->textures.data_bytes;
    info.pages = asset_page_count(asset);
    info.clusters = asset_cluster_count(asset);
    info.geometry_bytes = asset->page_totals.words * sizeof(uint32_t) + asset->nodes.count * sizeof(Node);
    for (size_t i = 0; i < asset->meshes.count; i++) {
        const AssetMesh *mesh = &asset->meshes.items[i];
        if (!mesh->level_count)
            continue;
        const AssetLevel *root = &asset->levels.items[mesh->first_level + mesh->level_count - 1];
        info.levels = MAX(info.levels, mesh->level_count);
        info.root_triangles = MAX(info.root_triangles, root->triangle_count);
    }
    return info;
}

ScreeResult scree_asset_camera(const ScreeAsset *asset, uint32_t index, ScreeCamera *out) {
    if (out)
        *out = (ScreeCamera){0};
    if (!asset || !out)
        return FAIL(SCREE_ERROR_ARGUMENT, "scree_asset_camera needs an asset and a place for the camera");
    if (index >= asset->description.cameras.count)
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no camera %u: the model has %zu", index,
                    asset->description.cameras.count);
    *out = asset->description.cameras.items[index].camera;
    return SCREE_OK;
}
