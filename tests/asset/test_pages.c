/* Packing clusters into words, and storing pages of them. */
#include "asset/coder.h"
#include "sample.h"

enum {
    MATERIAL_LIMIT = 1 << 24,
    MESH_LIMIT = 1 << 27,
    JOINT_LIMIT = 60000,
    MORPHED_VERTEX_LIMIT = 1 << 30,
    MAX_CLUSTERS = 4, /* of the largest size, in a page */
};

static uint32_t words[PAGE_WORDS];
static uint32_t loaded[PAGE_WORDS];

static uint32_t random_bits(Random *random, uint32_t bits) {
    return (uint32_t)((uint64_t)random_u32(random) << bits >> 32);
}

/* Favours both ends of the range. */
static uint32_t random_size(Random *random, uint32_t low, uint32_t high) {
    uint32_t kind = random_below(random, 4);
    return kind < 2 ? low + kind * (high - low) : low + random_below(random, high - low + 1);
}

static void add_random_vertices(Random *random, UnpackedCluster *cluster) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t max_bits = cluster->flags & CLUSTER_HAS_FLOATS ? FLOAT_POSITION_BITS : POSITION_BITS;
        uint32_t bits = random_size(random, 0, max_bits);
        int32_t low = (int32_t)random_below(random, (2U << max_bits) - (1U << bits)) - (1 << max_bits) + 1;
        for (uint32_t v = 0; v < cluster->vertex_count; v++)
            cluster->positions[v][axis] = low + (int32_t)random_bits(random, random_below(random, 8) ? bits / 3 : bits);
    }
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t bits = random_size(random, 0, 31);
        int64_t low = -(int64_t)random_bits(random, 31);
        bool has_uvs = cluster_has_uvs(cluster->flags, i / 2);
        cluster->uv_fraction_bits[i / 2] = has_uvs ? random_size(random, 0, 31) : 0;
        for (uint32_t v = 0; v < cluster->vertex_count; v++) {
            cluster->normals[v][i % 2] = (uint16_t)random_bits(random, cluster->normal_bits);
            if (has_uvs)
                cluster->uvs[i / 2][v][i % 2] = (int32_t)(low + random_bits(random, bits));
            if (cluster->flags & CLUSTER_HAS_COLORS)
                cluster->colors[v][i] = (uint8_t)random_bits(random, bits / 4 + 1);
            if (cluster->flags & CLUSTER_HAS_TANGENTS) {
                cluster->tangents[v][i % 2] = (uint16_t)random_bits(random, cluster->normal_bits);
                cluster->negative_bitangents[v] = random_below(random, 2);
            }
        }
    }
}

static void add_random_deformation(Random *random, UnpackedCluster *cluster) {
    uint32_t kind = random_below(random, 4), joint_count = random_size(random, 1, JOINT_LIMIT);
    cluster->flags |= kind ? CLUSTER_HAS_DEFORMATION : 0;
    cluster->is_skinned = kind & 1;
    cluster->is_morphed = kind & 2;
    cluster->morph_reach = cluster->is_morphed ? (float)random_u32(random) : 0;
    for (uint32_t v = 0; v < cluster->vertex_count; v++) {
        cluster->morph_vertices[v] = cluster->is_morphed ? random_below(random, MORPHED_VERTEX_LIMIT) : 0;
        VertexSkin *skin = &cluster->skins[v];
        for (uint32_t i = 0, max_weight = SKIN_WEIGHT_ONE / 4; cluster->is_skinned && i < MESH_MAX_INFLUENCES; i++) {
            skin->weights[i] = (uint16_t)(i ? max_weight = random_size(random, 0, max_weight) : SKIN_WEIGHT_ONE);
            skin->weights[0] -= i ? skin->weights[i] : 0;
            skin->joints[i] = skin->weights[i] ? (uint16_t)random_below(random, joint_count) : skin->joints[0];
        }
    }
}

static FaceState random_face_state(Random *random, uint32_t flags) {
    FaceState face_state = {.material = random_below(random, MATERIAL_LIMIT)};
    if (!(flags & CLUSTER_HAS_FACE_STATES))
        return face_state;
    face_state = (FaceState){face_state.material, random_below(random, MATERIAL_LIMIT),
                             random_below(random, MESH_LIMIT), random_bits(random, SIDES_BITS)};
    face_state.sides =
        face_state.sides == SIDES_TWINNED && !(flags & CLUSTER_HAS_TWINS) ? SIDES_OF_MATERIAL : face_state.sides;
    return face_state;
}

