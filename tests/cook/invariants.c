#include "asset/baked_colors.h"
#include "asset/page_records.h"
#include "cook/cooked.h"

static DVec3 sphere_center(const float sphere[4]) {
    return (DVec3){sphere[0], sphere[1], sphere[2]};
}

static void check_encloses(const float outer[4], const float inner[4]) {
    double reach = dvec3_length(dvec3_sub(sphere_center(outer), sphere_center(inner))) + inner[3];
    assert_true(reach + 1e-4 * outer[3] + 0x1p-20 * dvec3_length(sphere_center(outer)) <= outer[3]);
}

static Box node_box(const Node *node) {
    return (Box){{node->low_x, node->low_y, node->low_z}, {node->high_x, node->high_y, node->high_z}};
}

static Box cluster_box(const LoadedCluster *cluster) {
    const Cluster *header = &cluster->header;
    UnpackedCluster corners = {.flags = cluster->unpacked.flags,
                               .positions = {{header->low_x, header->low_y, header->low_z},
                                             {header->low_x + header->extent_x, header->low_y + header->extent_y,
                                              header->low_z + header->extent_z}}};
    return (Box){cluster_position(&corners, 0), cluster_position(&corners, 1)};
}

static bool contains(Box outer, Box inner) {
    return outer.low.x <= inner.low.x && outer.low.y <= inner.low.y && outer.low.z <= inner.low.z &&
           outer.high.x >= inner.high.x && outer.high.y >= inner.high.y && outer.high.z >= inner.high.z;
}

static void check_contains(Box outer, Box inner) {
    assert_true(contains(outer, inner));
}

/* Traverses the BVH breadth first, which must visit the nodes in their stored order. */
static void check_tree(const ScreeAsset *asset, const AssetLevel *level) {
    uint32_t next = level->root_node + 1;
    uint32_t row_end = next;
    uint32_t depth = 0;
    for (uint32_t n = level->root_node; n < next; n++) {
        const Node *node = &asset->nodes.items[n];
        depth += n == row_end;
        row_end = n == row_end ? next : row_end;
        assert_int_equal(node->page != NO_PAGE, depth == level->height);
        assert_true(node->count >= 1 && node->count <= NODE_MAX_CHILDREN);
        if (node->page != NO_PAGE)
            continue;
        assert_int_equal(node->first, next);
        float error = 0;
        for (const Node *child = &asset->nodes.items[next]; next < node->first + node->count; next++, child++) {
            check_encloses(node->lod_sphere, child->lod_sphere);
            check_contains(node_box(node), node_box(child));
            error = fmaxf(error, child->error);
        }
        assert_true(node->error == error);
    }
    assert_int_equal(next, level->root_node + level->node_count);
}

/* No triangle may be front-facing from an eye at which the shader's cone test only just culls, or from further
 * behind. */
static void check_cone(const LoadedCluster *cluster, Random *random) {
    uint32_t cone = cluster->header.cone;
    DVec3 axis = dvec3_scale((DVec3){(int8_t)cone, (int8_t)(cone >> 8), (int8_t)(cone >> 16)}, 1 / 127.0);
    double cutoff = (int8_t)(cone >> 24) / 127.0;
    Box box = cluster_box(cluster);
    double radius = vec3_length(vec3_sub(box.high, box.low)) / 2;
    for (int attempt = 0; attempt < 16; attempt++) {
        DVec3 aside = {random_between(random, -1, 1), random_between(random, -1, 1), random_between(random, -1, 1)};
        DVec3 view = dvec3_normalize(dvec3_add(axis, dvec3_scale(aside, random_between(random, 0, 2))));
        double slack = dvec3_dot(view, axis) - cutoff;
        if (slack <= 0)
            continue;
        DVec3 eye = dvec3_sub(vec3_widen(box_center(box)), dvec3_scale(view, radius / slack * (1 + attempt % 2 * 99)));
        for (uint32_t t = 0; t < cluster->unpacked.triangle_count; t++) {
            DVec3 p[3];
            for (int corner = 0; corner < 3; corner++)
                p[corner] = vec3_widen(loaded_position(cluster, cluster->unpacked.corners[t][corner]));
            assert_true(dvec3_dot(dvec3_cross(dvec3_sub(p[1], p[0]), dvec3_sub(p[2], p[0])), dvec3_sub(p[0], eye)) >=
                        0);
        }
    }
}

