#include "sample.h"

#include "asset/tile_jpeg.h"
#include "asset/tile_store.h"

#include "asset/baked_colors.h"
#include "asset/node_pages.h"

enum {
    NO_VERTEX = 255
};

static uint32_t scramble(uint32_t value) {
    value = (value ^ value >> 15) * 2654435761U;
    return (value ^ value >> 13) * 2246822519U >> 8;
}

static uint8_t patch_vertex(UnpackedCluster *cluster, uint8_t *number, uint32_t x, uint32_t y, uint32_t seed) {
    if (*number != NO_VERTEX)
        return *number;
    uint32_t v = cluster->vertex_count++;
    uint32_t noise = scramble(seed * 100 + y * 10 + x);
    cluster->positions[v][0] = seed * 800 + x * 100 + noise % 8;
    cluster->positions[v][1] = y * 100;
    cluster->positions[v][2] = 5000 + 3 * x * x + 2 * y * y + (v == 20 ? 90 : 0);
    /* Close to the surface's normal, which has slopes of 6x and 4y in 100. */
    cluster->normals[v][0] = (uint16_t)(511 - 511 * 6 * x / (100 + 6 * x + 4 * y));
    cluster->normals[v][1] = (uint16_t)(511 - 511 * 4 * y / (100 + 6 * x + 4 * y));
    for (uint32_t i = 0; i < 2; i++) {
        cluster->tangents[v][i] = (uint16_t)(700 + (noise >> 4 * i) % 32);
        cluster->uvs[i][v][0] = (int32_t)(x << (6 + i)) - 200;
        cluster->uvs[i][v][1] = (int32_t)(y << (6 + i)) + (x == 3 ? 70000 : 0);
    }
    cluster->negative_bitangents[v] = x > 2;
    memcpy(cluster->colors[v], (uint8_t[]){(uint8_t)(30 * x), (uint8_t)(30 * y), (uint8_t)noise, 255}, 4);
    return *number = (uint8_t)v;
}

UnpackedCluster sample_patch(uint32_t side, uint32_t flags, uint32_t seed) {
    UnpackedCluster cluster = {
        .flags = flags,
        .normal_bits = 10,
        .uv_fraction_bits = {flags & CLUSTER_HAS_UV0 ? 12 : 0, flags & CLUSTER_HAS_UV1 ? 14 : 0},
        .lod_sphere = {(float)seed * 800 + 400, 400, 5100, 620.5F},
        .child_page = NO_PAGE,
        .cone = 0x407F0000U + seed,
        .id = seed,
    };
    static const uint32_t steps[2][3][2] = {{{0, 0}, {1, 0}, {0, 1}}, {{1, 0}, {1, 1}, {0, 1}}};
    uint8_t numbers[9][9];
    memset(numbers, NO_VERTEX, sizeof numbers);
    for (uint32_t t = 0; t < 2 * side * side; t++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            const uint32_t *step = steps[t % 2][(corner + seed) % 3];
            uint32_t x = t / 2 % side + step[0];
            uint32_t y = t / 2 / side + step[1];
            cluster.corners[t][corner] = patch_vertex(&cluster, &numbers[y][x], x, y, seed);
        }
        cluster.face_states[t].material = t > side;
        cluster.face_ids[t] = seed * 128 + (t ^ 1);
        cluster.triangle_count++;
    }
    return cluster;
}

static Vec3 corner_position(const UnpackedCluster *cluster, uint32_t triangle, uint32_t corner) {
    return cluster_position(cluster, cluster->corners[triangle][corner]);
}

