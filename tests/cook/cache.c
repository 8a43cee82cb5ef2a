/* The cook cache. A miss shows as progress, and every result is compared, byte for byte, with an uncached cook. */
#include "support/test.h"

#include "base/file.h"
#include "base/folder.h"

#include <scree/asset.h>

#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
#define PAINTED "mtllib paint.mtl\nusemtl paint\n" TRIANGLE

typedef struct Run {
    bool cooked;
    int reports_of_one;
    int cancel_at_report_of_one;
    const char *overwrite; /* this file, in the middle of cooking */
    char warnings[4096];
} Run;

static TestPath folder;

static void put(const char *name, const char *text) {
    scratch_file(name, text, strlen(text));
}

static bool note_progress(void *user, double fraction) {
    Run *run = user;
    run->cooked = true;
    if (run->overwrite)
        put(run->overwrite, "newmtl paint\nKd 0 0 1\n");
    return fraction < 1 || ++run->reports_of_one != run->cancel_at_report_of_one;
}

static void note_warning(void *user, const char *message) {
    Run *run = user;
    strncat(run->warnings, message, sizeof run->warnings - strlen(run->warnings) - 1);
}

static ScreeResult open_and_save(const char *name, ScreeCookDesc desc, Run *run, const char *output) {
    desc.progress = (ScreeProgress){note_progress, run};
    desc.logger = (ScreeLogger){note_warning, run};
    ScreeAsset *asset = NULL;
    ScreeResult result = scree_asset_open(scratch_path(name).text, &desc, &asset);
    if (result == SCREE_OK && output)
        assert_ok(scree_asset_save(asset, scratch_path(output).text, NULL));
    scree_asset_destroy(asset);
    return result;
}

static ScreeResult open_cached(const char *name, Run *run) {
    return open_and_save(name, (ScreeCookDesc){.cache_folder = folder.text}, run, NULL);
}

static bool cooks_with(const char *name, ScreeCookDesc desc) {
    Run plain = {0}, cached = {0};
    assert_ok(open_and_save(name, desc, &plain, "plain.scree"));
    desc.cache_folder = folder.text;
    assert_ok(open_and_save(name, desc, &cached, "cached.scree"));
    assert_string_equal(cached.warnings, plain.warnings);
    MappedFile expected, actual;
    assert_ok(file_map(scratch_path("plain.scree").text, &expected));
    assert_ok(file_map(scratch_path("cached.scree").text, &actual));
    assert_int_equal(actual.size, expected.size);
    assert_memory_equal(actual.bytes, expected.bytes, expected.size);
    file_unmap(&expected);
    file_unmap(&actual);
    return cached.cooked;
}

static bool cooks(const char *name) {
    return cooks_with(name, (ScreeCookDesc){0});
}

#define assert_cooks_once(name) assert_true(cooks(name) && !cooks(name))

static uint64_t cached_bytes(void) {
    FolderListing listing;
    assert_ok(folder_list(folder.text, "scree-cached-", &listing));
    uint64_t total = 0;
    for (size_t i = 0; i < listing.files.count; i++)
        total += listing.files.items[i].size_bytes;
    folder_listing_free(&listing);
    return total;
}

static int use_new_folder(void **state) {
    static int count;
    char name[32];
    snprintf(name, sizeof name, "cache%d", ++count);
    folder = scratch_path(name);
    remove(scratch_path("paint.mtl").text);
    return mkdir(folder.text, 0700);
}

static void content_and_options_make_the_key(void **state) {
    put("a.obj", TRIANGLE);
    assert_cooks_once("a.obj");
    put("b.OBJ", TRIANGLE);
    assert_false(cooks_with("b.OBJ", (ScreeCookDesc){.threads = 3}));
    assert_true(cooks_with("a.obj", (ScreeCookDesc){.face_ids = true}));
    assert_true(cooks_with("a.obj", (ScreeCookDesc){.position_step = 0.01}));
    assert_true(cooks_with("a.obj", (ScreeCookDesc){.texture_quality = SCREE_TEXTURE_QUALITY_LOSSLESS}));
    put("a.ply", TRIANGLE);
    assert_fails(open_cached("a.ply", &(Run){0}), SCREE_ERROR_FORMAT, "a.ply: ");
    assert_fails(open_cached("absent.ply", &(Run){0}), SCREE_ERROR_IO, "absent.ply: cannot open");
}

static void every_block_of_a_long_file_counts(void **state) {
    static char text[700000] = TRIANGLE "#";
    memset(text + strlen(text), '.', sizeof text - strlen(text) - 1);
    for (int at = sizeof text - 2; at > 100000; at -= 190000) {
        text[at] = '!';
        put("long.obj", text);
        assert_cooks_once("long.obj");
    }
}

static void files_beside_the_source_count_even_when_missing(void **state) {
    put("a.obj", PAINTED);
    assert_cooks_once("a.obj");
    put("paint.mtl", "newmtl paint\nKd 1 0 0\n");
    assert_cooks_once("a.obj");
    put("paint.mtl", "newmtl paint\nmap_Kd C:\\art\\skin.png\n");
    assert_cooks_once("a.obj");
    put("SKIN.png", "no image");
    assert_cooks_once("a.obj");

    assert_int_equal(mkdir(scratch_path("moved").text, 0700), 0);
    put("moved/a.obj", PAINTED);
    assert_int_equal(rename(scratch_path("paint.mtl").text, scratch_path("moved/paint.mtl").text), 0);
    assert_int_equal(rename(scratch_path("SKIN.png").text, scratch_path("moved/SKIN.png").text), 0);
    assert_false(cooks("moved/a.obj"));
}

