/* Saving and opening valid files. */
#include "asset/container.h"
#include "asset/deferred.h"
#include "asset/page_records.h"
#include "asset/texture.h"
#include "sample.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

/* Compares the bytes from one member to another, between which there is no padding. */
#define assert_span_equal(a, b, first, last)                                                                           \
    assert_memory_equal(&(a)->first, &(b)->first, (uintptr_t)(&(a)->last + 1) - (uintptr_t)&(a)->first)
#define assert_items_equal(a, b, count) assert_blocks_equal(a, b, (count) * sizeof *(a))
#define assert_arrays_equal(a, b)                                                                                      \
    (assert_int_equal((a).count, (b).count), assert_items_equal((a).items, (b).items, (a).count))

static void assert_blocks_equal(const void *a, const void *b, size_t size) {
    assert_true(!size || (a && b ? memcmp(a, b, size) == 0 : a == b));
}

static void assert_names_equal(const char *a, const char *b) {
    assert_string_equal(a ? a : "(none)", b ? b : "(none)");
}

static void assert_plain_equal(const PlainMesh *a, const PlainMesh *b) {
    assert_span_equal(a, b, origin, morph_count);
    assert_items_equal(a->positions, b->positions, a->vertex_count);
    assert_items_equal(a->normals, b->normals, a->vertex_count);
    assert_items_equal(a->tangents, b->tangents, a->vertex_count);
    assert_items_equal(a->uvs[0], b->uvs[0], a->vertex_count);
    assert_items_equal(a->uvs[1], b->uvs[1], a->vertex_count);
    assert_items_equal(a->colors, b->colors, a->vertex_count);
    assert_items_equal(a->joints, b->joints, a->vertex_count);
    assert_items_equal(a->weights, b->weights, a->vertex_count);
    assert_items_equal(a->indices, b->indices, (size_t)a->triangle_count * 3);
    assert_items_equal(a->face_ids, b->face_ids, a->triangle_count);
    assert_items_equal(a->parts, b->parts, a->part_count);
    for (uint32_t i = 0; i < a->morph_count; i++) {
        assert_items_equal(a->morphs[i].positions, b->morphs[i].positions, a->vertex_count);
        assert_items_equal(a->morphs[i].normals, b->morphs[i].normals, a->vertex_count);
        assert_items_equal(a->morphs[i].tangents, b->morphs[i].tangents, a->vertex_count);
    }
}

