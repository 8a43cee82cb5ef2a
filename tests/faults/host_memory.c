/* Each allocation fails in turn, on the way from a file to an asset. */
#include "host_sweep.h"

#include "base/file.h"
#include "base/folder.h"
#include "cook/cook.h"
#include "cook/scan.h"
#include "cook/textured.h"
#include "import/gltf_model.h"
#include "import/image.h"
#include "render/draft.h"
#include "support/model_files.h"
#include "support/shapes.h"

#include <scree/poses.h>

#include <scree/asset.h>

#include <stdatomic.h>
#include <stdio.h>
#include <sys/stat.h>

static atomic_uint wrong_warnings;

/* Trouble with the cache is at most a warning, and nothing else may become one. */
static void judge_warning(void *user, const char *message) {
    if (strstr(message, "not cached") && strstr(message, "memory"))
        return;
    print_error("%s\n", message);
    wrong_warnings++;
}

static const ScreeCookDesc COOKING = {.threads = 2, .face_ids = true, .logger = {judge_warning}};

static void compare_file(HostSweep *sweep, const char *path) {
    MappedFile file;
    assert_ok(file_map(path, &file));
    host_sweep_compare(sweep, file.bytes, file.size);
    file_unmap(&file);
}

/* An asset that did come back saves as the same file as ever. */
static void judge_asset(HostSweep *sweep, ScreeResult result, ScreeAsset *asset) {
    host_sweep_disarm(sweep);
    assert_int_equal(atomic_exchange(&wrong_warnings, 0), 0);
    if (host_sweep_failed(sweep, result)) {
        assert_null(asset);
        return;
    }
    TestPath path = scratch_path("judged.scree");
    assert_ok(scree_asset_save(asset, path.text, NULL));
    scree_asset_destroy(asset);
    compare_file(sweep, path.text);
}

static void open_once(HostSweep *sweep, const char *path, const ScreeCookDesc *desc) {
    ScreeAsset *asset = (ScreeAsset *)sweep; /* anything but NULL */
    host_sweep_arm(sweep);
    ScreeResult result = scree_asset_open(path, desc, &asset);
    judge_asset(sweep, result, asset);
}

static void sweep_opening(TestPath path) {
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);)
        open_once(&sweep, path.text, &COOKING);
}

static void opening_gltf(void **state) {
    sweep_opening(write_sample_glb());
}

static void opening_obj(void **state) {
    sweep_opening(write_sample_obj());
}

static void opening_ply(void **state) {
    sweep_opening(write_sample_ply());
}

static void opening_stl(void **state) {
    sweep_opening(write_sample_stl());
}

static void opening_a_folder_through_the_cache(void **state) {
    TestPath folder = scratch_path("tiles"), cache = scratch_path("tiles/.cache");
    assert_int_equal(mkdir(folder.text, 0700) | mkdir(cache.text, 0700), 0);
    const char *const texts[] = {"newmtl m\n", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
                                 "o far\nv 5 0 0\nv 6 0 0\nv 5 1 0\nf 1 2 3\n"};
    const char *const names[] = {"tiles/m.mtl", "tiles/a.obj", "tiles/b.obj"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        scratch_file(names[i], texts[i], strlen(texts[i]));
    sweep_opening(folder);
    ScreeCookDesc desc = COOKING;
    desc.cache_folder = cache.text;
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);)
        open_once(&sweep, folder.text, &desc);
}

#ifdef SCREE_HAS_DRACO
size_t encode_draco_triangle(const float *positions, bool sequential, uint8_t *out);

static void opening_draco(void **state) {
    uint8_t packed[1024];
    model_view(*state, packed, encode_draco_triangle((float[]){1, 0, 0, 0, 2, 0, 0, 0, 3}, false, packed), "");
    model_accessor(*state, "'type':'VEC3','componentType':5126,'count':3");
    assert_ok(model_read(*state, "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'extensions':"
                                 "{'KHR_draco_mesh_compression':{'bufferView':0,'attributes':{'POSITION':0}}}}]}]"));
    sweep_opening(scratch_path("model.glb"));
}
#endif