static void the_buffers_of_a_gltf_file_count(void **state) {
    put("a.gltf", "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":[{\"mesh\":0}],"
                  "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
                  "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
                  "\"buffers\":[{\"uri\":\"a%20b.bin\",\"byteLength\":36}]}");
    for (int size = 1; size <= 2; size++) {
        scratch_file("a b.bin", (float[9]){[3] = (float)size, [7] = 1}, 36);
        assert_cooks_once("a.gltf");
    }
    remove(scratch_path("a b.bin").text);
    assert_fails(open_cached("a.gltf", &(Run){0}), SCREE_ERROR_IO, "a.gltf: ");
}

static void a_file_that_changes_while_it_is_cooked_is_not_kept(void **state) {
    put("a.obj", PAINTED);
    Run run = {.overwrite = "paint.mtl"};
    assert_ok(open_cached("a.obj", &run));
    assert_non_null(strstr(run.warnings, "changed while"));
    assert_cooks_once("a.obj");
}

static void flip_bit(const char *path, long at) {
    FILE *file = fopen(path, "r+b");
    assert_non_null(file);
    fseek(file, at, SEEK_SET);
    int byte = fgetc(file);
    fseek(file, at, SEEK_SET);
    fputc(byte ^ 4, file);
    fclose(file);
}

static void damage_anywhere_is_mended(void **state) {
    put("a.obj", PAINTED);
    assert_cooks_once("a.obj");
    FolderListing listing;
    assert_ok(folder_list(folder.text, "scree-cached-", &listing));
    assert_int_equal(listing.files.count, 2);
    for (const FolderFile *file = listing.files.items; file < listing.files.items + 2; file++) {
        for (long at = (long)file->size_bytes - 2; at >= 0; at -= 37) {
            flip_bit(file->path, at);
            assert_cooks_once("a.obj");
        }
        assert_ok(file_write(file->path, "", 0));
        assert_cooks_once("a.obj");
    }
    folder_listing_free(&listing);
}

static void the_least_recently_used_goes_first(void **state) {
    put("a.obj", TRIANGLE "#a");
    put("b.obj", TRIANGLE "#b");
    put("c.obj", TRIANGLE "#c");
    assert_true(cooks("a.obj") && cooks("b.obj"));
    char own[sizeof folder.text + 16];
    snprintf(own, sizeof own, "%s/own.scree", folder.text);
    assert_ok(file_write(own, "own", 3));
    nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL); /* file times are coarse */
    assert_false(cooks("a.obj"));

    uint64_t capacity_for_two = cached_bytes() + 1;
    assert_true(cooks_with("c.obj", (ScreeCookDesc){.cache_limit_bytes = capacity_for_two}));
    assert_true(cached_bytes() <= capacity_for_two);
    assert_false(cooks("a.obj") || cooks("c.obj"));
    assert_true(cooks("b.obj"));
    assert_int_equal(remove(own), 0);
}

static void a_full_or_missing_folder_is_a_warning(void **state) {
    put("a.obj", TRIANGLE);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max});
    Run full = {0}, missing = {0};
    ScreeResult result = open_cached("a.obj", &full);
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_ok(result);
    assert_non_null(strstr(full.warnings, "a.obj: not cached"));
    assert_int_equal(cached_bytes(), 0);

    folder = scratch_path("nowhere");
    assert_ok(open_cached("a.obj", &missing));
    assert_non_null(strstr(missing.warnings, "No such file"));
}

static void cancelling_while_writing_leaves_nothing(void **state) {
    put("a.obj", TRIANGLE);
    Run whole = {0};
    assert_ok(open_cached("a.obj", &whole));
    assert_true(whole.reports_of_one > 2);
    use_new_folder(state);
    for (int report = 1; report <= whole.reports_of_one; report++) {
        assert_fails(open_cached("a.obj", &(Run){.cancel_at_report_of_one = report}), SCREE_ERROR_CANCELLED, "a.obj: ");
        assert_int_equal(cached_bytes(), 0);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(content_and_options_make_the_key, use_new_folder),
        cmocka_unit_test_setup(every_block_of_a_long_file_counts, use_new_folder),
        cmocka_unit_test_setup(files_beside_the_source_count_even_when_missing, use_new_folder),
        cmocka_unit_test_setup(the_buffers_of_a_gltf_file_count, use_new_folder),
        cmocka_unit_test_setup(a_file_that_changes_while_it_is_cooked_is_not_kept, use_new_folder),
        cmocka_unit_test_setup(damage_anywhere_is_mended, use_new_folder),
        cmocka_unit_test_setup(the_least_recently_used_goes_first, use_new_folder),
        cmocka_unit_test_setup(a_full_or_missing_folder_is_a_warning, use_new_folder),
        cmocka_unit_test_setup(cancelling_while_writing_leaves_nothing, use_new_folder),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
