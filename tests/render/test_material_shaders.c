/* Users' material shaders on clusters and in the draw list, against what each pixel should read. */
#include "batch_images.h"
#include "draft.h"
#include "sheets.h"

#include "cook/cook.h"
#include "cook/scan.h"
#include "scene/scene.h"
#include "support/shapes.h"

#include "readings.shader.h"

#include <string.h>

#define FOR_EACH_PATH(path) for (ScreePath path = SCREE_PATH_GPU; (path) <= SCREE_PATH_CPU; (path)++)

/* As readings.glsl numbers them. */
typedef enum Reading {
    READ_PARAMETERS,
    READ_INSTANCE_DATA,
    READ_TIME_AND_INSTANCE,
    READ_MESH_POSITION,
    READ_UVS,
    READ_COLOR_AND_TANGENT,
    READ_DERIVATIVES,
    READ_BUILT_INS,
    READ_ANALYTIC_DERIVATIVES,
    READ_CUSTOM_MAP,
    READ_BASE_COLOR,
} Reading;

enum {
    SIZE = 50 /* not a whole number of tiles */
};

static const double PIXEL = 2.0 / SIZE;

static ScreeScene *begin(Studio *studio) {
    clear_scene(studio->fixture.scene);
    return studio->fixture.scene;
}

static void show_reading(ScreeScene *scene, ScreeMaterial material, Reading reading) {
    assert_ok(scree_material_set_shader(scene, material, &readings));
    assert_ok(scree_material_set_parameters(scene, material, &(float){(float)reading}, 1));
}

static ScreeMaterial add_reading(ScreeScene *scene, Reading reading) {
    ScreeMaterial material = add_material(scene, paint(1, 1, 1, 1));
    show_reading(scene, material, reading);
    return material;
}

/* Clusters must draw it on the GPU-driven path. */
static const CapturedImage *capture(Studio *studio, ScreeFrameDesc frame, ScreePath path) {
    studio->path = path;
    const CapturedImage *image = studio_capture(studio, frame);
    assert_int_equal(image->stats.draw_calls > 0, path == SCREE_PATH_CPU);
    return image;
}

static ScreeFrameDesc albedo(void) {
    return studio_frame(SIZE, SCREE_SHOW_ALBEDO);
}

static void assert_shows(const CapturedImage *image, uint32_t x, uint32_t y, int tolerance, DVec3 linear) {
    assert_pixel(image, x, y, tolerance, srgb_byte(linear.x), srgb_byte(linear.y), srgb_byte(linear.z));
}

static ScreeMesh add_cooked(ScreeScene *scene, Source source) {
    ScreeAsset *asset = NULL;
    ScreeModel model;
    ScreeMesh mesh;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.threads = 1}, &asset));
    assert_ok(scree_model_add(scene, &(ScreeModelDesc){asset, .meshes_only = true}, &model));
    scree_asset_destroy(asset);
    assert_ok(scree_model_mesh(scene, model, 0, &mesh));
    return mesh;
}

static ScreeInstance place(ScreeScene *scene, ScreeMesh mesh, ScreeTransform transform, ScreeMaterial material) {
    ScreeInstance instance;
    assert_ok(scree_instance_add(scene, &(ScreeInstanceDesc){mesh, &transform, material}, &instance));
    return instance;
}

/* On a card that is twice as large as the view, and half a unit to the right. */
static DVec3 expected_reading(Reading reading, uint32_t column, uint32_t row) {
    double x = (column + 0.5) * PIXEL - 1, y = 1 - (row + 0.5) * PIXEL, own_x = (x - 0.5) / 2, own_y = y / 2;
    switch (reading) {
    case READ_MESH_POSITION:
        return (DVec3){own_x / 4 + 0.5, own_y / 4 + 0.5, 0.5};
    case READ_UVS:
        return (DVec3){(1 + own_x) / 2, (1 - own_y) / 2, (1 - own_x) / 2};
    case READ_COLOR_AND_TANGENT:
        return (DVec3){pow((128 / 255.0 + 0.055) / 1.055, 2.4), 0.6 / 4 + 0.5, 0.8 / 4 + 0.5};
    case READ_DERIVATIVES:
        return (DVec3){2 * x * PIXEL * 4 + 0.5, 9 * PIXEL, 3 * PIXEL * PIXEL * 30};
    case READ_BUILT_INS:
        return (DVec3){(column + 0.5) / 64, (row + 0.5) / 64, 1};
    default:
        return (DVec3){4 * PIXEL, 4 * PIXEL, 2 * PIXEL};
    }
}

