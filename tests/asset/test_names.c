/* Named parts through the public calls and the file, and sections that load on first use. */
#include "asset/deferred.h"
#include "asset/part_section.h"
#include "base/jobs.h"
#include "sample.h"

#include <stdio.h>

static ScreeAsset *reopen(ScreeAsset *asset) {
    TestPath path = scratch_path("names.scree");
    assert_ok(scree_asset_save(asset, path.text, NULL));
    scree_asset_destroy(asset);
    assert_ok(asset_file_open(path.text, &asset));
    return asset;
}

static uint32_t find_part(const ScreeAsset *asset, uint32_t instance, uint32_t triangle) {
    uint32_t part = 0;
    assert_ok(scree_asset_find_part(asset, instance, triangle, &part));
    return part;
}

static void assert_sample_names(const ScreeAsset *asset) {
    static const ScreePart expected[] = {
        {"statue", "rock", SCREE_NO_PART, 0, 3, 0, 1, 0},
        {"", "rock", 0, 1, 1, 1, 1, 0},
        {"t\xC3\xAAte", "", 1, 2, 0, 2, 0, 2},
        {"flag", "", 0, 1, 0, 2, 1, 0},
        {"left \xFF\n", "", SCREE_NO_PART, 0, 0, 3, 0, 1},
    };
    uint32_t count = 0;
    ScreePart part;
    assert_ok(scree_asset_part_count(asset, &count));
    assert_int_equal(count, COUNT_OF(expected));
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(scree_asset_part(asset, i, &part));
        assert_string_equal(part.name, expected[i].name);
        assert_string_equal(part.mesh_name, expected[i].mesh_name);
        assert_memory_equal(&part.parent, &expected[i].parent,
                            offsetof(ScreePart, ranges) - offsetof(ScreePart, parent));
    }
    assert_ok(scree_asset_part(asset, 2, &part));
    assert_memory_equal(part.ranges, ((ScreeTriangleRange[]){{1, 0, 10}, {1, 100, 94}}), 2 * sizeof *part.ranges);

    const uint32_t hits[][3] = {{0, 5, 0},   {1, 9, 2},          {1, 10, 4}, {1, 29, 4},           {1, 30, 1},
                                {1, 193, 2}, {1, UINT32_MAX, 1}, {2, 0, 3},  {3, 0, SCREE_NO_PART}};
    for (size_t i = 0; i < COUNT_OF(hits); i++)
        assert_int_equal(find_part(asset, hits[i][0], hits[i][1]), hits[i][2]);
    const char *const meshes[] = {"rock", "", "void"}, *name = NULL;
    for (uint32_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_ok(scree_asset_mesh_name(asset, i, &name));
        assert_string_equal(name, meshes[i]);
    }
}

static void names_survive_saving_even_if_never_used(void **state) {
    ScreeAsset *asset = sample_asset(1);
    assert_sample_names(asset);
    asset = reopen(reopen(asset));
    assert_sample_names(asset);
    scree_asset_destroy(asset);
}

static void a_file_without_the_section_has_no_names(void **state) {
    ScreeAsset *asset = NULL;
    uint32_t count = 1;
    const char *name = NULL;
    assert_ok(asset_file_open(source_path("tests/asset/version1.scree").text, &asset));
    assert_ok(scree_asset_part_count(asset, &count));
    assert_int_equal(count, 0);
    assert_int_equal(find_part(asset, 0, 0), SCREE_NO_PART);
    assert_ok(scree_asset_mesh_name(asset, 2, &name));
    assert_string_equal(name, "");
    scree_asset_destroy(asset);
}

static void wrong_arguments_are_named(void **state) {
    ScreeAsset *asset = sample_asset(1);
    assert_fails(scree_asset_part(asset, 5, &(ScreePart){0}), SCREE_ERROR_ARGUMENT, "no part 5");
    assert_fails(scree_asset_find_part(asset, 4, 0, &(uint32_t){0}), SCREE_ERROR_ARGUMENT, "no instance 4");
    assert_fails(scree_asset_mesh_name(asset, 3, &(const char *){NULL}), SCREE_ERROR_ARGUMENT, "no mesh 3");
    assert_fails(scree_asset_part_count(NULL, &(uint32_t){0}), SCREE_ERROR_ARGUMENT, "needs an asset");
    scree_asset_destroy(asset);
}

static Section find_section(const ScreeAsset *asset, const char *name) {
    static Container container;
    assert_ok(container_read(asset->file, &container));
    uint32_t index = 0;
    while (strcmp(container.sections[index].name, name) != 0)
        assert_true(++index < container.section_count);
    return container.sections[index];
}

static void damage_shows_on_first_use_and_spares_the_rest(void **state) {
    static const char cause[] = "names.scree: section 'names': it is damaged";
    TestPath path = scratch_path("names.scree");
    ScreeAsset *asset = reopen(sample_asset(1));
    FILE *stream = fopen(path.text, "r+b");
    assert_true(stream && fseek(stream, (long)find_section(asset, "names").offset, SEEK_SET) == 0 &&
                fputc('!', stream) == '!' && fclose(stream) == 0);
    scree_asset_destroy(asset);

    assert_ok(asset_file_open(path.text, &asset));
    assert_fails(asset_load(asset, DEFERRED_NAMES), SCREE_ERROR_FORMAT, cause);
    assert_fails(asset_verify(asset, DEFERRED_NAMES), SCREE_ERROR_FORMAT, cause);
    assert_ok(scree_asset_camera(asset, 0, &(ScreeCamera){0}));
    assert_fails(scree_asset_save(asset, scratch_path("copy.scree").text, NULL), SCREE_ERROR_FORMAT, cause);
    scree_asset_destroy(asset);
}