static void assert_animations_equal(const AssetAnimation *a, const AssetAnimation *b) {
    assert_names_equal(a->name, b->name);
    assert_int_equal(a->channel_count, b->channel_count);
    for (uint32_t i = 0; i < a->channel_count; i++) {
        const AssetChannel *channel = &a->channels[i];
        size_t per_key = (size_t)channel->width * (channel->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
        assert_span_equal(channel, &b->channels[i], node, width);
        assert_items_equal(channel->times, b->channels[i].times, channel->key_count);
        assert_items_equal(channel->values, b->channels[i].values, channel->key_count * per_key);
    }
}

/* Loops over two arrays of equal length, with `x` and `y` pointing at their items. */
#define FOR_PAIRS(Type, a, b)                                                                                          \
    assert_int_equal((a).count, (b).count);                                                                            \
    for (const Type *x = (a).items, *y = (b).items; x != (a).items + (a).count; x++, y++)

static void assert_part_trees_equal(const PartTree *a, const PartTree *b) {
    FOR_PAIRS(NamedPart, a->parts, b->parts) {
        assert_string_equal(part_tree_name(a, x->name), part_tree_name(b, y->name));
        assert_span_equal(x, y, depth, range_count);
    }
    assert_arrays_equal(a->runs, b->runs);
    FOR_PAIRS(uint32_t, a->mesh_names, b->mesh_names) {
        assert_string_equal(part_tree_name(a, *x), part_tree_name(b, *y));
    }
}

static void assert_textures_equal(const ScreeAsset *a, const ScreeAsset *b) {
    FOR_PAIRS(MaterialTextures, a->textures.materials, b->textures.materials) {
        assert_items_equal(x->of_map, y->of_map, MAP_KIND_COUNT);
    }
    TexelCache *cache = NULL;
    assert_ok(texel_cache_create(1 << 20, &cache));
    FOR_PAIRS(AssetTexture, a->textures.list, b->textures.list) {
        assert_names_equal(x->name, y->name);
        assert_span_equal(x, y, width, is_mask);
        uint32_t texture = (uint32_t)(x - a->textures.list.items);
        for (uint32_t mip = 0; mip < texture_mip_count(x); mip++) {
            uint8_t texels[2][SAMPLE_TEXTURE_HEIGHT][SAMPLE_TEXTURE_WIDTH][4] = {0};
            TexelRect all = {mip, 0, 0, texture_mip_size(x->width, mip), texture_mip_size(x->height, mip)};
            for (int i = 0; i < 2; i++)
                assert_ok(texel_cache_read(cache, i ? b : a, texture, all, **texels[i], sizeof **texels));
            assert_memory_equal(texels[0], texels[1], sizeof *texels);
        }
    }
    texel_cache_destroy(cache);
}

static void assert_descriptions_equal(const SceneDescription *a, const SceneDescription *b) {
    assert_part_trees_equal(&a->names, &b->names);
    FOR_PAIRS(AssetMaterial, a->materials, b->materials) {
        assert_span_equal(x, y, factors.base_color, factors.unlit);
        assert_items_equal(x->maps, y->maps, MAP_KIND_COUNT);
    }
    FOR_PAIRS(AssetSceneNode, a->nodes, b->nodes) {
        assert_span_equal(x, y, parent, has_matrix);
        assert_span_equal(x, y, matrix, weight_count);
        assert_items_equal(x->weights, y->weights, x->weight_count);
    }
    FOR_PAIRS(AssetInstance, a->instances, b->instances) {
        assert_span_equal(x, y, transform, skin);
    }
    FOR_PAIRS(AssetSkin, a->skins, b->skins) {
        assert_int_equal(x->joint_count, y->joint_count);
        assert_items_equal(x->joints, y->joints, x->joint_count);
        assert_items_equal(x->inverse_binds, y->inverse_binds, x->joint_count);
    }
    FOR_PAIRS(AssetAnimation, a->animations, b->animations) {
        assert_animations_equal(x, y);
    }
    FOR_PAIRS(AssetCamera, a->cameras, b->cameras) {
        assert_span_equal(x, y, camera, node);
    }
    FOR_PAIRS(AssetLight, a->lights, b->lights) {
        assert_true(x->light.kind == y->light.kind && x->node == y->node);
        assert_span_equal(x, y, light.position, light.outer_degrees);
    }
}

static void assert_file_holds(const char *path, const ScreeAsset *a) {
    ScreeAsset *b = NULL;
    assert_ok(asset_file_open(path, &b));
    assert_ok(asset_load_all(b));
    assert_descriptions_equal(&a->description, &b->description);
    assert_textures_equal(a, b);
    FOR_PAIRS(AssetMesh, a->meshes, b->meshes) {
        assert_span_equal(x, y, grid_origin, level_count);
        assert_plain_equal(&x->plain, &y->plain);
    }
    assert_arrays_equal(a->levels, b->levels);
    assert_arrays_equal(a->nodes, b->nodes);
    assert_arrays_equal(a->members, b->members);
    assert_span_equal(a, b, root_page_count, has_baked_colors);
    assert_int_equal(asset_page_count(a), asset_page_count(b));
    for (uint32_t page = 0; page < asset_page_count(a); page++) {
        static uint32_t words[2][PAGE_WORDS];
        assert_ok(asset_page_load(a, page, words[0]));
        assert_ok(asset_page_load(b, page, words[1]));
        const AssetPage *x = asset_page(a, page), *y = asset_page(b, page);
        assert_span_equal(x, y, word_count, parent_count);
        assert_items_equal(asset_page_parents(a, page), asset_page_parents(b, page), x->parent_count);
        assert_items_equal(words[0], words[1], x->word_count);
    }
    scree_asset_destroy(b);
}

static int make_sample(void **state) {
    *state = sample_asset(1);
    return 0;
}

static int destroy_sample(void **state) {
    scree_asset_destroy(*state);
    return 0;
}

static void version_1_still_opens(void **state) {
    part_tree_free(&((ScreeAsset *)*state)->description.names);
    assert_file_holds(source_path("tests/asset/version1.scree").text, *state);
}

static void version_2_still_opens(void **state) {
    ScreeAsset *asset = sample_asset(2);
    assert_file_holds(source_path("tests/asset/version2.scree").text, asset);
    assert_int_equal(scree_asset_info(asset).meshes, 5);
    scree_asset_destroy(asset);
}

static void version_3_still_opens(void **state) {
    ScreeAsset *asset = sample_asset(3);
    assert_true(asset->page_totals.node_pages == 1 && asset->textures.tile_count > 0);
    assert_file_holds(source_path("tests/asset/version3.scree").text, asset);
    scree_asset_destroy(asset);
}

static void version_4_still_opens(void **state) {
    ScreeAsset *asset = sample_asset(4);
    assert_true(asset_mesh_repeats_plain(&asset->meshes.items[1]));
    assert_file_holds(source_path("tests/asset/version4.scree").text, asset);
    scree_asset_destroy(asset);
}

static void version_1_has_no_corner_order_when_saved_again(void **state) {
    TestPath path = scratch_path("old.scree");
    ScreeAsset *assets[2] = {0};
    assert_ok(asset_file_open(source_path("tests/asset/version1.scree").text, &assets[0]));
    assert_ok(scree_asset_save(assets[0], path.text, NULL));
    assert_ok(asset_file_open(path.text, &assets[1]));
    for (int i = 0; i < 2; i++) {
        assert_true(assets[i]->has_face_ids && !assets[i]->has_corner_order);
        scree_asset_destroy(assets[i]);
    }
}

static void describes_an_opened_file(void **state) {
    TestPath path = source_path("tests/asset/version1.scree");
    ScreeAsset *asset = NULL;
    MappedFile file;
    assert_ok(asset_file_open(path.text, &asset));
    assert_ok(file_map(path.text, &file));
    ScreeAssetInfo info = scree_asset_info(asset);
    ScreeAssetInfo expected = {194 + 194 + 5, 194 + 5, 4, 3, 2, 1, {{-1, -2, 1}, {35.5, 30, 10.5}}, true, 6, 2, 16, 3};
    assert_span_equal(&info, &expected, triangles, face_ids);
    assert_span_equal(&info, &expected, clusters, pages);
    assert_int_equal(info.file_bytes, file.size);
    ScreeCamera camera;
    assert_ok(scree_asset_camera(asset, 0, &camera));
    assert_true(camera.fov_degrees == 45);
    assert_fails(scree_asset_camera(asset, 1, &camera), SCREE_ERROR_ARGUMENT, "no camera 1");
    file_unmap(&file);
    scree_asset_destroy(asset);
}

static void saving_an_opened_file_over_itself_gives_the_same_bytes(void **state) {
    TestPath path = scratch_path("again.scree");
    ScreeAsset *opened = NULL;
    MappedFile files[2];
    assert_ok(scree_asset_save(*state, path.text, NULL));
    assert_ok(file_map(path.text, &files[0]));
    assert_ok(asset_file_open(path.text, &opened));
    assert_ok(scree_asset_save(opened, path.text, NULL));
    assert_ok(file_map(path.text, &files[1]));
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].bytes, files[1].bytes, files[0].size);
    assert_file_holds(path.text, opened);
    file_unmap(&files[0]);
    file_unmap(&files[1]);
    scree_asset_destroy(opened);
}

