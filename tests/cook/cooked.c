#include "cook/cooked.h"

#include "asset/page_records.h"

static void load_group(Cooked *cooked, const Node *group, uint32_t mesh, uint32_t level) {
    static uint32_t words[PAGE_WORDS];
    assert_ok(asset_page_load(cooked->asset, group->page, words));
    assert_true(group->first + group->count <= asset_page(cooked->asset, group->page)->cluster_count);
    for (uint32_t i = group->first; i < group->first + group->count; i++) {
        LoadedCluster cluster = {.group = group, .mesh = mesh, .level = level};
        memcpy(&cluster.header, words + i * CLUSTER_WORDS, sizeof cluster.header);
        cluster_unpack(words, i, &cluster.unpacked);
        if (cluster.unpacked.baked_colors)
            cluster.unpacked.baked_colors = arena_copy(&cooked->arena, cluster.unpacked.baked_colors,
                                                       cluster_baked_words(&cluster.unpacked) * sizeof *words);
        assert_ok(ARRAY_PUSH(cooked->clusters, cluster));
    }
}

Cooked cooked_load(ScreeAsset *asset) {
    Cooked cooked = {.asset = asset};
    for (uint32_t mesh = 0; mesh < asset->meshes.count; mesh++) {
        for (uint32_t number = 0; !asset->meshes.items[mesh].member && number < asset->meshes.items[mesh].level_count;
             number++) {
            const AssetLevel *level = &asset->levels.items[asset->meshes.items[mesh].first_level + number];
            for (uint32_t n = level->root_node; n < level->root_node + level->node_count; n++)
                if (asset->nodes.items[n].page != NO_PAGE)
                    load_group(&cooked, &asset->nodes.items[n], mesh, number);
        }
    }
    check_invariants(&cooked);
    return cooked;
}

Cooked cooked_shape(const Shape *shape, const ScreeCookDesc *desc) {
    ScreeMeshDesc mesh = shape_desc(shape);
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(&mesh, NULL, desc, &asset));
    return cooked_load(asset);
}

Cooked cooked_two_sided(const Shape *shape) {
    ScreeMeshDesc mesh = shape_desc(shape);
    ScreeMaterialDesc material = asset_material_default().factors;
    material.two_sided = true;
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_mesh(&mesh, &material, NULL, &asset));
    return cooked_load(asset);
}

void cooked_free(Cooked *cooked) {
    scree_asset_destroy(cooked->asset);
    free(cooked->clusters.items);
    arena_free(&cooked->arena);
}

Vec3 loaded_position(const LoadedCluster *cluster, uint32_t vertex) {
    return cluster_position(&cluster->unpacked, vertex);
}

static bool is_too_coarse(const AssetMesh *mesh, const float sphere[4], float error, CutRule rule) {
    DVec3 center = dvec3_add(mesh->grid_origin, dvec3_scale((DVec3){sphere[0], sphere[1], sphere[2]}, mesh->grid_step));
    double distance = fmax(dvec3_length(dvec3_sub(center, rule.eye)) - sphere[3] * mesh->grid_step, 0);
    return error * mesh->grid_step > rule.error + rule.slope * distance;
}

bool cut_has(const Cooked *cooked, const LoadedCluster *cluster, CutRule rule) {
    const AssetMesh *mesh = &cooked->asset->meshes.items[cluster->mesh];
    return is_too_coarse(mesh, cluster->group->lod_sphere, cluster->group->error, rule) &&
           !is_too_coarse(mesh, cluster->header.lod_sphere, cluster->header.error, rule);
}

Shape cooked_cut(const Cooked *cooked, CutRule rule) {
    const AssetMesh *mesh = cooked->asset->meshes.items;
    Array(Vec3) positions = {0};
    for (size_t i = 0; i < cooked->clusters.count; i++) {
        const LoadedCluster *cluster = &cooked->clusters.items[i];
        if (cluster->mesh != 0 || !cut_has(cooked, cluster, rule))
            continue;
        for (uint32_t corner = 0; corner < 3 * cluster->unpacked.triangle_count; corner++) {
            DVec3 steps = vec3_widen(loaded_position(cluster, cluster->unpacked.corners[corner / 3][corner % 3]));
            DVec3 p = dvec3_add(mesh->grid_origin, dvec3_scale(steps, mesh->grid_step));
            assert_ok(ARRAY_PUSH(positions, (Vec3){(float)p.x, (float)p.y, (float)p.z}));
        }
    }
    Shape cut = {.vertex_count = positions.count, .triangle_count = positions.count / 3, .positions = positions.items};
    assert_ok(ALLOCATE(cut.indices, cut.vertex_count));
    for (uint32_t i = 0; i < cut.vertex_count; i++)
        cut.indices[i] = i;
    return cut;
}