/* A rough patch that faces down, with true normals and shuffled triangles: it takes the coder's remaining paths. */
static UnpackedCluster rough_patch(uint32_t seed) {
    const UnpackedCluster smooth = sample_patch(4, CLUSTER_HAS_FACE_IDS, seed);
    UnpackedCluster cluster = smooth;
    for (uint32_t v = 0; v < cluster.vertex_count; v++)
        cluster.positions[v][2] += scramble(v) % 150;
    Vec3 sums[CLUSTER_MAX_VERTICES] = {0};
    for (uint32_t t = 0; t < cluster.triangle_count; t++) {
        for (uint32_t corner = 0; corner < 3; corner++)
            cluster.corners[t][corner] = smooth.corners[t * 11 % cluster.triangle_count][2 - corner];
        Vec3 first = corner_position(&cluster, t, 0);
        Vec3 cross = vec3_cross(vec3_sub(corner_position(&cluster, t, 1), first),
                                vec3_sub(corner_position(&cluster, t, 2), first));
        for (uint32_t corner = 0; corner < 3; corner++)
            sums[cluster.corners[t][corner]] = vec3_add(sums[cluster.corners[t][corner]], cross);
    }
    for (uint32_t v = 0; v < cluster.vertex_count; v++)
        octahedral_encode(sums[v], cluster.normal_bits, cluster.normals[v]);
    return cluster;
}

uint32_t pack_page(const UnpackedCluster *clusters, uint32_t count, uint32_t words[PAGE_WORDS]) {
    uint32_t used = count * CLUSTER_WORDS;
    for (uint32_t i = 0; i < count; i++)
        used += cluster_pack(&clusters[i], words + (size_t)i * CLUSTER_WORDS, words + used);
    return page_finish(words, used);
}

static void add_page(ScreeAsset *asset, const UnpackedCluster *clusters, uint32_t count, bool is_root) {
    static uint32_t words[PAGE_WORDS];
    AssetPage page = {.first_parent = (uint32_t)asset->page_parents.count, .parent_count = !is_root};
    if (!asset->spill)
        assert_ok(spill_create(NULL, UINT64_MAX, &asset->spill));
    assert_ok(asset_page_store(asset->spill, &page, words, pack_page(clusters, count, words), count));
    assert_ok(ARRAY_PUSH(asset->pages, page));
    if (!is_root)
        assert_ok(ARRAY_PUSH(asset->page_parents, 0));
}

static void add_node(ScreeAsset *asset, float error, uint32_t page, uint32_t first) {
    Node node = {{1600, 400, 5100, 2000}, 0, 1, 5000, error, 3300, 800, 5400, page, first, 2};
    assert_ok(ARRAY_PUSH(asset->nodes, node));
}

/* Has both members, every kind of sides, and normal offsets. Its positions are `scale` apart, around the origin. */
static UnpackedCluster joined_patch(uint32_t seed, float scale, float stray) {
    UnpackedCluster cluster = sample_patch(
        3, CLUSTER_HAS_FACE_IDS | CLUSTER_HAS_FACE_STATES | CLUSTER_HAS_TWINS | CLUSTER_HAS_NORMAL_OFFSETS, seed);
    Vec3 positions[CLUSTER_MAX_VERTICES] = {0};
    for (uint32_t v = 0; v < cluster.vertex_count; v++)
        positions[v] = vec3_scale(vec3_sub(cluster_position(&cluster, v), (Vec3){150, 150, 5020}), scale);
    positions[0].x -= stray;
    cluster_set_positions(&cluster, positions);
    for (uint32_t t = 0; t < cluster.triangle_count; t++) {
        cluster.face_states[t] = (FaceState){t / 2 % 2, t / 4 % 2, 3 + t / 10, t / 2 % 4};
        cluster.back_face_ids[t] = t % 8 << FACE_ORDER_SHIFT | (1000 - t);
        cluster.normal_offsets[t][0] = (int8_t)(7 * t);
        cluster.normal_offsets[t][1] = (int8_t)(t % 3 ? -60 : 0);
    }
    return cluster;
}

/* For a patch of eight triangles, of which every fourth is not baked. */
static void add_baked_colors(UnpackedCluster *cluster) {
    static uint32_t words[256];
    uint16_t samples[64];
    BakedTriangle triangles[8] = {0};
    for (uint32_t i = 0; i < COUNT_OF(samples); i++)
        samples[i] = (uint16_t)(scramble(i) % (1U << BAKED_SAMPLE_BITS));
    for (uint32_t t = 0; t < COUNT_OF(triangles); t++)
        if (t % 4)
            triangles[t] = (BakedTriangle){{t % 4, 9 + t, t % 3}, scramble(t), samples + t};
    baked_colors_pack(triangles, COUNT_OF(triangles), words);
    cluster->flags |= CLUSTER_HAS_BAKED_COLORS;
    cluster->baked_colors = words;
}