/* Any legal cluster: corners in any order, with repeats, shared edges and unused vertices. What it lacks is zero. */
static void random_cluster(Random *random, UnpackedCluster *cluster) {
    *cluster = (UnpackedCluster){.lod_sphere = {-1, 2, 3, 4}, .child_page = NO_PAGE};
    cluster->vertex_count = random_size(random, 1, CLUSTER_MAX_VERTICES);
    cluster->triangle_count = random_size(random, 1, CLUSTER_MAX_TRIANGLES);
    cluster->flags = random_bits(random, 8) << 16 | random_bits(random, 4);
    cluster->flags |= (random_below(random, 2 * CLUSTER_MAX_EXPONENT) - CLUSTER_MAX_EXPONENT) << CLUSTER_EXPONENT_SHIFT;
    cluster->flags |= cluster->flags & CLUSTER_HAS_TWINS ? CLUSTER_HAS_FACE_STATES : 0;
    cluster->normal_bits = random_size(random, 2, 15);
    cluster->cone = random_u32(random);
    cluster->id = random_bits(random, CLUSTER_LEVEL_SHIFT);
    uint32_t run = random_size(random, 1, 100);
    for (uint32_t t = 0; t < cluster->triangle_count; t++) {
        for (uint32_t corner = 0; corner < 3; corner++)
            cluster->corners[t][corner] = (uint8_t)random_below(random, cluster->vertex_count);
        if (t && random_below(random, 4)) {
            const uint8_t *other = cluster->corners[random_below(random, t)];
            uint32_t edge = random_below(random, 9);
            cluster->corners[t][edge / 3] = other[(edge + 1) % 3];
            cluster->corners[t][(edge / 3 + 1) % 3] = other[edge % 3];
        }
        cluster->face_states[t] = t % run ? cluster->face_states[t - 1] : random_face_state(random, cluster->flags);
        for (int side = 0; side < 2 && (cluster->flags & CLUSTER_HAS_NORMAL_OFFSETS); side++)
            cluster->normal_offsets[t][side] = (int8_t)random_bits(random, 8);
        cluster->back_face_ids[t] = cluster_has_back_face_ids(cluster->flags) ? random_u32(random) : 0;
        cluster->face_ids[t] = cluster->flags & CLUSTER_HAS_FACE_IDS ? random_u32(random) : 0;
    }
    add_random_vertices(random, cluster);
    add_random_deformation(random, cluster);
}

static Spill *spill;

/* Loads a page as the last of an asset whose page 0 is the root. */
static ScreeResult load_page(AssetPage page, size_t material_count) {
    AssetPage pages[3] = {[2] = page};
    ScreeAsset asset = {.description.materials.count = material_count,
                        .meshes.count = MESH_LIMIT,
                        .pages = {pages, 3},
                        .root_page_count = 1,
                        .max_joint_count = JOINT_LIMIT,
                        .max_morphed_vertices = MORPHED_VERTEX_LIMIT};
    return asset_page_load(&asset, 2, loaded);
}

static AssetPage store_page(const UnpackedCluster *clusters, uint32_t count) {
    AssetPage page = {0};
    assert_ok(asset_page_store(spill, &page, words, pack_page(clusters, count, words), count));
    return page;
}

