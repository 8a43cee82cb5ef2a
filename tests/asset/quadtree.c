#include "quadtree.h"

#include "sample.h"

enum {
    FAN = 4,        /* clusters in a group, groups in a page, and child pages of a page */
    GROUP_SIDE = 2, /* of the finest, in grid steps */
};

#define ERROR_PER_SIDE 0.02F

/* Every second bit. */
static uint32_t compact_bits(uint32_t code) {
    uint32_t value = 0;
    for (uint32_t bit = 0; bit < 16; bit++)
        value |= (code >> 2 * bit & 1) << bit;
    return value;
}

static Node cell_node(uint32_t code, float side) {
    float x = (float)compact_bits(code) * side, y = (float)compact_bits(code >> 1) * side;
    return (Node){{x + side / 2, y + side / 2, 0, side}, x, y, 0, side * ERROR_PER_SIDE, x + side, y + side, 0};
}

/* The root page has only the root group. */
static uint32_t group_page(uint32_t rows_above, uint32_t group) {
    return rows_above ? 1 + ((1U << 2 * (rows_above - 1)) - 1) / 3 + group / FAN : 0;
}

static void make_cluster(uint32_t depth, uint32_t level, uint32_t code, UnpackedCluster *cluster) {
    Node cell = cell_node(code, (float)(GROUP_SIDE << level) / 2);
    *cluster = (UnpackedCluster){.vertex_count = 4,
                                 .triangle_count = 2,
                                 .flags = CLUSTER_ANY_ONE_SIDED,
                                 .normal_bits = 2,
                                 .error = level ? cell.error : 0,
                                 .child_page = level ? group_page(depth - level + 1, code) : NO_PAGE,
                                 .cone = 0x7F000000,
                                 .id = level << CLUSTER_LEVEL_SHIFT | code,
                                 .corners = {{0, 1, 2}, {2, 1, 3}}};
    memcpy(cluster->lod_sphere, cell.lod_sphere, sizeof cell.lod_sphere);
    for (uint32_t v = 0; v < 4; v++) {
        cluster->positions[v][0] = (int32_t)(v % 2 ? cell.high_x : cell.low_x);
        cluster->positions[v][1] = (int32_t)(v / 2 ? cell.high_y : cell.low_y);
        cluster->normals[v][0] = cluster->normals[v][1] = 1;
    }
}

static void add_pages(ScreeAsset *asset, uint32_t depth, uint32_t level) {
    static UnpackedCluster clusters[FAN * FAN];
    static uint32_t words[PAGE_WORDS];
    uint32_t rows_above = depth - level, count = rows_above ? FAN * FAN : FAN;
    for (uint32_t first = 0; first < FAN << 2 * rows_above; first += count) {
        for (uint32_t i = 0; i < count; i++)
            make_cluster(depth, level, first + i, &clusters[i]);
        AssetPage page = {.first_parent = (uint32_t)asset->page_parents.count, .parent_count = rows_above > 0};
        assert_ok(asset_page_store(asset->spill, &page, words, pack_page(clusters, count, words), count));
        assert_ok(ARRAY_PUSH(asset->pages, page));
        if (rows_above)
            assert_ok(ARRAY_PUSH(asset->page_parents, group_page(rows_above - 1, first / count)));
    }
}

/* An inner node has 16 children, or 4 if it is the root of an odd number of subdivisions. */
static void add_level(ScreeAsset *asset, uint32_t depth, uint32_t level) {
    uint32_t rows_above = depth - level, root = (uint32_t)asset->nodes.count, height = DIVIDE_UP(rows_above, 2);
    for (uint32_t row = 0; row <= height; row++) {
        uint32_t below = 2 * (height - row), shift = MIN(below, rows_above), count = 1U << 2 * (rows_above - shift);
        uint32_t next_row = (uint32_t)asset->nodes.count + count, children = below > rows_above ? 4 : 16;
        for (uint32_t i = 0; i < count; i++) {
            Node node = cell_node(i, (float)(GROUP_SIDE << (level + shift)));
            node.error = rows_above ? (float)(GROUP_SIDE << level) * ERROR_PER_SIDE : ROOT_ERROR;
            node.page = below ? NO_PAGE : group_page(rows_above, i);
            node.first = below ? next_row + i * children : i % FAN * FAN;
            node.count = below ? children : FAN;
            assert_ok(ARRAY_PUSH(asset->nodes, node));
        }
    }
    uint32_t clusters = FAN << 2 * rows_above;
    assert_ok(ARRAY_PUSH(asset->levels,
                         (AssetLevel){root, (uint32_t)asset->nodes.count - root, height, clusters, 2 * clusters}));
}

ScreeAsset *quadtree_unfinished(uint32_t depth) {
    ScreeAsset *asset = calloc(1, sizeof *asset);
    assert_non_null(asset);
    assert_ok(spill_create(NULL, UINT64_MAX, &asset->spill));
    for (uint32_t level = 0; level <= depth; level++) {
        add_pages(asset, depth, depth - level);
        add_level(asset, depth, level);
    }
    asset->root_page_count = 1;
    AssetMesh mesh = {.grid_step = 1.0 / (GROUP_SIDE << depth),
                      .bounds.max = {1, 1, 0},
                      .source_triangle_count = asset->levels.items->triangle_count,
                      .level_count = depth + 1};
    assert_ok(ARRAY_PUSH(asset->meshes, mesh));
    assert_ok(ARRAY_PUSH(asset->description.materials, asset_material_default()));
    AssetInstance instance = {scree_transform_compose(NULL, NULL, NULL), 0, NO_INDEX, NO_INDEX};
    assert_ok(ARRAY_PUSH(asset->description.instances, instance));
    return asset;
}

ScreeAsset *quadtree_asset(uint32_t depth, const NodePaging *paging) {
    ScreeAsset *asset = quadtree_unfinished(depth);
    if (paging)
        assert_ok(node_pages_build(asset, *paging));
    assert_ok(asset_summarize(asset));
    return asset;
}