static void a_shader_reads_attributes_and_derivatives_without_any_map(void **state) {
    ScreeScene *scene = begin(*state);
    Card card = card_make(12);
    card_set_color(&card, (Texel){128, 0, 0, 255});
    card_set_tangent(&card, (float[]){0.6F, 0.8F, 0, 1});
    ScreeMaterial material = add_reading(scene, READ_UVS);
    place(scene, add_cooked(scene, card.source), placed_at(0.5, 0, 0, 2), material);
    ScreeFrameDesc frame = albedo();
    frame.full_detail = false;
    for (Reading reading = READ_MESH_POSITION; reading <= READ_ANALYTIC_DERIVATIVES; reading++) {
        show_reading(scene, material, reading);
        FOR_EACH_PATH(path) {
            const CapturedImage *image = capture(*state, frame, path);
            for (uint32_t i = 0; i < SIZE * SIZE; i++) /* a difference is half a pixel off, to either side */
                assert_shows(image, i % SIZE, i / SIZE, reading == READ_DERIVATIVES ? 3 : 1,
                             expected_reading(reading, i % SIZE, i / SIZE));
        }
    }
}

/* The card's second UV set is turned half round. */
static void a_shader_samples_maps_of_its_own(void **state) {
    const Texel texels[] = {{255, 0, 0, 255}, {0, 128, 0, 255}, {0, 0, 255, 255}, {9, 99, 199, 255}};
    ScreeScene *scene = begin(*state);
    ScreeMaterial material = add_reading(scene, READ_CUSTOM_MAP);
    place(scene, add_cooked(scene, card_make(2).source), placed_at(0, 0, 0, 1), material);
    ScreeAsset *asset = NULL;
    assert_ok(scree_asset_from_image(&(ScreeImageDesc){&texels->r, 2, 2}, NULL, &asset));
    assert_ok(scree_material_set_map(scene, material, SCREE_MAP_CUSTOM_3,
                                     &(ScreeMapDesc){asset, .uv_set = 1, .nearest_mag = true}));
    scree_asset_destroy(asset);
    FOR_EACH_PATH(path) {
        assert_ok(scree_material_set_parameters(scene, material, (float[]){READ_CUSTOM_MAP, 3}, 2));
        const CapturedImage *image = capture(*state, albedo(), path);
        for (uint32_t i = 0; i < 4; i++)
            assert_pixel_is(image, 12 + i % 2 * 25, 12 + i / 2 * 25, 1, texels[3 - i]);
        show_reading(scene, material, READ_CUSTOM_MAP);
        assert_shows(capture(*state, albedo(), path), 12, 12, 0, (DVec3){1, 1, 1});
    }
}

static void a_lens_gives_both_paths_the_same_mesh_positions(void **state) {
    static CapturedImage clusters;
    ScreeScene *scene = begin(*state);
    place(scene, add_cooked(scene, card_make(3).source), placed_at(0.5, 0, 0, 2),
          add_reading(scene, READ_MESH_POSITION));
    ScreeFrameDesc frame = albedo();
    frame.camera =
        (ScreeCamera){.eye = {0.5, 0, 2}, .target = {0.5, 0, 0}, .lens = SCREE_LENS_FISHEYE, .fov_degrees = 80};
    clusters = *capture(*state, frame, SCREE_PATH_GPU);
    assert_shows(&clusters, SIZE / 2, SIZE / 2, 2, (DVec3){0.5, 0.5, 0.5});
    assert_true(compare_images(&clusters, capture(*state, frame, SCREE_PATH_CPU)).color_difference < 0.2);
}

/* The middle of square `index` of a grid of 10 by 10 that fills the view. */
static ScreeTransform in_grid(uint32_t index, double scale) {
    uint32_t row = index / 10;
    return placed_at(index % 10 * 0.2 - 0.9, 0.9 - row * 0.2, 0, scale);
}

static void assert_square_shows(const CapturedImage *image, uint32_t index, DVec3 linear) {
    assert_shows(image, index % 10 * 5 + 2, index / 10 * 5 + 2, 1, linear);
}