static void packs_the_worked_example(void **state) {
    UnpackedCluster cluster = {
        .vertex_count = 3,
        .triangle_count = 2,
        .flags = CLUSTER_HAS_UV0 | CLUSTER_HAS_FACE_IDS,
        .normal_bits = 4,
        .uv_fraction_bits = {8},
        .lod_sphere = {1, 2, -2, 0.5F},
        .child_page = NO_PAGE,
        .cone = 0x7F000000,
        .id = 9,
        .corners = {{0, 1, 2}, {2, 1, 0}},
        .face_states = {{5}, {6}},
        .face_ids = {70, 71},
        .positions = {{100, 200, 300}, {115, 200, 300}, {101, 200, 309}},
        .normals = {{1, 2}, {3, 4}, {5, 6}},
        .uvs = {{{-3, 7}, {12, 7}, {-1, 7}}},
    };
    /* clang-format off */
    const uint32_t expected[] = {
        100, 200, 300, 0x04020203, 15, 0, 9, 0x120010,
        0x3F800000, 0x40000000, 0xC0000000, 0x3F000000, 0, 0xFFFFFFFF, 0x7F000000, 9,
        0x501, 0x602,               /* ranges */
        0xFFFFFFFD, 7, 0x080004,    /* UV header: 4 bits of u, none of v */
        0x10408080, 0,              /* 1 << 7 | 2 << 14 | 2 << 21 | 1 << 28, and 10 more bits */
        0x910F00,                   /* a hex digit each of x and z */
        0x65F43021, 0x2,            /* a hex digit each of normal x, normal y and u */
        70, 71,
        0, 0, 0, 0,
    };
    /* clang-format on */
    assert_int_equal(pack_page(&cluster, 1, words), COUNT_OF(expected));
    assert_memory_equal(words, expected, sizeof expected);
}

static void packs_the_worked_deformation(void **state) {
    UnpackedCluster cluster = {
        .vertex_count = 3,
        .triangle_count = 1,
        .flags = CLUSTER_HAS_DEFORMATION,
        .normal_bits = 4,
        .corners = {{0, 1, 2}},
        .positions = {{0, 0, 0}, {1, 0, 15}, {2, 0, 3}},
        .normals = {{1, 2}, {3, 4}, {5, 6}},
        .is_skinned = true,
        .is_morphed = true,
        .morph_reach = 2,
        .skins = {{{7, 7, 7, 7}, {0xFFFF}}, {{7, 3, 7, 7}, {0xC000, 0x3FFF}}, {{3, 3, 3, 3}, {0xFFFF}}},
        .morph_vertices = {10, 11, 12},
    };
    /* clang-format off */
    const uint32_t expected[] = {
        0x10002, 0x40000000,
        0x70007, 0x70007, 0x0000FFFF, 0, 10,
        0x30007, 0x70007, 0x3FFFC000, 0, 11,
        0x30003, 0x30003, 0x0000FFFF, 0, 12,
        0x007F0003, 0xFF00FF33, /* x from a half, rounded down, and z from a fifth */
        0x00000007, 0xFF008000, /* x up to a half, rounded up */
        0x654321,               /* normals */
    };
    /* clang-format on */
    pack_page(&cluster, 1, words);
    assert_memory_equal(words + CLUSTER_WORDS + 3, expected, sizeof expected); /* past range, triangle and positions */
}

static void unpacking_undoes_packing(void **state) {
    Random random = {1};
    for (int round = 0; round < 1000; round++) {
        UnpackedCluster cluster;
        UnpackedCluster unpacked = {0};
        random_cluster(&random, &cluster);
        assert_int_equal(cluster_pack(&cluster, words, words + CLUSTER_WORDS), cluster_data_words(&cluster));
        cluster_unpack(words, 0, &unpacked);
        assert_memory_equal(&unpacked, &cluster, sizeof cluster);
    }
}

static void octahedral_codes_stay_close(void **state) {
    Random random = {2};
    for (int round = 0; round < 20000; round++) {
        uint32_t bits = random_size(&random, 4, 15);
        Vec3 direction = {0};
        direction.x = (float)random_between(&random, -1, 1);
        direction.y = (float)random_between(&random, -1, 1);
        direction.z = (float)random_between(&random, -1, 1);
        uint16_t code[2];
        octahedral_encode(direction, bits, code);
        Vec3 miss = vec3_sub(octahedral_decode(code, bits), vec3_normalize(direction));
        assert_true(vec3_length(miss) < 2.2F / (float)((1 << (bits - 1)) - 1));
    }
    const Vec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    for (size_t i = 0; i < COUNT_OF(axes); i++) {
        uint16_t code[2];
        octahedral_encode(axes[i], 8, code);
        assert_true(vec3_length(vec3_sub(octahedral_decode(code, 8), axes[i])) == 0);
    }
}

