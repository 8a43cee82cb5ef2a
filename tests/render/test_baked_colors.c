/* Distant views of scattered atlases, against the colours that they were painted from. */
#include "cards.h"

#include "cook/cook.h"
#include "cook/scan.h"
#include "support/albedo.h"

enum {
    SUBSAMPLES = 4
};

static const ScanDesc SCAN = {.charts = 32, .chart_cells = 2, .chart_texels = 16, .atlases = 3};

/* The scan is `size` pixels wide, and turned away from the eye about its x axis. */
static ScreeFrameDesc distant_frame(uint32_t size, double degrees) {
    ScreeFrameDesc frame = studio_frame(size, SCREE_SHOW_ALBEDO);
    frame.full_detail = false;
    frame.camera.eye[1] = -5 * sin(degrees * PI / 180);
    frame.camera.eye[2] = 5 * cos(degrees * PI / 180);
    return frame;
}

/* The mean over a pixel. False near the scan's outline or the label's. */
static bool expected_color(ScanDesc desc, uint32_t size, double degrees, uint32_t pixel, DVec3 *mean) {
    double cosine = cos(degrees * PI / 180), sine = sin(degrees * PI / 180), margin = 3 / (size * cosine);
    uint32_t column = pixel % size, row = pixel / size;
    *mean = (DVec3){0};
    for (uint32_t i = 0; i < SUBSAMPLES; i++) {
        for (uint32_t j = 0; j < SUBSAMPLES; j++) {
            double x = (column + (i + 0.5) / SUBSAMPLES) * 2 / size - 1, y = 0;
            for (int round = 0; round < 12; round++)
                y = (1 - (row + (j + 0.5) / SUBSAMPLES) * 2 / size - sine * scan_height(x, y)) / cosine;
            double out = fmax(fabs(x), fabs(y));
            if (out > 1 - margin || (desc.has_label && fabs(out - 0.5) < margin))
                return false;
            *mean = dvec3_add(*mean, dvec3_scale(scan_color(desc, x, y), 1.0 / (SUBSAMPLES * SUBSAMPLES)));
        }
    }
    return true;
}

/* The root mean square of the differences in sRGB, from the true colour times `factor`. */
static double error_of(Studio *studio, ScanDesc desc, uint32_t size, double degrees, double factor) {
    const CapturedImage *image = studio_capture(studio, distant_frame(size, degrees));
    double sum = 0;
    uint32_t count = 0;
    for (uint32_t pixel = 0; pixel < size * size; pixel++) {
        DVec3 mean;
        if (!expected_color(desc, size, degrees, pixel, &mean))
            continue;
        const double channels[] = {mean.x, mean.y, mean.z};
        for (int i = 0; i < 3; i++, count++)
            sum += pow(image->rgba[pixel][i] - albedo_to_srgb(factor * channels[i]), 2);
    }
    assert_true(count > size * size / 8);
    return sqrt(sum / count);
}

static void distant_views_show_the_true_colors(void **state) {
    studio_show(*state, (Card){.source = scan_make(SCAN)}, NULL);
    assert_true(error_of(*state, SCAN, 96, 0, 1) < 2);
    assert_true(error_of(*state, SCAN, 48, 0, 1) < 4);
    assert_true(error_of(*state, SCAN, 24, 0, 1) < 6);
    assert_true(error_of(*state, SCAN, 64, 65, 1) < 5);
}

static void a_label_in_the_same_atlas_stays_on_top(void **state) {
    ScanDesc desc = SCAN;
    desc.has_label = true;
    studio_show(*state, (Card){.source = scan_make(desc)}, NULL);
    assert_true(error_of(*state, desc, 64, 0, 1) < 3);
    assert_true(error_of(*state, desc, 32, 0, 1) < 4);
}