static void add_clustered_mesh(ScreeAsset *asset, uint32_t version) {
    UnpackedCluster parents[6] = {
        sample_patch(2, CLUSTER_ANY_ONE_SIDED, 0), sample_patch(2, CLUSTER_HAS_UV0, 1), joined_patch(0, 0.125F, 0),
        joined_patch(1, 0x1p-10F, 1e9F),           sample_patch(4, ALL_ATTRIBUTES, 0),  sample_patch(3, 0, 1)};
    sample_deform(&parents[4], 2, 3);
    sample_deform(&parents[5], 2, 3);
    for (uint32_t i = 0; i < 2; i++) {
        parents[i].error = 12.5F;
        parents[i].child_page = 1 + i;
        parents[i].id |= 1U << CLUSTER_LEVEL_SHIFT;
    }
    asset->has_baked_colors = version > 2;
    if (asset->has_baked_colors)
        add_baked_colors(&parents[1]);
    add_page(asset, parents, version == 1 ? 2 : version < 4 ? 4 : 6, true);
    add_page(asset, (UnpackedCluster[]){sample_patch(8, ALL_ATTRIBUTES, 0), sample_patch(4, ALL_ATTRIBUTES, 1)}, 2,
             false);
    add_page(asset, (UnpackedCluster[]){rough_patch(2), sample_patch(1, 0, 3)}, 2, false);
    add_node(asset, 12.5F, NO_PAGE, 1);
    add_node(asset, 12.5F, 1, 0);
    add_node(asset, 12.5F, 2, 0);
    add_node(asset, ROOT_ERROR, 0, 0);
    assert_ok(ARRAY_PUSH(asset->levels, (AssetLevel){0, 3, 1, 4, 194}));
    assert_ok(ARRAY_PUSH(asset->levels, (AssetLevel){3, 1, 0, 2, 16}));
    AssetMesh mesh = {{-1, -2, -3}, 1.0 / 1024, {{-1, -2, 1}, {3, -1, 3}}, 194, 0, 2, {{0}}};
    assert_ok(ARRAY_PUSH(asset->meshes, mesh));
    asset->root_page_count = 1;
    asset->has_face_ids = true;
}

static void *heap_copy(const void *bytes, size_t size) {
    void *copy = malloc(size);
    assert_non_null(copy);
    return memcpy(copy, bytes, size);
}