static void captured_colors_stay_marked(void **state) {
    ScreeAsset *asset = *state, *opened = NULL;
    TestPath path = scratch_path("scan.scree");
    for (int is_captured = 0; is_captured < 2; is_captured++) {
        asset->description.has_captured_colors = is_captured;
        assert_ok(scree_asset_save(asset, path.text, NULL));
        assert_ok(asset_file_open(path.text, &opened));
        assert_int_equal(scree_asset_info(opened).has_captured_colors, is_captured);
        scree_asset_destroy(opened);
    }
}

static void an_image_is_saved_without_its_folders(void **state) {
    const char *const NAMES[][2] = {{"/home/ada/scan/skin.png", "skin.png"},
                                    {"C:\\Users\\ada\\skin.png", "skin.png"},
                                    {"%2Fhome%2Fada%5cskin.png", "skin.png"},
                                    {"\\\\server\\ada/maps\\a b.jpg", "a b.jpg"},
                                    {"/home/ada/", ""}};
    TestPath path = scratch_path("named.scree");
    ScreeAsset *old = sample_asset(3), *opened = NULL;
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        old->textures.list.items[0].name = NAMES[i][0];
        assert_ok(scree_asset_save(old, path.text, NULL));
        assert_string_equal(old->textures.list.items[0].name, NAMES[i][0]);
        assert_ok(asset_file_open(path.text, &opened));
        assert_string_equal(opened->textures.list.items[0].name, NAMES[i][1]);
        scree_asset_destroy(opened);
    }
    scree_asset_destroy(old);
}