static void check_contents(const ScreeAsset *asset, const LoadedCluster *cluster) {
    const UnpackedCluster *unpacked = &cluster->unpacked;
    uint32_t used = 0;
    uint32_t flags = 0;
    for (uint32_t t = 0; t < unpacked->triangle_count; t++) {
        for (int corner = 0; corner < 3; corner++) {
            assert_true(unpacked->corners[t][corner] <= used);
            used += unpacked->corners[t][corner] == used;
        }
        assert_true(unpacked->face_states[t].material < asset->description.materials.count);
        const ScreeMaterialDesc *material =
            &asset->description.materials.items[unpacked->face_states[t].material].factors;
        bool is_baked = unpacked->baked_colors && baked_colors_grid(unpacked->baked_colors, t).rows;
        bool is_opaque =
            material->alpha_mode == SCREE_ALPHA_OPAQUE || (material->alpha_mode == SCREE_ALPHA_MASK && is_baked);
        flags |= is_opaque ? 0 : CLUSTER_ANY_MASKED;
        flags |= material->two_sided && unpacked->face_states[t].sides < SIDES_FRONT_SHEET ? CLUSTER_ANY_TWO_SIDED
                                                                                           : CLUSTER_ANY_ONE_SIDED;
    }
    assert_int_equal(used, unpacked->vertex_count);
    assert_int_equal(unpacked->flags & (CLUSTER_ANY_MASKED | CLUSTER_ANY_TWO_SIDED | CLUSTER_ANY_ONE_SIDED), flags);
    assert_int_equal((unpacked->flags & CLUSTER_HAS_FACE_IDS) != 0, asset->has_face_ids && cluster->level == 0);
    for (uint32_t v = 0; v < unpacked->vertex_count && cluster->level == 0; v++)
        assert_true(dvec3_length(dvec3_sub(vec3_widen(loaded_position(cluster, v)),
                                           sphere_center(unpacked->lod_sphere))) <= unpacked->lod_sphere[3]);
}

static bool is_parent_page(const ScreeAsset *asset, uint32_t page, uint32_t parent) {
    for (uint32_t i = 0; i < asset_page(asset, page)->parent_count; i++)
        if (asset_page_parents(asset, page)[i] == parent)
            return parent < page;
    return page == parent || (page < asset->root_page_count && parent < asset->root_page_count);
}

/* Finds the group that a cluster came from, by the copy of its sphere and error, and marks it. */
static void check_child_group(const ScreeAsset *asset, const AssetLevel *below, const LoadedCluster *cluster,
                              bool *has_parent) {
    bool found = false;
    for (uint32_t n = below->root_node; n < below->root_node + below->node_count; n++) {
        const Node *child = &asset->nodes.items[n];
        bool same = child->page == cluster->header.child_page && child->error == cluster->header.error;
        for (int i = 0; i < 4; i++)
            same = same && child->lod_sphere[i] == cluster->header.lod_sphere[i];
        /* Groups of foliage share errors, and so may have equal bounds. */
        if (!same || !contains(node_box(child), cluster_box(cluster)) ||
            !contains(node_box(cluster->group), node_box(child)))
            continue;
        assert_true(is_parent_page(asset, child->page, cluster->group->page));
        found = has_parent[n] = true;
    }
    assert_true(found);
}