static void decoding_images(void **state) {
    write_sample_glb();
    for (const char *const *name = (const char *[]){"color.png", "rough.jpg", "emissive.webp", NULL}; *name; name++) {
        MappedFile file;
        assert_ok(file_map(scratch_path(*name).text, &file));
        for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
            Image image;
            host_sweep_arm(&sweep);
            if (host_sweep_failed(&sweep, image_decode(&(AssetImage){.bytes = file.bytes, .size = file.size}, &image)))
                assert_null(image.rgba);
            else
                host_sweep_compare(&sweep, image.rgba, (size_t)image.width * image.height * 4);
            host_sweep_disarm(&sweep);
            free(image.rgba);
        }
        file_unmap(&file);
    }
}

static void sweep_cooking(Shape shape) {
    ScreeMeshDesc mesh = shape_desc(&shape);
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        ScreeAsset *asset = (ScreeAsset *)&sweep;
        host_sweep_arm(&sweep);
        ScreeResult result = scree_asset_from_mesh(&mesh, NULL, &COOKING, &asset);
        judge_asset(&sweep, result, asset);
    }
    shape_free(&shape);
}

/* Two tiles whose faces are doubled, and a curved label on them. */
static Source layered_tiles(void) {
    Draft draft = {0};
    Paint paints[] = {draft_material(&draft, (uint8_t[]){200, 200, 200}, true),
                      draft_material(&draft, (uint8_t[]){200, 0, 0}, true)};
    for (uint32_t mesh = 0; mesh < 3; mesh++) {
        for (uint32_t side = 0; side < (mesh < 2 ? 2 : 1); side++) {
            Shape shape = draft_grid(4, 4);
            for (Vec3 *at = shape.positions; at < shape.positions + shape.vertex_count; at++)
                *at = (Vec3){at->x * (side ? -1.0F : 1.0F) + (mesh == 1 ? 2.0F : 0),
                             (mesh == 2 ? 0.002F : 0) - at->z * at->z / 4, at->z};
            draft_add(&draft, shape, paints[mesh == 2]);
        }
        draft_end_mesh(&draft, (DVec3){0});
    }
    return draft_finish(&draft);
}

static void cooking_tiles_and_layers(void **state) {
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        Source source = layered_tiles();
        ScreeAsset *asset = NULL;
        host_sweep_arm(&sweep);
        ScreeResult result = cook_source(&source, &COOKING, &asset);
        assert_true(!asset || (asset->members.count == 2 && asset->has_normal_offsets));
        judge_asset(&sweep, result, asset);
    }
}

static void baking_colors(void **state) {
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        Source source = scan_make((ScanDesc){.charts = 8, .chart_cells = 1, .chart_texels = 8, .atlases = 1});
        ScreeAsset *asset = NULL;
        host_sweep_arm(&sweep);
        ScreeResult result = cook_source(&source, &COOKING, &asset);
        assert_true(!asset || asset->has_baked_colors);
        judge_asset(&sweep, result, asset);
    }
}

static void cooking(void **state) {
    Shape charts = shape_terrain(10);
    shape_fragment_uvs(&charts, 2);
    sweep_cooking(charts);
    sweep_cooking(shape_bush(70, 0.1F));
    if (host_sweep_is_thorough()) {
        sweep_cooking(shape_sphere(20, 0.2F));
        sweep_cooking(shape_terrain(48));
    }
}

static size_t count_files(const char *folder, bool removes) {
    FolderListing listing;
    assert_ok(folder_list(folder, "", &listing));
    size_t count = listing.files.count;
    for (size_t i = 0; removes && i < count; i++)
        assert_int_equal(remove(listing.files.items[i].path), 0);
    folder_listing_free(&listing);
    return count;
}

static TestPath make_folder(const char *name) {
    TestPath folder = scratch_path(name);
    assert_int_equal(mkdir(folder.text, 0700), 0);
    return folder;
}

static void saving_and_opening_scree(void **state) {
    TestPath folder = make_folder("saved"), path = scratch_path("saved/model.scree");
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_open(write_sample_glb().text, NULL, &asset));
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        count_files(folder.text, true);
        host_sweep_arm(&sweep);
        if (host_sweep_failed(&sweep, scree_asset_save(asset, path.text, NULL))) {
            assert_int_equal(count_files(folder.text, false), 0);
            assert_ok(scree_asset_save(asset, path.text, NULL));
        }
        host_sweep_disarm(&sweep);
        compare_file(&sweep, path.text);
    }
    scree_asset_destroy(asset);
    sweep_opening(path);
}