/* More than one round of bins holds. Every tenth square has no shader. */
static void each_of_many_shaders_gets_its_own_pixels(void **state) {
    static ScreeMaterialShader shaders[100];
    static Images images;
    ScreeScene *scene = begin(*state);
    ScreeMesh mesh = add_cooked(scene, card_make(1).source);
    for (uint32_t i = 0; i < COUNT_OF(shaders); i++) {
        ScreeMaterial material = add_material(scene, paint(0, 0, 1, 1));
        shaders[i] = readings;
        assert_ok(scree_material_set_shader(scene, material, i % 10 ? &shaders[i] : NULL));
        assert_ok(scree_material_set_parameters(scene, material, (float[16]){[13] = (float)i / 100, 0.5F}, 16));
        place(scene, mesh, in_grid(i, 0.09), material);
    }
    FOR_EACH_PATH(path) {
        const CapturedImage *image = capture(*state, albedo(), path);
        for (uint32_t i = 0; i < COUNT_OF(shaders); i++)
            assert_square_shows(image, i, i % 10 ? (DVec3){i / 100.0, 0.5, 0} : (DVec3){0, 0, 1});
    }
    ScreeRenderer *renderer = ((Studio *)*state)->fixture.renderer;
    ScreeFrameDesc frame = albedo();
    const ScreeCamera cameras[] = {frame.camera, {.eye = {1, 1, 2}}, {.eye = {0, -1, -3}}};
    ScreeBatch *batch = batch_open(renderer, (ScreeBatchDesc){.color = true});
    images_draw(batch, &frame, cameras, COUNT_OF(cameras), &images);
    for (uint32_t i = 0; i < COUNT_OF(cameras); i++) {
        frame.camera = cameras[i];
        assert_memory_equal(images.color[i * SIZE * SIZE], capture(*state, frame, SCREE_PATH_GPU)->rgba,
                            4 * SIZE * SIZE);
    }
    scree_batch_destroy(batch);
}

/* More tiles than one round of bins holds. */
static void a_large_image_is_shaded_to_its_end(void **state) {
    const uint32_t SIDE = 2080;
    ScreeScene *scene = begin(*state);
    place(scene, add_cooked(scene, card_make(1).source), placed_at(0, 0, 0, 1), add_reading(scene, READ_UVS));
    ScreeFrameDesc frame = albedo();
    frame.width = frame.height = SIDE;
    frame.camera.ortho_height = 0.02 * SIDE; /* the card is 100 pixels wide, in the corner of the last tile */
    frame.camera.eye[0] = frame.camera.target[0] = 1 - 0.01 * SIDE;
    frame.camera.eye[1] = frame.camera.target[1] = 0.01 * SIDE - 1;
    uint8_t (*rgba)[4] = test_calloc((size_t)SIDE * SIDE, sizeof *rgba);
    assert_ok(scree_renderer_capture(((Studio *)*state)->fixture.renderer, &frame, &(ScreePicture){*rgba}));
    for (uint32_t i = 0; i < 100; i++) {
        const uint8_t *pixel = rgba[(size_t)(SIDE - 100 + i) * (SIDE + 1)];
        assert_int_in_range(pixel[1] - srgb_byte((i + 0.5) / 100), -1, 1);
    }
    test_free(rgba);
}

static void time_and_instance_data_follow_their_changes(void **state) {
    ScreeScene *scene = begin(*state);
    ScreeMesh mesh = add_cooked(scene, card_make(1).source);
    ScreeMaterial material = add_reading(scene, READ_INSTANCE_DATA);
    ScreeInstance first = place(scene, mesh, in_grid(0, 0.1), material);
    assert_ok(scree_instance_set_data(scene, first, (float[]){0.25F, 0.5F, 1, 0}));
    assert_square_shows(capture(*state, albedo(), SCREE_PATH_GPU), 0, (DVec3){0.25, 0.5, 1});

    for (int i = 0; i < 3000; i++) /* out of sight; the texture of inputs must grow */
        place(scene, mesh, placed_at(9, 0, 0, 1), material);
    ScreeInstance last = place(scene, mesh, in_grid(1, 0.1), material);
    assert_ok(scree_instance_set_data(scene, last, (float[]){1, 0, 0.5F, 0}));
    assert_ok(scree_instance_remove(scene, first));
    assert_int_equal(place(scene, mesh, in_grid(0, 0.1), material).slot, first.slot);
    FOR_EACH_PATH(path) {
        const CapturedImage *image = capture(*state, albedo(), path);
        assert_square_shows(image, 0, (DVec3){0});
        assert_square_shows(image, 1, (DVec3){1, 0, 0.5});
    }
    show_reading(scene, material, READ_TIME_AND_INSTANCE);
    for (int i = 0; i < 4; i++) {
        ScreeFrameDesc frame = albedo();
        frame.time_seconds = i / 4.0;
        assert_square_shows(capture(*state, frame, (ScreePath)(i % 2)), 0, (DVec3){i / 4.0, first.slot / 16.0, 0});
    }
}

