/* The Stanford dragon, a real scan of 871,414 triangles, against the ray caster. */
#include "fixture.h"
#include "outline.h"

#include <stdlib.h>
#include <zlib.h>

enum {
    VERTICES = 437645,
    TRIANGLES = 871414
};

static Model dragon;

/* The ray caster's copy is parsed here, so that the library's reader is under test too. */
static ScreeMeshDesc parse_dragon(char *text) {
    static float positions[3 * VERTICES];
    static uint32_t indices[3 * TRIANGLES];
    char *cursor = strstr(text, "end_header");
    assert_non_null(cursor);
    cursor += strlen("end_header");
    for (size_t i = 0; i < COUNT_OF(positions); i++)
        positions[i] = strtof(cursor, &cursor);
    for (size_t i = 0; i < COUNT_OF(indices); i++) {
        if (i % 3 == 0)
            assert_int_equal(strtoul(cursor, &cursor, 10), 3);
        indices[i] = (uint32_t)strtoul(cursor, &cursor, 10);
    }
    return (ScreeMeshDesc){VERTICES, TRIANGLES, .positions = positions, .indices = indices};
}

static void load_dragon(Fixture *fixture) {
    static char text[40 << 20];
    gzFile packed = gzopen(shared_path("models/dragon.ply.gz").text, "rb");
    int size = gzread(packed, text, sizeof text - 1);
    assert_int_equal(gzclose(packed), Z_OK);
    assert_uint_in_range(size, 1, sizeof text - 2);

    ScreeAsset *asset = NULL;
    TestPath path = scratch_file("dragon.ply", text, (size_t)size);
    assert_ok(scree_asset_open(path.text, &(ScreeCookDesc){.face_ids = true}, &asset));
    ScreeMeshDesc source = parse_dragon(text);
    dragon = fixture_add_model(fixture, asset, &source);
}

static Fixture *begin_with_dragon(void **state) {
    Fixture *fixture = fixture_begin(state);
    if (!dragon.asset)
        load_dragon(fixture);
    fixture_place(fixture, &dragon, placed_at(0, 0, 0, 1));
    return fixture;
}

static ScreeFrameDesc view_from(double distance) {
    ScreeCamera camera = {.eye = {0.28 * distance, 0.125, 0.96 * distance}, .target = {0, 0.125, 0}};
    return (ScreeFrameDesc){.width = 256, .height = 192, .camera = camera, .sides = SCREE_SIDES_TWO};
}

static void full_detail_matches_the_ray_caster(void **state) {
    assert_matches_rays(begin_with_dragon(state), view_from(0.2));
}

static void the_outline_holds_at_any_distance(void **state) {
    Fixture *fixture = begin_with_dragon(state);
    for (int i = 0; i < 4; i++)
        assert_outline_holds(fixture, view_from(0.12 * pow(2.5, i)));
}

static int teardown(void **state) {
    fixture_teardown(state);
    if (dragon.asset)
        model_destroy(&dragon);
    return 0;
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(full_detail_matches_the_ray_caster),
        cmocka_unit_test(the_outline_holds_at_any_distance),
    };
    return RUN_TESTS(argc, argv, tests, fixture_setup, teardown);
}