static void filling_and_reading_the_cache(void **state) {
    TestPath folder = make_folder("cache"), path = write_sample_obj();
    ScreeCookDesc desc = COOKING;
    desc.cache_folder = folder.text;
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        count_files(folder.text, true);
        open_once(&sweep, path.text, &desc);
        if (count_files(folder.text, false) > 1) { /* whatever it left beside its lock is good */
            ScreeAsset *asset = NULL;
            ScreeResult result = scree_asset_open(path.text, &desc, &asset);
            judge_asset(&(HostSweep){.failing = 1, .fingerprint = sweep.fingerprint}, result, asset);
        }
    }
    ScreeAsset *cached = NULL;
    assert_ok(scree_asset_open(path.text, &desc, &cached));
    scree_asset_destroy(cached);
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);)
        open_once(&sweep, path.text, &desc);
}

static void reading_poses(void **state) {
    static const char cameras[] = "1 PINHOLE 64 48 40 40 32 24\n", images[] = "1 1 0 0 0 1 2 3 1 a.jpg\n";
    static const char frames[] = "{\"x_fov\": 90, \"frames\": [{\"file_path\": \"color\", \"transform_matrix\": "
                                 "[[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3]]}]}";
    write_sample_glb(); /* and color.png, which gives the size */
    scratch_file("cameras.txt", cameras, strlen(cameras));
    TestPath paths[] = {scratch_file("images.txt", images, strlen(images)),
                        scratch_file("transforms.json", frames, strlen(frames))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
            ScreePoses *poses = (ScreePoses *)&sweep;
            host_sweep_arm(&sweep);
            if (host_sweep_failed(&sweep, scree_poses_open(paths[i].text, NULL, &poses)))
                assert_null(poses);
            else
                host_sweep_compare(&sweep, &scree_poses_items(poses)->camera, sizeof(ScreeCamera));
            host_sweep_disarm(&sweep);
            scree_poses_destroy(poses);
        }
    }
}

/* A JPEG atlas with lossy tiles, and a mask. */
static void cooking_and_reading_textures(void **state) {
    Image image = image_photograph(130, 16);
    for (HostSweep sweep = {0}; host_sweep_next(&sweep);) {
        Source source = textured_with(image, 90);
        AssetMaterial *material = source.description.materials.items;
        material->maps[MAP_EMISSIVE].image = 0;
        material->maps[MAP_EMISSIVE].transform[0][0] = material->maps[MAP_EMISSIVE].transform[1][1] = 0.4F;
        material->maps[MAP_BASE_COLOR].image = textured_add_image(&source, (Image){4, 4, image.rgba}, 0);
        material->factors.alpha_mode = SCREE_ALPHA_MASK;
        material->factors.alpha_cutoff = 0.5F;
        ScreeAsset *asset = NULL;
        TexelCache *cache = NULL;
        uint8_t texels[130 * 4];
        host_sweep_arm(&sweep);
        ScreeResult result = cook_source(&source, &COOKING, &asset);
        if (result == SCREE_OK)
            result = texel_cache_create(1 << 20, &cache);
        for (uint32_t i = 0; i < 2 && result == SCREE_OK; i++)
            result = texel_cache_read(cache, asset, i, (TexelRect){0, 0, 0, i ? 130 : 4, 1}, texels, sizeof texels);
        texel_cache_destroy(cache);
        if (result != SCREE_OK) {
            scree_asset_destroy(asset);
            asset = NULL;
        }
        judge_asset(&sweep, result, asset);
    }
    free(image.rgba);
}

static void opening_an_old_file_with_images(void **state) {
    sweep_opening(source_path("tests/asset/version1.scree"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opening_stl),
        cmocka_unit_test(opening_a_folder_through_the_cache),
        cmocka_unit_test(opening_ply),
        cmocka_unit_test(opening_obj),
        cmocka_unit_test(opening_gltf),
#ifdef SCREE_HAS_DRACO
        MODEL_TEST(opening_draco),
#endif
        cmocka_unit_test(decoding_images),
        cmocka_unit_test(reading_poses),
        cmocka_unit_test(cooking),
        cmocka_unit_test(cooking_tiles_and_layers),
        cmocka_unit_test(baking_colors),
        cmocka_unit_test(cooking_and_reading_textures),
        cmocka_unit_test(opening_an_old_file_with_images),
        cmocka_unit_test(saving_and_opening_scree),
        cmocka_unit_test(filling_and_reading_the_cache),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
