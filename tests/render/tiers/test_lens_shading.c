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
            .position = {2.0 * i - 2, -0.5, 2.7}, .color = {1, 0.3F, 0.1F}, .intensity = 2, .range = 1.5F};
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

/* The mean colour of each of 4x3 regions of the pinhole's image, from the pixels of `seen` whose rays lie there. */
static void region_means(const ScreeFrameDesc *pinhole, const ScreeCamera *camera, const CapturedImage *seen,
                         double means[3][4][4]) {
    double half_height = tan(pinhole->camera.fov_degrees * PI / 360);
    double half_width = half_height * pinhole->width / pinhole->height;
    for (uint32_t y = 0, at = 0; y < seen->height; y++) {
        for (uint32_t x = 0; x < seen->width; x++, at++) {
            DVec3 ray = in_camera_axes(&pinhole->camera, lens_ray(camera, seen->width, seen->height, x + 0.5, y + 0.5));
            double u = ray.x / ray.z / half_width, v = ray.y / ray.z / half_height;
            if (!(ray.z > 0 && fabs(u) < 1 && fabs(v) < 1))
                continue;
            for (int i = 0; i < 4; i++)
                means[(int)((v + 1) * 1.5)][(int)((u + 1) * 2)][i] += i < 3 ? seen->rgba[at][i] : 1;
        }
    }
    for (int region = 0; region < 12; region++)
        for (int i = 0; i < 3; i++)
            means[region / 4][region % 4][i] /= means[region / 4][region % 4][3];
}

static void what_lies_behind_a_panorama_is_lit_alike(void **state) {
    ScreeFrameDesc pinhole = tier_shot(0).frame;
    pinhole.no_bloom = true;
    pinhole.camera.fov_degrees = 40;
    ScreeFrameDesc panorama = pinhole;
    panorama.width = 360;
    panorama.height = 180;
    panorama.camera.lens = SCREE_LENS_EQUIRECTANGULAR;
    for (int axis = 0; axis < 3; axis++)
        panorama.camera.target[axis] = 2 * pinhole.camera.eye[axis];
    pinhole.samples = panorama.samples = 4;
    tier_fixture_capture(*state, &pinhole, &expected);
    tier_fixture_capture(*state, &panorama, &image);
    double ahead[3][4][4] = {0}, behind[3][4][4] = {0};
    region_means(&pinhole, &pinhole.camera, &expected, ahead);
    region_means(&pinhole, &panorama.camera, &image, behind);
    for (int region = 0; region < 12; region++)
        for (int i = 0; i < 3; i++)
            assert_double_equal(behind[region / 4][region % 4][i], ahead[region / 4][region % 4][i], 6);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lens_that_barely_bends_is_a_pinhole),
        cmocka_unit_test(what_lies_behind_a_panorama_is_lit_alike),
    };
    return RUN_TESTS(argc, argv, tests, setup, teardown);
}