static void loading_gives_the_stored_words(void **state) {
    Random random = {3};
    static UnpackedCluster clusters[MAX_CLUSTERS];
    for (int round = 0; round < 500; round++) {
        uint32_t count = random_size(&random, 1, MAX_CLUSTERS);
        for (uint32_t i = 0; i < count; i++) {
            random_cluster(&random, &clusters[i]);
            if (random_below(&random, 4) == 0)
                clusters[i] = sample_patch(random_size(&random, 1, 8), clusters[i].flags & ~CLUSTER_HAS_DEFORMATION, i);
        }
        AssetPage page = store_page(clusters, count);
        assert_ok(load_page(page, MATERIAL_LIMIT));
        assert_memory_equal(loaded, words, page.word_count * sizeof *words);
        spill_drop(spill, &page.stored);
    }
}

static void a_smooth_surface_shrinks_to_a_quarter(void **state) {
    static UnpackedCluster clusters[40];
    for (uint32_t i = 0; i < COUNT_OF(clusters); i++)
        clusters[i] = sample_patch(8, 0, i);
    AssetPage page = store_page(clusters, COUNT_OF(clusters));
    assert_true(page.stored_bytes < page.word_count);
    spill_drop(spill, &page.stored);
}

static void storing_refuses_words_that_would_not_come_back(void **state) {
    UnpackedCluster cluster = sample_patch(2, 0, 0);
    uint32_t word_count = pack_page(&cluster, 1, words);
    words[word_count - 1] = 1;
    assert_fails(asset_page_store(spill, &(AssetPage){0}, words, word_count, 1), SCREE_ERROR_ARGUMENT, "not laid out");
}

#define assert_cluster_refused(change, text)                                                                           \
    do {                                                                                                               \
        UnpackedCluster cluster = sample_patch(2, CLUSTER_HAS_UV0, 0);                                                 \
        (change);                                                                                                      \
        AssetPage page = store_page(&cluster, 1);                                                                      \
        assert_fails(load_page(page, 2), SCREE_ERROR_FORMAT, text);                                                    \
        spill_drop(spill, &page.stored);                                                                               \
    } while (0)

static void make_parent(UnpackedCluster *cluster, uint32_t child_page) {
    cluster->id = 1U << CLUSTER_LEVEL_SHIFT;
    cluster->error = 1;
    cluster->child_page = child_page;
}

static void set_face_state(UnpackedCluster *cluster, FaceState face_state) {
    cluster->flags |= CLUSTER_HAS_FACE_STATES;
    cluster->face_states[3] = face_state;
}

static void set_skin(UnpackedCluster *cluster, VertexSkin skin) {
    sample_deform(cluster, 2, 0);
    cluster->skins[4] = skin;
}

static void loading_refuses_what_shaders_cannot_use(void **state) {
    assert_cluster_refused(cluster.corners[3][1] = 9, "vertex or triangle that does not exist");
    assert_cluster_refused(cluster.face_states[7].material = 2, "material 2");
    assert_cluster_refused(cluster.positions[4][1] = 1U << POSITION_BITS, "channel 1");
    assert_cluster_refused(cluster.uvs[0][8][0] = INT32_MAX, "channel 8");
    assert_cluster_refused(cluster.uv_fraction_bits[0] = 32, "precision");
    assert_cluster_refused(cluster.flags |= 65U << CLUSTER_EXPONENT_SHIFT, "impossible scale");
    assert_cluster_refused(cluster.positions[4][2] = -(1 << POSITION_BITS), "channel 2");
    assert_cluster_refused(set_face_state(&cluster, (FaceState){.back_material = 2}), "material 2");
    assert_cluster_refused(set_face_state(&cluster, (FaceState){.member = MESH_LIMIT}), "does not exist");
    assert_cluster_refused(set_face_state(&cluster, (FaceState){.sides = SIDES_TWINNED}), "bad material range");
    assert_cluster_refused(cluster.flags |= CLUSTER_HAS_TWINS, "twins without face states");
    assert_cluster_refused(cluster.lod_sphere[1] = NAN, "sphere or error");
    assert_cluster_refused(cluster.error = 1, "disagree");
    assert_cluster_refused(set_skin(&cluster, (VertexSkin){{0, JOINT_LIMIT}, {65534, 1}}), "joint 60000");
    assert_cluster_refused(set_skin(&cluster, (VertexSkin){{0, 1}, {65535}}), "skin weights");
    assert_cluster_refused(set_skin(&cluster, (VertexSkin){{0, 1}, {1, 65534}}), "skin weights");
    assert_cluster_refused(sample_deform(&cluster, 0, 0), "impossible deformation");
    assert_cluster_refused((sample_deform(&cluster, 0, 1), cluster.morph_reach = NAN), "impossible deformation");
    assert_cluster_refused((sample_deform(&cluster, 0, 1), cluster.morph_vertices[2] = MORPHED_VERTEX_LIMIT),
                           "morphed like");
    assert_cluster_refused(make_parent(&cluster, 3), "children");
    assert_cluster_refused(make_parent(&cluster, 1), "children");
}