/* Two tiles of two materials each, which share their border at x = 0. Each has its own origin. */
static Source joined_tiles(void) {
    Draft draft = {0};
    const uint8_t red[3] = {255, 0, 0};
    Paint paints[2] = {draft_material(&draft, red, true), draft_material(&draft, red, true)};
    for (uint32_t i = 0; i < 4; i++) {
        Shape shape = draft_grid(2, 2);
        for (Vec3 *at = shape.positions; at < shape.positions + shape.vertex_count; at++)
            *at = (Vec3){at->x / 2, at->z / 2 + (i % 2 ? -0.5F : 0.5F), 0};
        draft_add(&draft, shape, paints[i % 2]);
        if (i % 2)
            draft_end_mesh(&draft, (DVec3){i < 2 ? -0.5 : 0.5, 0, 0});
    }
    return draft_finish(&draft);
}

static void joined_tiles_have_their_own_data_and_space(void **state) {
    ScreeScene *scene = begin(*state);
    Source source = joined_tiles();
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.threads = 1}, &asset));
    assert_int_equal(asset->members.count, 2);
    ScreeModel model = add_model(scene, asset, NULL);
    ScreeMaterial upper;
    assert_ok(scree_model_material(scene, model, 0, &upper));
    for (uint32_t tile = 0; tile < 2; tile++) {
        ScreeInstance instance;
        assert_ok(scree_model_instance(scene, model, tile, &instance));
        assert_ok(scree_instance_set_data(scene, instance, (float[]){0, (float)tile, 1, 0}));
    }
    for (uint32_t i = 0; i < 8; i++) {
        uint32_t tile = i % 2, column = 12 + 25 * tile;
        show_reading(scene, upper, i < 4 ? READ_INSTANCE_DATA : READ_MESH_POSITION);
        const CapturedImage *image = capture(*state, albedo(), (ScreePath)(i / 2 % 2));
        assert_shows(image, column, 12, 1, i < 4 ? (DVec3){0, tile, 1} : (DVec3){0.5, 0.625, 0.5});
        assert_shows(image, column, 37, 0, (DVec3){1, 0, 0});
    }
}

static void a_shader_keeps_the_levels_of_detail(void **state) {
    static CapturedImage plain;
    ScreeScene *scene = begin(*state);
    Draft draft = {0};
    draft_add(&draft, shape_sphere(30, 0.2F), draft_material(&draft, (uint8_t[]){200, 100, 50}, false));
    ScreeMesh mesh = add_cooked(scene, draft_finish(&draft));
    ScreeMaterial material = add_material(scene, paint(0.5F, 0.2F, 0.1F, 1));
    uint32_t mesh_count = scene->meshes.count;
    for (uint32_t i = 0; i < 100; i++)
        place(scene, mesh, in_grid(i, 0.09), material);
    assert_uint_in_range(scene->meshes.count, mesh_count, mesh_count + 1); /* they share an alias */
    ScreeFrameDesc frame = albedo();
    frame.full_detail = false;
    plain = *capture(*state, frame, SCREE_PATH_GPU);
    show_reading(scene, material, READ_BASE_COLOR);
    const CapturedImage *shaded = capture(*state, frame, SCREE_PATH_GPU);
    assert_uint_in_range(plain.stats.triangles_drawn, 100, 100 * 200);
    assert_int_equal(shaded->stats.triangles_drawn, plain.stats.triangles_drawn);
    assert_memory_equal(shaded->rgba, plain.rgba, sizeof *plain.rgba * SIZE * SIZE);
}

