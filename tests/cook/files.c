/* Scenes of several files, and models that come from memory or a callback. */
#include "support/model_files.h"

#include "asset/deferred.h"
#include "base/file.h"

#include <stdio.h>

static ScreeAsset *open_all(const char *const *paths, size_t count, ScreeCookDesc desc) {
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_open_files(paths, count, &desc, &asset));
    assert_ok(asset_load_all(asset));
    return asset;
}

static void assert_same_bytes(const ScreeAsset *a, const ScreeAsset *b) {
    MappedFile files[2];
    for (int i = 0; i < 2; i++) {
        TestPath path = scratch_path(i ? "second.scree" : "first.scree");
        assert_ok(scree_asset_save(i ? b : a, path.text, NULL));
        assert_ok(file_map(path.text, &files[i]));
    }
    assert_int_equal(files[0].size, files[1].size);
    assert_memory_equal(files[0].bytes, files[1].bytes, files[0].size);
    file_unmap(&files[0]);
    file_unmap(&files[1]);
}

static TestPath copy_as(TestPath path, const char *name) {
    MappedFile file;
    assert_ok(file_map(path.text, &file));
    TestPath copy = scratch_file(name, file.bytes, file.size);
    file_unmap(&file);
    return copy;
}

static void a_second_file_is_numbered_after_the_first(void **state) {
    TestPath first = write_sample_glb(), second = copy_as(first, "second.glb");
    ScreeAsset *alone = open_all((const char *[]){first.text}, 1, (ScreeCookDesc){0});
    ScreeAsset *both = open_all((const char *[]){first.text, second.text}, 2, (ScreeCookDesc){0});
    TestPath cooked = scratch_path("both.scree"); /* opening it checks every index */
    assert_ok(scree_asset_save(both, cooked.text, NULL));
    scree_asset_destroy(both);
    both = open_all((const char *[]){cooked.text}, 1, (ScreeCookDesc){0});
    const SceneDescription *one = &alone->description, *two = &both->description;
    size_t nodes = one->nodes.count, materials = one->materials.count;

    assert_int_equal(two->images.count, one->images.count);
    assert_int_equal(two->materials.count, 2 * materials);
    assert_memory_equal(two->materials.items[materials].maps, one->materials.items->maps,
                        sizeof(AssetMap[MAP_KIND_COUNT]));
    AssetInstance skinned = two->instances.items[3];
    assert_true(skinned.mesh == 3 && skinned.skin == 1 && skinned.node == nodes + one->instances.items[1].node);
    assert_int_equal(both->meshes.items[3].plain.parts->material, materials + 1);
    assert_true(two->nodes.items[skinned.node].weights[0] == 0.25F);
    assert_int_equal(two->skins.items[1].joints[0], nodes + one->skins.items->joints[0]);
    assert_int_equal(two->cameras.items[1].node, nodes + one->cameras.items->node);
    assert_int_equal(two->lights.items[1].node, nodes + one->lights.items->node);
    assert_int_equal(two->nodes.items[two->lights.items[1].node].parent, two->skins.items[1].joints[0]);
    const AssetAnimation *animation = &two->animations.items[1];
    assert_string_equal(animation->name, "wave");
    assert_int_equal(animation->channels->node, two->skins.items[1].joints[0]);
    assert_true(animation->channels->times[1] == 1 && animation->channels->values[5] == 0.5F);

    uint32_t index = 0;
    ScreePart part;
    assert_ok(scree_asset_find_part(both, 3, UINT32_MAX, &index));
    assert_ok(scree_asset_part(both, index, &part));
    assert_ok(scree_asset_part(both, part.parent, &part));
    assert_string_equal(part.name, "second.glb");
    scree_asset_destroy(alone);
    scree_asset_destroy(both);
}

static void threads_and_memory_change_no_byte(void **state) {
    TestPath files[] = {write_sample_stl(), write_sample_obj(), write_sample_glb(), write_sample_ply()};
    const char *paths[] = {files[0].text, files[1].text, files[2].text, files[3].text};
    ScreeAsset *narrow = open_all(paths, 4, (ScreeCookDesc){.threads = 1, .memory_bytes = 64 << 20});
    ScreeAsset *wide = open_all(paths, 4, (ScreeCookDesc){.threads = 4});
    assert_same_bytes(narrow, wide);
    scree_asset_destroy(narrow);
    scree_asset_destroy(wide);
}

typedef struct Served {
    MappedFile file;
    _Atomic int releases;
    _Atomic bool is_down;
} Served;

static bool serve(void *user, uint64_t offset, void *bytes, size_t size) {
    const Served *served = user;
    memcpy(bytes, served->file.bytes + offset, size);
    return !served->is_down;
}