static void assert_usable(const AssetPage *page) {
    for (uint32_t i = 0; i < page->cluster_count; i++) {
        UnpackedCluster cluster;
        cluster_unpack(loaded, i, &cluster);
        assert_true(cluster.triangle_count - 1 < CLUSTER_MAX_TRIANGLES);
        for (uint32_t t = 0; t < cluster.triangle_count * 3; t++)
            assert_true(cluster.corners[t / 3][t % 3] < cluster.vertex_count &&
                        cluster.face_states[t / 3].material < 2);
        for (uint32_t v = 0; (cluster.flags & CLUSTER_HAS_DEFORMATION) && v < cluster.vertex_count; v++) {
            for (int k = 0; cluster.is_skinned && k < MESH_MAX_INFLUENCES; k++)
                assert_true(cluster.skins[v].joints[k] < JOINT_LIMIT);
            assert_true(!cluster.is_morphed || cluster.morph_vertices[v] < MORPHED_VERTEX_LIMIT);
        }
    }
    assert_int_equal(loaded[page->word_count - 1], 0);
}

static void altered_streams_are_refused_or_usable(void **state) {
    Random random = {4};
    UnpackedCluster clusters[] = {sample_patch(3, ALL_ATTRIBUTES, 0), sample_patch(5, 0, 1), sample_patch(2, 0, 2)};
    sample_deform(&clusters[2], 3, 5);
    AssetPage page = store_page(clusters, COUNT_OF(clusters));
    int outcomes[2] = {0};
    for (int round = 0; round < 10000; round++) {
        ByteArray coded;
        ByteArray stored;
        assert_ok(compress_expand((Bytes){page.stored.bytes, page.stored_bytes}, PAGE_MAX_CODED_BYTES, 0, &coded));
        for (uint32_t i = random_size(&random, 1, 3); i > 0; i--)
            coded.items[random_below(&random, (uint32_t)coded.count)] ^= 1 << random_below(&random, 8);
        size_t size = round % 8 ? coded.count : random_below(&random, (uint32_t)coded.count);
        assert_ok(compress_pieces(&(Bytes){coded.items, size}, 1, 0, &stored));
        AssetPage altered = page;
        altered.stored = (Blob){.bytes = stored.items, .size = stored.count};
        altered.stored_bytes = (uint32_t)stored.count;
        ScreeResult result = load_page(altered, 2);
        if (result == SCREE_OK)
            assert_usable(&page);
        else
            assert_fails(result, SCREE_ERROR_FORMAT, "page 2: ");
        outcomes[result == SCREE_OK]++;
        free(coded.items);
        free(stored.items);
    }
    assert_true(outcomes[0] > 100 && outcomes[1] > 100);
    spill_drop(spill, &page.stored);
}

static int make_spill(void **state) {
    return spill_create(NULL, UINT64_MAX, &spill) != SCREE_OK;
}

static int free_spill(void **state) {
    spill_destroy(spill);
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packs_the_worked_example),
        cmocka_unit_test(packs_the_worked_deformation),
        cmocka_unit_test(unpacking_undoes_packing),
        cmocka_unit_test(octahedral_codes_stay_close),
        cmocka_unit_test(loading_gives_the_stored_words),
        cmocka_unit_test(a_smooth_surface_shrinks_to_a_quarter),
        cmocka_unit_test(storing_refuses_words_that_would_not_come_back),
        cmocka_unit_test(loading_refuses_what_shaders_cannot_use),
        cmocka_unit_test(altered_streams_are_refused_or_usable),
    };
    return RUN_TESTS(argc, argv, tests, make_spill, free_spill);
}
