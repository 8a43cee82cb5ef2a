/* Through a lens, the scene of textures, masks, glass, skins, shadows and lamps looks as it does through a pinhole. */
#include "tier_fixture.h"

#include "render/lens_rays.h"
#include "render/likeness.h"

#include "wavy_green.shader.h"

static CapturedImage image, expected;

static int setup(void **state) {
    static TierFixture fixture;
    tier_fixture_open(&fixture, &(ScreeDeviceDesc){.validate = true});
    tier_fixture_add_scene(&fixture);
    ScreeMaterial material;
    ScreeModel painted = tier_fixture_add(&fixture, "cube", standing_at(1.3, -0.6, 1.8, 0.4));
    assert_ok(scree_model_material(fixture.scene, painted, 0, &material));
    assert_ok(scree_material_set_shader(fixture.scene, material, &wavy_green));
    for (int i = 0; i < 3; i++) {
        ScreeLightDesc lamp = {
            .position = {3.0 * i - 3, -0.2, 0.8}, .color = {1, 0.3F, 0.1F}, .intensity = 3, .range = 2.5F};
        assert_ok(scree_light_add(fixture.scene, &lamp, NULL));
    }
    *state = &fixture;
    return 0;
}

static int teardown(void **state) {
    tier_fixture_close(*state);
    return 0;
}

static void a_lens_that_barely_bends_is_a_pinhole(void **state) {
    for (ScreePath path = SCREE_PATH_GPU; path <= SCREE_PATH_CPU; path++) {
        ScreeFrameDesc frame = tier_shot(0).frame;
        frame.path = path;
        tier_fixture_capture(*state, &frame, &expected);
        frame.camera.lens = SCREE_LENS_OPENCV;
        frame.camera.distortion[0] = 1e-7F;
        tier_fixture_capture(*state, &frame, &image);
        Likeness likeness = compare_images(&expected, &image);
        print_message("%.2f%% of depths and %.2f%% of ids agree; colours differ by %.3f\n", 100 * likeness.same_depth,
                      100 * likeness.same_ids, likeness.color_difference);
        assert_true(likeness.same_depth >= 0.99 && likeness.same_ids >= 0.97 && likeness.color_difference <= 1);
    }
}

/* Whether the colour is nearly within the range of `expected` around (x, y). The two images filter textures apart. */
static bool has_color_near(const uint8_t color[4], uint32_t x, uint32_t y) {
    const int TOLERANCE = 10;
    bool is_near = true;
    for (int channel = 0; channel < 3; channel++) {
        int low = 255, high = 0;
        for (uint32_t i = 0; i < 9; i++) {
            int value = expected.rgba[(y + i / 3 - 1) * expected.width + x + i % 3 - 1][channel];
            low = MIN(low, value);
            high = MAX(high, value);
        }
        is_near &= color[channel] >= low - TOLERANCE && color[channel] <= high + TOLERANCE;
    }
    return is_near;
}

/* The fisheye is turned away by 120 degrees, and its image is shifted back onto the scene. */
static void what_lies_behind_a_fisheye_is_lit_alike(void **state) {
    const double TURN = 120 * PI / 180;
    ScreeFrameDesc pinhole = tier_shot(0).frame;
    pinhole.no_bloom = true;
    pinhole.camera.target[1] = pinhole.camera.eye[1];
    double focal = pinhole.height / 2.0 / tan(pinhole.camera.fov_degrees * PI / 360);
    ScreeFrameDesc fisheye = pinhole;
    fisheye.height = 300;
    fisheye.camera.lens = SCREE_LENS_FISHEYE;
    fisheye.camera.fov_degrees = atan(fisheye.height / 2.0 / focal) * 360 / PI;
    fisheye.camera.shift[0] = focal * TURN;
    dvec3_store(fisheye.camera.target, dvec3_add(dvec3_load(pinhole.camera.eye), (DVec3){sin(TURN), 0, -cos(TURN)}));
    tier_fixture_capture(*state, &pinhole, &expected);
    tier_fixture_capture(*state, &fisheye, &image);
    uint32_t compared = 0, alike = 0;
    for (uint32_t row = 0, at = 0; row < image.height; row++) {
        for (uint32_t column = 0; column < image.width; column++, at++) {
            DVec3 ray = in_camera_axes(&pinhole.camera,
                                       lens_ray(&fisheye.camera, image.width, image.height, column + 0.5, row + 0.5));
            double x = expected.width / 2.0 + focal * ray.x / ray.z, y = expected.height / 2.0 + focal * ray.y / ray.z;
            if (image.depth[at] > 0 && ray.z > 0 && x >= 1 && y >= 1 && x < expected.width - 1 &&
                y < expected.height - 1) {
                compared++;
                alike += has_color_near(image.rgba[at], (uint32_t)x, (uint32_t)y);
            }
        }
    }
    print_message("%u of %u pixels are alike\n", alike, compared);
    assert_true(compared > 5000 && alike > 0.98 * compared);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lens_that_barely_bends_is_a_pinhole),
        cmocka_unit_test(what_lies_behind_a_fisheye_is_lit_alike),
    };
    return RUN_TESTS(argc, argv, tests, setup, teardown);
}