/* The scan's coarse levels have baked colours in place of UVs. */
static void a_shader_that_reads_uvs_gets_them_far_away(void **state) {
    static CapturedImage clusters;
    ScreeScene *scene = begin(*state);
    ScreeAsset *asset = NULL;
    Source source = scan_make((ScanDesc){.charts = 16, .chart_cells = 2, .chart_texels = 16, .atlases = 1});
    assert_ok(cook_source(&source, &(ScreeCookDesc){.threads = 1}, &asset));
    assert_true(asset->has_baked_colors);
    ScreeMaterial material;
    assert_ok(scree_model_material(scene, add_model(scene, asset, NULL), 0, &material));
    show_reading(scene, material, READ_UVS);
    ScreeFrameDesc frame = albedo();
    frame.full_detail = false;
    frame.camera.ortho_height = 5;
    clusters = *capture(*state, frame, SCREE_PATH_GPU);
    assert_true(clusters.covered > 300);
    assert_true(compare_images(&clusters, capture(*state, frame, SCREE_PATH_CPU)).color_difference < 0.5);
}

static void the_draw_list_takes_a_shader_that_clusters_cannot(void **state) {
    static const MaterialShaderStages STAGES = {SHADER_NEEDS_DRAW_LIST}; /* nothing is drawn with it */
    static const ScreeMaterialShader SHADER = {SCREE_VERSION, &STAGES};
    ScreeScene *scene = begin(*state);
    ScreeMesh mesh = add_cooked(scene, card_make(1).source);
    ScreeMaterial material = add_material(scene, paint(1, 1, 1, 1));
    ScreeInstance first = place(scene, mesh, in_grid(0, 1), material);
    place(scene, mesh, in_grid(1, 1), material);
    place(scene, mesh, in_grid(2, 1), (ScreeMaterial){0});
    assert_ok(scree_material_set_shader(scene, material, &SHADER));
    assert_int_equal(scene->draw_list_count, 2);
    assert_ok(scree_instance_remove(scene, first));
    assert_ok(scree_material_set_shader(scene, material, NULL));
    assert_int_equal(scene->draw_list_count, 0);
}

static void bad_inputs_are_refused(void **state) {
    ScreeScene *scene = begin(*state);
    ScreeMaterial material = add_material(scene, paint(1, 1, 1, 1));
    ScreeInstance instance = add_instance(scene, add_mesh(scene, &SHEET, material), in_grid(0, 1));
    assert_fails(scree_material_set_parameters(scene, material, (float[17]){0}, 17), SCREE_ERROR_LIMIT, "too many");
    assert_fails(scree_material_set_parameters(scene, material, NULL, 1), SCREE_ERROR_ARGUMENT, "no values");
    assert_fails(scree_material_set_parameters(scene, material, (float[]){0, NAN}, 2), SCREE_ERROR_ARGUMENT,
                 "parameter 1");
    assert_fails(scree_instance_set_data(scene, instance, (float[4]){INFINITY}), SCREE_ERROR_ARGUMENT, "not finite");
    assert_fails(scree_instance_set_data(scene, (ScreeInstance){0}, NULL), SCREE_ERROR_STALE_HANDLE, "instance");
    ScreeFrameDesc frame = albedo();
    frame.time_seconds = 1e300;
    assert_fails(scree_renderer_prepare(((Studio *)*state)->fixture.renderer, &frame, NULL), SCREE_ERROR_ARGUMENT,
                 "time");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shader_reads_attributes_and_derivatives_without_any_map),
        cmocka_unit_test(a_shader_samples_maps_of_its_own),
        cmocka_unit_test(a_lens_gives_both_paths_the_same_mesh_positions),
        cmocka_unit_test(time_and_instance_data_follow_their_changes),
        cmocka_unit_test(joined_tiles_have_their_own_data_and_space),
        cmocka_unit_test(a_shader_keeps_the_levels_of_detail),
        cmocka_unit_test(each_of_many_shaders_gets_its_own_pixels),
        cmocka_unit_test(a_large_image_is_shaded_to_its_end),
        cmocka_unit_test(a_shader_that_reads_uvs_gets_them_far_away),
        cmocka_unit_test(the_draw_list_takes_a_shader_that_clusters_cannot),
        cmocka_unit_test(bad_inputs_are_refused),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown);
}