static void count_release(void *user) {
    ((Served *)user)->releases++;
}

static ScreeInput input_of(TestPath path, bool is_in_memory, Served *served) {
    *served = (Served){0};
    assert_ok(file_map(path.text, &served->file));
    return (ScreeInput){.size_bytes = served->file.size,
                        .bytes = is_in_memory ? served->file.bytes : NULL,
                        .read = serve,
                        .release = count_release,
                        .user = served};
}

static void a_cooked_file_streams_from_its_input(void **state) {
    TestPath path = write_sample_scree();
    static uint32_t words[PAGE_WORDS];
    for (int is_in_memory = 0; is_in_memory < 2; is_in_memory++) {
        Served served;
        ScreeInput input = input_of(path, is_in_memory, &served);
        ScreeAsset *asset = NULL, *expected = open_all((const char *[]){path.text}, 1, (ScreeCookDesc){0});
        assert_ok(scree_asset_open_input("hills.SCREE", &input, NULL, &asset));
        assert_same_bytes(asset, expected);
        served.is_down = true;
        if (!is_in_memory)
            assert_fails(asset_page_load(asset, 2, words), SCREE_ERROR_IO, "hills.SCREE: page 2: cannot read");
        assert_int_equal(served.releases, 0);
        scree_asset_destroy(asset);
        assert_int_equal(served.releases, 1);
        input.size_bytes--;
        served.is_down = false;
        assert_fails(scree_asset_open_input("cut.scree", &input, NULL, &asset), SCREE_ERROR_FORMAT, "cut short");
        assert_int_equal(served.releases, 2);
        scree_asset_destroy(expected);
        file_unmap(&served.file);
    }
}

static void unmap_supplied(void *file) {
    file_unmap(file);
    free(file);
}

static bool supply(void *user, const char *path, ScreeInput *out) {
    MappedFile *file = calloc(1, sizeof *file);
    if (file_map(scratch_path(path).text, file) != SCREE_OK) {
        free(file);
        return false;
    }
    *out = (ScreeInput){.size_bytes = file->size, .bytes = file->bytes, .release = unmap_supplied, .user = file};
    return true;
}

static void a_source_cooks_from_its_input_as_from_the_disk(void **state) {
    TestPath files[] = {write_sample_glb(), write_sample_obj(), write_sample_ply(), write_sample_stl()};
    const char *library = "newmtl merged\nmap_Kd rough.jpg\nmap_d color.png\nnewmtl plain\nmap_Kd color.png\n";
    scratch_file("model.mtl", library, strlen(library)); /* a provider gets names in the model's letter case */
    TestPath root = scratch_path("");
    const ScreeCookDesc descs[] = {{.provider = {supply}}, {.root = root.text}};
    for (size_t i = 0; i < 2 * COUNT_OF(files); i++) {
        const char *path = files[i / 2].text;
        Served served;
        ScreeInput input = input_of(files[i / 2], i % 2, &served);
        ScreeAsset *asset = NULL, *expected = open_all(&path, 1, (ScreeCookDesc){0});
        assert_ok(scree_asset_open_input(path + path_folder_length(path), &input, &descs[i % 2], &asset));
        assert_int_equal(served.releases, 1);
        file_unmap(&served.file);
        assert_same_bytes(asset, expected);
        scree_asset_destroy(asset);
        scree_asset_destroy(expected);
    }
}

static void keep_first_warning(void *user, const char *message) {
    if (!*(char *)user)
        snprintf(user, ERROR_MESSAGE_BYTES, "%s", message);
}

static void an_input_does_not_read_the_disk_unasked(void **state) {
    TestPath path = write_sample_obj();
    Served served;
    ScreeInput input = input_of(path, true, &served);
    ScreeAsset *asset = NULL;
    char warning[ERROR_MESSAGE_BYTES] = "";
    assert_ok(
        scree_asset_open_input(path.text, &input, &(ScreeCookDesc){.logger = {keep_first_warning, warning}}, &asset));
    assert_non_null(strstr(warning, "'model.mtl': cannot open: it was not supplied"));
    assert_int_equal(asset->description.images.count, 0);
    scree_asset_destroy(asset);
    assert_fails(scree_asset_open_input("model", &input, NULL, &asset), SCREE_ERROR_UNSUPPORTED, "unknown kind");
    assert_int_equal(served.releases, 2);
    file_unmap(&served.file);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_file_is_numbered_after_the_first),
        cmocka_unit_test(threads_and_memory_change_no_byte),
        cmocka_unit_test(a_cooked_file_streams_from_its_input),
        cmocka_unit_test(a_source_cooks_from_its_input_as_from_the_disk),
        cmocka_unit_test(an_input_does_not_read_the_disk_unasked),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