static void random_descriptions_come_back(void **state) {
    Random random = {1};
    SceneDescription *description = &((ScreeAsset *)*state)->description;
    TestPath path = scratch_path("random.scree");
    for (uint32_t more = 1; more < 50000; more *= 6) {
        for (uint32_t i = 0; i < more; i++) {
            AssetSceneNode node = {.parent = random_below(&random, (uint32_t)description->nodes.count),
                                   .rotation = {0, 0, 0, 1}};
            node.has_matrix = random_below(&random, 50) == 0;
            AssetInstance instance = {.node = node.parent, .skin = NO_INDEX};
            for (int k = 0; k < 12; k++)
                instance.transform.rows[k / 4][k % 4] = node.translation[k % 3] = random_between(&random, -1e7, 1e7);
            assert_ok(ARRAY_PUSH(description->nodes, node));
            assert_ok(ARRAY_PUSH(description->instances, instance));
        }
        assert_ok(scree_asset_save(*state, path.text, NULL));
        assert_file_holds(path.text, *state);
    }
}

static void a_grid_of_instances_takes_under_a_byte_each(void **state) {
    const uint32_t side = 300;
    ScreeAsset *asset = *state;
    for (uint32_t z = 0; z < side; z++) {
        for (uint32_t x = 0; x < side; x++) {
            ScreeTransform transform = scree_transform_compose((double[]){x * 1.5, 0, z * 1.5}, NULL, NULL);
            assert_ok(ARRAY_PUSH(asset->description.instances, (AssetInstance){transform, 0, NO_INDEX, NO_INDEX}));
        }
    }
    TestPath path = scratch_path("grid.scree");
    MappedFile file;
    assert_ok(scree_asset_save(asset, path.text, NULL));
    assert_file_holds(path.text, asset);
    assert_ok(file_map(path.text, &file));
    assert_true(file.size < (size_t)side * side);
    file_unmap(&file);
}

