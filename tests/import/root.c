/* The library keeps to a model's root by itself, on every system. tests/apps/test_safety.py has links and the cache. */
#include "import/source.h"
#include "support/test.h"

#include <stdio.h>
#include <sys/stat.h>

#ifdef _WIN32
#define mkdir(path, mode) mkdir(path)
#endif

typedef struct Heard {
    char warning[1024];
    bool of_library;
} Heard;

static void keep_warning(void *user, const char *message) {
    Heard *heard = user;
    snprintf(heard->warning, sizeof heard->warning, "%s", message);
}

static void watch(void *user, const char *path) {
    Heard *heard = user;
    heard->of_library |= strstr(path, "paint.mtl") != NULL;
}

static bool is_painted(const char *library, const char *root, Heard *heard) {
    char text[2048];
    snprintf(text, sizeof text, "mtllib %s\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", library);
    TestPath model = scratch_file("upload/model.obj", text, strlen(text));
    *heard = (Heard){0};
    ScreeCookDesc desc = {.root = root, .logger = {keep_warning, heard}, .files = {watch, heard}};
    Source source;
    assert_ok(source_read_watched(model.text, &desc, NULL, NULL, &source));
    bool is_green = source.description.materials.items[0].factors.base_color[0] == 0;
    source_free(&source);
    return is_green;
}

static void a_library_is_read_only_inside_the_root(void **state) {
    static const char paint[] = "newmtl a\nKd 0 1 0\n";
    assert_int_equal(mkdir(scratch_path("upload").text, 0700), 0);
    assert_int_equal(mkdir(scratch_path("upload2").text, 0700), 0);
    scratch_file("upload2/paint.mtl", paint, strlen(paint));
    Heard heard;
    assert_false(is_painted("..\\upload2\\paint.mtl", NULL, &heard));
    assert_non_null(strstr(heard.warning, "ScreeCookDesc.root"));
    assert_true(heard.of_library);
    assert_true(is_painted("../upload2/paint.mtl", scratch_path("").text, &heard));

    scratch_file("upload/paint.mtl", paint, strlen(paint));
    assert_true(is_painted("Q:\\scans\\paint.mtl", NULL, &heard));
    assert_string_equal(heard.warning, "");
    assert_false(is_painted("paint.mtl", scratch_path("upload2").text, &heard));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_library_is_read_only_inside_the_root)};
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