/* Returns the first cluster of the next level. */
static const LoadedCluster *check_level(const ScreeAsset *asset, const AssetMesh *mesh, uint32_t number,
                                        const LoadedCluster *clusters, bool *has_parent) {
    const AssetLevel *level = &asset->levels.items[mesh->first_level + number];
    check_tree(asset, level);
    bool *ids = NULL;
    assert_ok(ALLOCATE(ids, level->cluster_count));
    Random random = {number};
    uint32_t triangles = 0;
    for (const LoadedCluster *cluster = clusters; cluster < clusters + level->cluster_count; cluster++) {
        const Cluster *header = &cluster->header;
        uint32_t id = header->id - (number << CLUSTER_LEVEL_SHIFT);
        assert_true(cluster->level == number && id < level->cluster_count && !ids[id]);
        ids[id] = true;
        triangles += cluster->unpacked.triangle_count;
        assert_true(number ? header->error > 0 : header->error == 0 && header->child_page == NO_PAGE);
        assert_true(cluster->group->error > 0 && cluster->group->error >= 1.001 * header->error);
        assert_int_equal(cluster->group->error == ROOT_ERROR, number + 1 == mesh->level_count);
        assert_true(cluster->group->count >= MIN(8, level->cluster_count) ||
                    (number && asset->has_baked_colors)); /* a page may hold fewer of those */
        assert_true(level->cluster_count > 1 || cluster->group->page < asset->root_page_count);
        check_encloses(cluster->group->lod_sphere, header->lod_sphere);
        check_contains(node_box(cluster->group), cluster_box(cluster));
        check_contents(asset, cluster);
        check_cone(cluster, &random);
        if (number)
            check_child_group(asset, level - 1, cluster, has_parent);
    }
    free(ids);
    assert_int_equal(triangles, level->triangle_count);
    return clusters + level->cluster_count;
}

static void check_root(const ScreeAsset *asset, const AssetMesh *mesh) {
    const AssetLevel *level = &asset->levels.items[mesh->first_level + mesh->level_count - 1];
    const Node *root = &asset->nodes.items[level->root_node];
    assert_true(level->node_count == 1 && root->page < asset->root_page_count);
    DVec3 low = dvec3_scale(dvec3_sub(mesh->bounds.min, mesh->grid_origin), 1 / mesh->grid_step);
    DVec3 high = dvec3_scale(dvec3_sub(mesh->bounds.max, mesh->grid_origin), 1 / mesh->grid_step);
    Box bounds = {{low.x, low.y, low.z}, {high.x, high.y, high.z}};
    check_contains(box_grow(bounds, box_diagonal(bounds) / 3), node_box(root)); /* coarse levels are inflated */
    assert_true(mesh->grid_step == ldexp(1, ilogb(mesh->grid_step)));
    assert_true(fmod(mesh->grid_origin.x, mesh->grid_step) == 0 && fmod(mesh->grid_origin.y, mesh->grid_step) == 0 &&
                fmod(mesh->grid_origin.z, mesh->grid_step) == 0);
}

void check_invariants(const Cooked *cooked) {
    const ScreeAsset *asset = cooked->asset;
    bool *has_parent = NULL;
    assert_ok(ALLOCATE(has_parent, asset->nodes.count));
    const LoadedCluster *next = cooked->clusters.items;
    for (const AssetMesh *mesh = asset->meshes.items; mesh < asset->meshes.items + asset->meshes.count; mesh++) {
        if (mesh->member)
            continue;
        for (uint32_t number = 0; number < mesh->level_count; number++)
            next = check_level(asset, mesh, number, next, has_parent);
        if (mesh->level_count)
            check_root(asset, mesh);
    }
    for (size_t n = 0; n < asset->nodes.count; n++)
        assert_true(has_parent[n] || asset->nodes.items[n].page == NO_PAGE ||
                    asset->nodes.items[n].error == ROOT_ERROR);
    free(has_parent);
    assert_int_equal(scree_asset_info(asset).clusters, cooked->clusters.count);
    for (uint32_t page = 0; page < asset_page_count(asset); page++)
        assert_int_equal(asset_page(asset, page)->parent_count == 0, page < asset->root_page_count);
}