/* Saves the sample with one member of its names changed. A failed load must leave no state that affects the next. */
#define assert_refused(change, text)                                                                                   \
    do {                                                                                                               \
        ScreeAsset *asset = sample_asset(1);                                                                           \
        asset->description.names.change;                                                                               \
        asset = reopen(asset);                                                                                         \
        assert_fails(scree_asset_part_count(asset, &(uint32_t){0}), SCREE_ERROR_FORMAT, text);                         \
        assert_fails(scree_asset_part(asset, 0, &(ScreePart){0}), SCREE_ERROR_FORMAT, text);                           \
        scree_asset_destroy(asset);                                                                                    \
    } while (0)

static void wrong_names_are_refused(void **state) {
    assert_refused(parts.items[0].depth = 1, "names.scree: part 0 is too deep");
    assert_refused(parts.items[2].depth = 3, "part 2 is too deep");
    assert_refused(parts.items[4].instance_count = 2, "part 4 has instances");
    assert_refused(parts.items[1].instance_count = UINT32_MAX, "part 1 has instances");
    assert_refused(runs.items[1].part = 5, "range 1 has a part or instance");
    assert_refused(runs.items[2].range.instance = 4, "range 2 has a part or instance");
    assert_refused(runs.items[2].range.triangle_count = 95, "range 2 is empty or lies outside");
    assert_refused(runs.items[2].range.triangle_count = UINT32_MAX, "range 2 is empty or lies outside");
    assert_refused(runs.items[0].range.triangle_count = 0, "range 0 is empty");
    assert_refused(runs.items[1].range.first_triangle = 9, "range 1 does not follow");
    assert_refused(runs.items[2].range.instance = 0, "range 2 does not follow");
    assert_refused(mesh_names.items[asset->description.names.mesh_names.count++] = 0, "more names of meshes");
}

/* Under the sanitizers, this also shows that no change makes the reader overrun or leak. */
static void any_changed_byte_is_accepted_or_named(void **state) {
    ScreeAsset *asset = reopen(sample_asset(1));
    Section section = find_section(asset, "names");
    ByteArray content = {0};
    assert_ok(section_load(&section, asset->file, &content));
    int zeros = 0, overruns = 0;
    for (size_t i = 0; i < 3 * content.count; i++) {
        uint8_t *byte = &content.items[i / 3], original = *byte;
        *byte = (uint8_t[]){0, 0xFF, (uint8_t)(original + 1)}[i % 3];
        Archive archive = {.reading = true, .bytes = content};
        part_section_transfer(&archive, asset);
        ScreeResult result = archive_ok(&archive) ? part_section_check(asset) : archive.result;
        if (result == SCREE_OK) {
            assert_ok(part_tree_link(&asset->description.names));
            for (uint32_t part = 0; part < asset->description.names.parts.count; part++)
                assert_true(part + description_part(&asset->description, part).descendant_count <
                            asset->description.names.parts.count);
        } else {
            assert_int_equal(result, SCREE_ERROR_FORMAT);
            zeros += strstr(scree_error_message(), "zero byte") != NULL;
            overruns += strstr(scree_error_message(), "claims more") != NULL;
        }
        part_tree_free(&asset->description.names);
        *byte = original;
    }
    assert_true(zeros > 20 && overruns > 20);
    free(content.items);
    scree_asset_destroy(asset);
}

static void unnamed_nodes_take_under_a_bit_each(void **state) {
    const uint32_t count = 100000;
    ScreeAsset *asset = sample_asset(1);
    part_tree_free(&asset->description.names);
    AssetInstance instance = asset->description.instances.items[0];
    for (uint32_t i = 0; i < count; i++) {
        assert_ok(ARRAY_PUSH(asset->description.instances, instance));
        assert_ok(ARRAY_PUSH(asset->description.names.parts, (NamedPart){.depth = i > 0, .instance_count = 1}));
    }
    asset = reopen(asset);
    assert_true(find_section(asset, "names").size < count / 8);
    assert_int_equal(find_part(asset, 54321, 0), 54321);
    scree_asset_destroy(asset);
}

static ScreeResult use_deferred(void *asset, uint32_t index, uint32_t lane) {
    ScreePart part;
    TRY(scree_asset_part(asset, 3, &part));
    bool is_right = strcmp(part.name, "flag") == 0;
    return is_right ? SCREE_OK : FAIL(SCREE_ERROR_FORMAT, "job %u saw half a section", index);
}

static void many_threads_may_be_the_first_user(void **state) {
    Jobs *jobs = NULL;
    assert_ok(jobs_create(4, &jobs));
    for (int round = 0; round < 30; round++) {
        ScreeAsset *asset = reopen(sample_asset(1));
        assert_ok(jobs_for(jobs, 16, use_deferred, asset));
        scree_asset_destroy(asset);
    }
    jobs_destroy(jobs);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_survive_saving_even_if_never_used),
        cmocka_unit_test(a_file_without_the_section_has_no_names),
        cmocka_unit_test(wrong_arguments_are_named),
        cmocka_unit_test(damage_shows_on_first_use_and_spares_the_rest),
        cmocka_unit_test(wrong_names_are_refused),
        cmocka_unit_test(any_changed_byte_is_accepted_or_named),
        cmocka_unit_test(unnamed_nodes_take_under_a_bit_each),
        cmocka_unit_test(many_threads_may_be_the_first_user),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