#define ON_HEAP(Type, ...) heap_copy((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))
#define IN_ARENA(description, Type, ...)                                                                               \
    arena_copy(&(description)->arena, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

static PlainMesh make_plain_mesh(void) {
    PlainMesh plain = {
        .origin = {1, 2, 3},
        .vertex_count = 3,
        .triangle_count = 2,
        .source_triangle_count = 5,
        .part_count = 2,
        .morph_count = 2,
        .positions = ON_HEAP(float, 0, 0, 0, 1, 0, 0, 0, 1, 0),
        .normals = ON_HEAP(float, 0, 0, 1, 0, 0.6F, 0.8F, 0, 0, 1),
        .tangents = ON_HEAP(float, 1, 0, 0, 1, 1, 0, 0, -1, 0, 1, 0, 1),
        .uvs = {ON_HEAP(float, 0, 0, 1, 0, 0, 1), ON_HEAP(float, 2, 3, 4, 5, 6, 7)},
        .colors = ON_HEAP(uint8_t, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12),
        .joints = ON_HEAP(uint16_t, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1),
        .weights = ON_HEAP(float, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0, 0.25F, 0, 0, 0.75F),
        .morphs = ON_HEAP(MorphTarget, {0}, {0}),
        .indices = ON_HEAP(uint32_t, 0, 1, 2, 2, 1, 0),
        .face_ids = ON_HEAP(uint32_t, 1, 4),
        .parts = ON_HEAP(MeshPart, {0, 1, 1}, {1, 1, 0}),
    };
    plain.morphs[0].positions = ON_HEAP(float, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    plain.morphs[1].normals = ON_HEAP(float, 9, 8, 7, 6, 5, 4, 3, 2, 1);
    plain.morphs[1].tangents = ON_HEAP(float, 0, 0, 1, 0, 1, 0, 1, 0, 0);
    return plain;
}

static void add_plain_meshes(ScreeAsset *asset) {
    AssetMesh mesh = {.bounds = {{1, 2, 3}, {2, 3, 3}}, .source_triangle_count = 5, .first_level = 2};
    assert_ok(ARRAY_PUSH(asset->meshes, mesh));
    asset->meshes.items[1].plain = make_plain_mesh();
    assert_ok(ARRAY_PUSH(asset->meshes, (AssetMesh){.bounds = dbox_empty(), .first_level = 2}));
}

static void add_materials(SceneDescription *description) {
    AssetMaterial material = asset_material_default();
    material.factors = (ScreeMaterialDesc){{1, 1, 1, 1}, .roughness = 1, .unlit = true};
    assert_ok(ARRAY_PUSH(description->materials, material));
    material.factors = (ScreeMaterialDesc){{0.1F, 0.2F, 0.3F, 0.4F}, {5, 6, 7}, 0.8F, 0.9F, 1.5F, 0.25F, 0.75F,
                                           SCREE_ALPHA_MASK,         true,      false};
    material.maps[MAP_NORMAL] =
        (AssetMap){1, 1, {{1, 2, 3}, {4, 5, 6}}, MAP_WRAP_CLAMP, MAP_WRAP_MIRROR, true, false, true, false};
    material.maps[MAP_EMISSIVE] = (AssetMap){.nearest_min = true, .nearest_mip = true};
    material.maps[MAP_BASE_COLOR] = (AssetMap){.first_mip_only = true};
    assert_ok(ARRAY_PUSH(description->materials, material));
}

/* The second tile of the first mip is a JPEG. */
static void add_tiles(ScreeAsset *asset, AssetTexture *texture, uint32_t grid_number) {
    static uint8_t texels[STORED_TILE_SIZE][STORED_TILE_SIZE][4];
    for (size_t y = 0; y < STORED_TILE_SIZE; y++)
        for (size_t x = 0; x < STORED_TILE_SIZE; x++)
            for (size_t i = 0; i < 4; i++)
                texels[y][x][i] = (uint8_t)(x * (1 + i) + 9 * y + grid_number);
    TileGrid grid = texture_grid(texture, grid_number);
    ByteArray tiles[2] = {0};
    JpegEncoder *encoder = NULL;
    assert_ok(jpeg_encoder_create(&encoder));
    assert_ok(tile_encode_lossless((Texels){**texels, tile_extent(grid.width, 0), grid.height, sizeof *texels}, tiles));
    if (grid.columns > 1) {
        JpegQuantization quantization = {.chroma_span = {2, 2}};
        JpegTile jpeg;
        memset(quantization.steps, 3, sizeof quantization.steps);
        assert_ok(jpeg_encoder_run(encoder, (Texels){**texels, tile_extent(grid.width, 1), grid.height, sizeof *texels},
                                   &quantization, &jpeg));
        tiles[1] = (ByteArray){(uint8_t *)jpeg.stored.start, jpeg.stored.size};
    }
    assert_ok(tile_row_put(asset->spill, tiles, grid.columns, &texture->rows[grid.first_row]));
    jpeg_encoder_destroy(encoder);
    free(tiles[0].items);
}

static void add_textures(ScreeAsset *asset) {
    TextureTable *table = &asset->textures;
    assert_ok(ARRAY_PUSH(table->list,
                         (AssetTexture){"caf\xC3\xA9.png", SAMPLE_TEXTURE_WIDTH, SAMPLE_TEXTURE_HEIGHT, true, true}));
    assert_ok(ARRAY_PUSH(table->list, (AssetTexture){NULL, 2, 3}));
    assert_ok(ARRAY_PUSH(table->materials, (MaterialTextures){{NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX}}));
    assert_ok(ARRAY_PUSH(table->materials, (MaterialTextures){{0, NO_INDEX, 1, NO_INDEX, 0}}));
    for (AssetTexture *texture = table->list.items; texture < table->list.items + table->list.count; texture++) {
        assert_ok(ALLOCATE(texture->rows, texture_row_count(texture)));
        for (uint32_t grid = 0; grid <= texture_tail(texture); grid++)
            add_tiles(asset, texture, grid);
    }
    assert_ok(tiles_finish(table));
}

static void add_placements(SceneDescription *description) {
    ScreeTransform identity = scree_transform_compose(NULL, NULL, NULL);
    ScreeTransform shifted = scree_transform_compose((double[]){10, 0, 0}, NULL, NULL);
    assert_ok(
        ARRAY_PUSH(description->nodes, (AssetSceneNode){.parent = NO_INDEX, .has_matrix = true, .matrix = shifted}));
    AssetSceneNode child = {.translation = {0, 20, 0}, .rotation = {0, 0, 0, 1}, .scale = {2, 2, 2}, .weight_count = 2};
    child.weights = IN_ARENA(description, float, 0.25F, 0.5F);
    assert_ok(ARRAY_PUSH(description->nodes, child));
    assert_ok(ARRAY_PUSH(description->instances, (AssetInstance){identity, 0, NO_INDEX, NO_INDEX}));
    assert_ok(ARRAY_PUSH(description->instances, (AssetInstance){shifted, 0, 0, NO_INDEX}));
    assert_ok(ARRAY_PUSH(description->instances, (AssetInstance){identity, 1, 1, 0}));
    assert_ok(ARRAY_PUSH(description->instances, (AssetInstance){identity, 2, NO_INDEX, NO_INDEX}));
    AssetSkin skin = {2, IN_ARENA(description, uint32_t, 1, 0),
                      IN_ARENA(description, ScreeTransform, shifted, identity)};
    assert_ok(ARRAY_PUSH(description->skins, skin));

    const float *times = IN_ARENA(description, float, 0, 1.5F);
    const float *values = IN_ARENA(description, float, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    AssetAnimation animation = {"wave", 2,
                                IN_ARENA(description, AssetChannel,
                                         {1, CHANNEL_TRANSLATION, INTERPOLATION_STEP, 2, 3, times, values},
                                         {1, CHANNEL_WEIGHTS, INTERPOLATION_CUBIC, 2, 2, times, values})};
    assert_ok(ARRAY_PUSH(description->animations, animation));
    assert_ok(ARRAY_PUSH(description->animations, (AssetAnimation){.name = ""}));
    AssetCamera camera = {{{1, 2, 30}, {4, 5, 6}, {0, 1, 0}, 45, 7, 0.5, 900, {8, 9}, 1.25}, 1};
    assert_ok(ARRAY_PUSH(description->cameras, camera));
    AssetLight light = {{SCREE_LIGHT_SPOT, {1, 2, 3}, {0, -1, 0}, {1, 0.5F, 0.25F}, 100, 50, 20, 30}, NO_INDEX};
    assert_ok(ARRAY_PUSH(description->lights, light));
}

static uint32_t add_name(PartTree *tree, const char *text) {
    uint32_t name = 0;
    assert_ok(part_tree_add_name(tree, text, strlen(text), &name));
    return name;
}

/* The last instance has no part, and two parts have pieces of the second. */
static void add_names(PartTree *tree) {
    assert_ok(ARRAY_PUSH(tree->parts, (NamedPart){add_name(tree, "statue"), 0, 1}));
    assert_ok(ARRAY_PUSH(tree->parts, (NamedPart){add_name(tree, ""), 1, 1}));
    assert_ok(ARRAY_PUSH(tree->parts, (NamedPart){add_name(tree, "t\xC3\xAAte"), 2, 0}));
    assert_ok(ARRAY_PUSH(tree->parts, (NamedPart){add_name(tree, "flag"), 1, 1}));
    assert_ok(ARRAY_PUSH(tree->parts, (NamedPart){add_name(tree, "left \xFF\n"), 0, 0}));
    assert_ok(ARRAY_PUSH(tree->runs, (PartRun){{1, 0, 10}, 2}));
    assert_ok(ARRAY_PUSH(tree->runs, (PartRun){{1, 10, 20}, 4}));
    assert_ok(ARRAY_PUSH(tree->runs, (PartRun){{1, 100, 94}, 2}));
    assert_ok(ARRAY_PUSH(tree->mesh_names, add_name(tree, "rock")));
    assert_ok(ARRAY_PUSH(tree->mesh_names, add_name(tree, "")));
    assert_ok(ARRAY_PUSH(tree->mesh_names, add_name(tree, "void")));
    assert_ok(part_tree_link(tree));
}

static void add_joined_mesh(ScreeAsset *asset) {
    DBox bounds = {{0, 0, 2}, {1, 0, 3}};
    for (uint32_t mesh = 3; mesh < 5; mesh++) {
        ScreeTransform shifted = scree_transform_compose((double[]){mesh - 3, 0, 0}, NULL, NULL);
        assert_ok(ARRAY_PUSH(asset->meshes, (AssetMesh){.bounds = bounds, .source_triangle_count = 18}));
        assert_ok(ARRAY_PUSH(asset->members, (AssetMember){mesh, 5, shifted, {-1e9F, -20, -3}, {20, 20, (float)mesh}}));
        assert_ok(ARRAY_PUSH(asset->description.instances, (AssetInstance){shifted, mesh, NO_INDEX, NO_INDEX}));
        assert_ok(ARRAY_PUSH(asset->description.names.mesh_names, add_name(&asset->description.names, "tile")));
    }
    assert_ok(ARRAY_PUSH(asset->meshes, (AssetMesh){{0, 0, 2}, 1.0 / 64, bounds, 0, 2, 1, {{0}}}));
    assert_ok(ARRAY_PUSH(asset->levels, (AssetLevel){4, 1, 0, 2, 36}));
    add_node(asset, ROOT_ERROR, 0, 2);
    asset->has_normal_offsets = asset->has_corner_order = true;
}

void sample_deform(UnpackedCluster *cluster, uint32_t joint_count, uint32_t morphed_vertices) {
    cluster->flags |= CLUSTER_HAS_DEFORMATION;
    cluster->is_skinned = joint_count > 0;
    cluster->is_morphed = morphed_vertices > 0;
    cluster->morph_reach = morphed_vertices ? 14300.5F : 0;
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        uint16_t first = (uint16_t)(joint_count ? v / 5 % joint_count : 0), share = (uint16_t)(v % 3 * (v + 9000));
        uint16_t second = (uint16_t)(share && joint_count ? (first + 1) % joint_count : first);
        cluster->skins[v] = (VertexSkin){{first, second, first, first}, {(uint16_t)(SKIN_WEIGHT_ONE - share), share}};
        cluster->morph_vertices[v] = morphed_vertices ? v % morphed_vertices : 0;
    }
}

/* Gives the skinned and morphed mesh one level, in the root page. */
static void add_deformed_level(ScreeAsset *asset) {
    AssetMesh *mesh = &asset->meshes.items[1];
    mesh->grid_step = 1.0 / 1024;
    mesh->first_level = (uint32_t)asset->levels.count;
    mesh->level_count = 1;
    assert_ok(ARRAY_PUSH(asset->levels, (AssetLevel){(uint32_t)asset->nodes.count, 1, 0, 2, 50}));
    add_node(asset, ROOT_ERROR, 0, 4);
}

ScreeAsset *sample_asset(uint32_t version) {
    ScreeAsset *asset = calloc(1, sizeof *asset);
    assert_non_null(asset);
    add_clustered_mesh(asset, version);
    add_plain_meshes(asset);
    add_materials(&asset->description);
    add_placements(&asset->description);
    add_names(&asset->description.names);
    if (version > 1)
        add_joined_mesh(asset);
    if (version > 3)
        add_deformed_level(asset);
    if (version > 2)
        add_textures(asset);
    if (version > 2)
        assert_ok(node_pages_build(asset, (NodePaging){.max_page_nodes = PAGE_MAX_NODES}));
    assert_ok(asset_summarize(asset));
    return asset;
}