static void materials_still_apply(void **state) {
    Studio *studio = *state;
    ScreeScene *scene = studio->fixture.scene;
    ScanDesc desc = {.charts = 16, .chart_cells = 2, .chart_texels = 32, .atlases = 1};
    Card card = {.source = scan_make(desc)};
    AssetMaterial green = card.source.description.materials.items[0];
    green.maps[MAP_BASE_COLOR].image = card_add_image(&card, 1, 1, &(Texel){0, 200, 0, 255});
    assert_ok(ARRAY_PUSH(card.source.description.materials, green));
    studio_show(studio, card, NULL);

    ScreeMaterial own, textured, plain;
    ScreeMaterialDesc factors = green.factors;
    factors.base_color[0] = factors.base_color[1] = factors.base_color[2] = 0.25F;
    assert_ok(scree_model_material(scene, studio->model, 0, &own));
    assert_ok(scree_material_update(scene, own, &factors));
    assert_true(error_of(studio, desc, 48, 0, 0.25) < 3);

    ScreeMaterialDesc glass = green.factors; /* over black, this darkens it as much */
    glass.alpha_mode = SCREE_ALPHA_BLEND;
    glass.base_color[3] = 0.25F;
    assert_ok(scree_material_update(scene, own, &glass));
    assert_true(error_of(studio, desc, 48, 0, 0.25) < 3);
    assert_int_equal(studio->image.stats.draw_calls, 0);

    assert_ok(scree_material_add(scene, &factors, &plain));
    assert_ok(scree_instance_set_material(scene, studio->instance, plain));
    assert_pixel(studio_capture(studio, distant_frame(48, 0)), 20, 20, 1, 137, 137, 137);
    assert_int_equal(studio->image.stats.draw_calls, 0);

    assert_ok(scree_model_material(scene, studio->model, 1, &textured));
    assert_ok(scree_instance_set_material(scene, studio->instance, textured));
    assert_pixel(studio_capture(studio, distant_frame(48, 0)), 20, 20, 1, 0, 200, 0);
}

static void another_texture_keeps_the_levels_that_have_uvs(void **state) {
    Studio *studio = *state;
    Source source = scan_make((ScanDesc){.charts = 10, .chart_cells = 12, .chart_texels = 24, .atlases = 1});
    ScreeAsset *scan, *green;
    TestPath path = scratch_path("scan.scree");
    assert_ok(cook_source(&source, NULL, &scan));
    assert_ok(scree_asset_save(scan, path.text, NULL));
    uint64_t source_triangles = scree_asset_info(scan).triangles;
    scree_asset_destroy(scan);
    assert_ok(scree_asset_open(path.text, NULL, &scan));
    studio_show_asset(studio, scan, NULL);
    uint64_t baked_triangles = studio_capture(studio, distant_frame(24, 0))->stats.triangles_drawn;

    ScreeMaterial material;
    ScreeImageDesc image = {.rgba = (uint8_t[]){0, 200, 0, 255}, .width = 1, .height = 1};
    assert_ok(scree_asset_from_image(&image, NULL, &green));
    assert_ok(scree_model_material(studio->fixture.scene, studio->model, 0, &material));
    assert_ok(
        scree_material_set_map(studio->fixture.scene, material, SCREE_MAP_BASE_COLOR, &(ScreeMapDesc){.asset = green}));
    scree_asset_destroy(green);
    const CapturedImage *shown = studio_capture(studio, distant_frame(24, 0));
    assert_in_range(shown->stats.triangles_drawn, 2 * baked_triangles, source_triangles / 3);
    for (uint32_t i = 0; i < 20 * 20; i++)
        assert_pixel(shown, 2 + i % 20, 2 + i / 20, 1, 0, 200, 0);
}

static void a_texture_shows_its_alpha_once_it_is_blended(void **state) {
    Studio *studio = *state;
    ScanDesc desc = {.charts = 16, .chart_cells = 2, .chart_texels = 32, .atlases = 1, .transparency = 255};
    studio_show(studio, (Card){.source = scan_make(desc)}, NULL);
    assert_true(error_of(studio, desc, 48, 0, 1) < 4);
    ScreeMaterial material;
    ScreeMaterialDesc glass;
    assert_ok(scree_model_material(studio->fixture.scene, studio->model, 0, &material));
    assert_ok(scree_material_describe(studio->fixture.scene, material, &glass));
    glass.alpha_mode = SCREE_ALPHA_BLEND;
    assert_ok(scree_material_update(studio->fixture.scene, material, &glass));
    assert_true(error_of(studio, desc, 48, 0, 0) < 1);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(distant_views_show_the_true_colors),
        cmocka_unit_test(a_label_in_the_same_atlas_stays_on_top),
        cmocka_unit_test(materials_still_apply),
        cmocka_unit_test(a_texture_shows_its_alpha_once_it_is_blended),
        cmocka_unit_test(another_texture_keeps_the_levels_that_have_uvs),
    };
    return RUN_TESTS(argc, argv, tests, studio_setup, studio_teardown);
}