static void assert_only_the_old_file(const char *name) {
    glob_t found = {0};
    assert_int_equal(glob(scratch_path("*.part").text, 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
    MappedFile file;
    assert_ok(file_map(scratch_path(name).text, &file));
    assert_true(file.size == 3 && memcmp(file.bytes, "old", 3) == 0);
    file_unmap(&file);
}

typedef struct Watcher {
    int calls_left;
    double fraction;
} Watcher;

static bool watch(void *user, double fraction) {
    Watcher *watcher = user;
    assert_true(fraction >= watcher->fraction);
    watcher->fraction = fraction;
    return watcher->calls_left-- > 0;
}

static void cancelling_at_any_report_leaves_the_old_file(void **state) {
    TestPath path = scratch_file("cancelled.scree", "old", 3);
    Watcher watcher = {0};
    for (int calls = 0;; calls++) {
        watcher = (Watcher){calls, 0};
        ScreeResult result = scree_asset_save(*state, path.text, &(ScreeCookDesc){.progress = {watch, &watcher}});
        if (watcher.calls_left >= 0)
            break;
        assert_fails(result, SCREE_ERROR_CANCELLED, "cancelled.scree: saving was cancelled");
        assert_only_the_old_file("cancelled.scree");
    }
    assert_true(watcher.fraction == 1);
    assert_file_holds(path.text, *state);
}

static void a_full_disk_leaves_the_old_file(void **state) {
    TestPath path = scratch_file("full.scree", "old", 3);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    ScreeResult result = scree_asset_save(*state, path.text, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_fails(result, SCREE_ERROR_IO, "full.scree: cannot write: ");
    assert_only_the_old_file("full.scree");
}

static void a_file_cut_while_open_fails_to_load(void **state) {
    static uint32_t words[PAGE_WORDS];
    TestPath path = scratch_path("shrinking.scree");
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_save(*state, path.text, NULL));
    assert_ok(asset_file_open(path.text, &asset));
    assert_int_equal(truncate(path.text, (off_t)asset_page(asset, 1)->file_offset + 5), 0);
    assert_ok(asset_page_load(asset, 0, words));
    assert_fails(asset_page_load(asset, 1, words), SCREE_ERROR_IO,
                 "shrinking.scree: page 1: cannot read: the file was cut short");
    scree_asset_destroy(asset);
}

/* The linker sends the library's calls here. The call that finds the countdown at zero fails. */
static long allocations_left = -1;

void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);

void *__wrap_calloc(size_t count, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return allocations_left-- == 0 ? NULL : __real_realloc(block, size);
}

static ScreeResult open_recode_and_save(const char *from, const char *to) {
    static uint32_t words[PAGE_WORDS];
    ScreeAsset *asset = NULL;
    TRY(asset_file_open(from, &asset));
    AssetPage page = *asset_page(asset, 1);
    ScreeResult result = asset_page_load(asset, 1, words);
    if (result == SCREE_OK)
        result = spill_create(NULL, UINT64_MAX, &asset->spill);
    if (result == SCREE_OK)
        result = asset_page_store(asset->spill, &page, words, page.word_count, page.cluster_count);
    spill_drop(asset->spill, &page.stored);
    if (result == SCREE_OK)
        result = scree_asset_save(asset, to, NULL);
    scree_asset_destroy(asset);
    return result;
}

static void any_failed_allocation_is_reported(void **state) {
    TestPath path = scratch_file("starved.scree", "old", 3);
    TestPath whole = scratch_path("whole.scree");
    assert_ok(scree_asset_save(*state, whole.text, NULL));
    long successes = 0;
    for (;; successes++) {
        allocations_left = successes;
        ScreeResult result = open_recode_and_save(whole.text, path.text);
        bool failed = allocations_left < 0;
        allocations_left = -1;
        if (!failed)
            break;
        assert_fails(result, SCREE_ERROR_MEMORY, "out of memory");
        assert_only_the_old_file("starved.scree");
    }
    assert_true(successes > 100);
    assert_file_holds(path.text, *state);
}

#define WITH_SAMPLE(test) cmocka_unit_test_setup_teardown(test, make_sample, destroy_sample)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        WITH_SAMPLE(version_1_still_opens),
        cmocka_unit_test(version_2_still_opens),
        cmocka_unit_test(version_3_still_opens),
        cmocka_unit_test(version_4_still_opens),
        cmocka_unit_test(version_1_has_no_corner_order_when_saved_again),
        cmocka_unit_test(describes_an_opened_file),
        WITH_SAMPLE(saving_an_opened_file_over_itself_gives_the_same_bytes),
        WITH_SAMPLE(captured_colors_stay_marked),
        cmocka_unit_test(an_image_is_saved_without_its_folders),
        WITH_SAMPLE(random_descriptions_come_back),
        WITH_SAMPLE(a_grid_of_instances_takes_under_a_byte_each),
        WITH_SAMPLE(cancelling_at_any_report_leaves_the_old_file),
        WITH_SAMPLE(a_full_disk_leaves_the_old_file),
        WITH_SAMPLE(a_file_cut_while_open_fails_to_load),
        WITH_SAMPLE(any_failed_allocation_is_reported),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
