/* ScreeCalibration, against worked examples. */
#include "base/maths.h"
#include "base/memory.h"
#include "support/test.h"

#include <scree/poses.h>

#include <stdio.h>

#define assert_near(a, b, tolerance) assert_true(fabs((double)(a) - (double)(b)) <= (tolerance))

/* At 1, 2, 3, looking along +x with +z up. */
static ScreeCalibration example(const char *model, uint64_t distortion_count) {
    ScreeCalibration calibration = {.width = 640,
                                    .height = 480,
                                    .fx = 300,
                                    .fy = 240,
                                    .cx = 330,
                                    .cy = 235,
                                    .distortion_count = distortion_count,
                                    .world_to_camera = {{{0, -1, 0, 2}, {0, 0, -1, 3}, {1, 0, 0, -1}}}};
    snprintf(calibration.model, sizeof calibration.model, "%s", model);
    for (uint64_t i = 0; i < distortion_count; i++)
        calibration.distortion[i] = (double)(i + 1) / 64;
    return calibration;
}

static ScreeCamera camera_of(ScreeCalibration calibration) {
    ScreeCamera camera;
    assert_ok(scree_cameras_from_calibrations(&calibration, 1, &camera));
    return camera;
}

static void assert_vector(const double actual[3], DVec3 expected) {
    assert_near(dvec3_length(dvec3_sub(dvec3_load(actual), expected)), 0, 1e-12);
}

static void a_pinhole_becomes_a_field_of_view_and_a_shift(void **state) {
    ScreeCamera camera = camera_of(example("", 0));
    assert_vector(camera.eye, (DVec3){1, 2, 3});
    assert_vector(camera.target, (DVec3){2, 2, 3});
    assert_vector(camera.up, (DVec3){0, 0, 1});
    assert_near(camera.fov_degrees, 90, 1e-12);
    assert_near(camera.pixel_aspect, 1.25, 0);
    assert_true(camera.shift[0] == 10 && camera.shift[1] == -5 && camera.lens == SCREE_LENS_PINHOLE);
}

static void each_model_gives_its_lens_and_comes_back(void **state) {
    static const struct {
        const char *model;
        uint32_t count;
        ScreeLens lens;
        const char *back;
    } cases[] = {
        {"simple_pinhole", 0, SCREE_LENS_PINHOLE, "PINHOLE"},
        {"Simple_Radial", 1, SCREE_LENS_OPENCV, "OPENCV"},
        {"RADIAL", 2, SCREE_LENS_OPENCV, "OPENCV"},
        {"OPENCV", 4, SCREE_LENS_OPENCV, "OPENCV"},
        {"OPENCV", 5, SCREE_LENS_OPENCV, "FULL_OPENCV"},
        {"OPENCV", 8, SCREE_LENS_OPENCV, "FULL_OPENCV"},
        {"FULL_OPENCV", 5, SCREE_LENS_OPENCV, "FULL_OPENCV"},
        {"FOV", 1, SCREE_LENS_FOV, "FOV"},
        {"SIMPLE_DIVISION", 1, SCREE_LENS_DIVISION, "DIVISION"},
        {"SIMPLE_FISHEYE", 0, SCREE_LENS_FISHEYE, "OPENCV_FISHEYE"},
        {"RADIAL_FISHEYE", 2, SCREE_LENS_FISHEYE, "OPENCV_FISHEYE"},
        {"OPENCV_FISHEYE", 4, SCREE_LENS_FISHEYE, "OPENCV_FISHEYE"},
        {"THIN_PRISM_FISHEYE", 8, SCREE_LENS_THIN_PRISM_FISHEYE, "THIN_PRISM_FISHEYE"},
        {"RAD_TAN_THIN_PRISM_FISHEYE", 12, SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE, "RAD_TAN_THIN_PRISM_FISHEYE"},
        {"EUCM", 2, SCREE_LENS_EUCM, "EUCM"},
        {"orthographic", 0, SCREE_LENS_PINHOLE, "ORTHOGRAPHIC"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ScreeCalibration given = example(cases[i].model, cases[i].count), back;
        ScreeCamera camera = camera_of(given);
        assert_int_equal(camera.lens, cases[i].lens);
        assert_ok(scree_calibration_from_camera(&camera, 640, 480, &back));
        assert_string_equal(back.model, cases[i].back);
        assert_near(fabs(back.fx - 300) + fabs(back.fy - 240) + fabs(back.cx - 330) + fabs(back.cy - 235), 0, 1e-9);
        for (int k = 0; k < SCREE_MAX_DISTORTION; k++)
            assert_true(camera.distortion[k] == given.distortion[k] && back.distortion[k] == given.distortion[k]);
        for (int k = 0; k < 12; k++)
            assert_near(back.world_to_camera.rows[k / 4][k % 4], given.world_to_camera.rows[k / 4][k % 4], 1e-12);
        assert_int_equal(camera_of(back).lens, cases[i].lens);
    }
}

static void zero_distortion_is_a_pinhole_unless_the_lens_is_a_fisheye(void **state) {
    ScreeCalibration plain = example("OPENCV", 0), fisheye = example("OPENCV_FISHEYE", 0);
    plain.distortion_count = 14;
    fisheye.distortion_count = 4;
    assert_int_equal(camera_of(plain).lens, SCREE_LENS_PINHOLE);
    assert_int_equal(camera_of(fisheye).lens, SCREE_LENS_FISHEYE);
}

static void a_panorama_needs_only_its_size(void **state) {
    ScreeCalibration calibration = example("EQUIRECTANGULAR", 0);
    calibration.fx = calibration.fy = calibration.cx = calibration.cy = 0;
    ScreeCamera camera = camera_of(calibration);
    assert_true(camera.lens == SCREE_LENS_EQUIRECTANGULAR && camera.shift[0] == 0 && camera.shift[1] == 0);
    assert_ok(scree_calibration_from_camera(&camera, 64, 32, &calibration));
    assert_string_equal(calibration.model, "EQUIRECTANGULAR");
    camera.shift[0] = 1;
    assert_fails(scree_calibration_from_camera(&camera, 64, 32, &calibration), SCREE_ERROR_UNSUPPORTED, "shift");
}

static void a_uniform_scale_keeps_the_eye_and_magnifies_an_orthographic_view(void **state) {
    ScreeCalibration calibration = example("ORTHOGRAPHIC", 0);
    assert_near(camera_of(calibration).ortho_height, 2, 1e-12);
    for (int i = 0; i < 12; i++)
        calibration.world_to_camera.rows[i / 4][i % 4] *= 4;
    assert_near(camera_of(calibration).ortho_height, 0.5, 1e-12);
    assert_vector(camera_of(calibration).eye, (DVec3){1, 2, 3});
}

static void a_rounded_rotation_keeps_an_eye_far_from_the_origin(void **state) {
    Random random = {1};
    for (int round = 0; round < 1000; round++) {
        double q[4], length = 0;
        for (int i = 0; i < 4; i++)
            length = hypot(length, q[i] = random_between(&random, -1, 1));
        ScreeCalibration calibration = example("", 0);
        ScreeTransform *matrix = &calibration.world_to_camera;
        *matrix =
            scree_transform_compose(NULL, (double[]){q[0] / length, q[1] / length, q[2] / length, q[3] / length}, NULL);
        const DVec3 eye = {5e5, 4e6, 100};
        for (int row = 0; row < 3; row++) {
            for (int i = 0; i < 3; i++)
                matrix->rows[row][i] = nearbyint(matrix->rows[row][i] * 1000) / 1000;
            matrix->rows[row][3] = -dvec3_dot(dvec3_load(matrix->rows[row]), eye);
        }
        ScreeCamera camera = camera_of(calibration);
        assert_near(dvec3_length(dvec3_sub(dvec3_load(camera.eye), eye)), 0, 1e-6);
    }
}

static void assert_refused(ScreeCalibration bad, ScreeResult code, const char *text) {
    ScreeCamera cameras[2];
    assert_fails(scree_cameras_from_calibrations((ScreeCalibration[]){example("", 0), bad}, 2, cameras), code, text);
    assert_non_null(strstr(scree_error_message(), "camera 1: "));
    assert_true(cameras[0].fov_degrees == 0);
}

#define assert_refused_with(model, count, field, value, text)                                                          \
    do {                                                                                                               \
        ScreeCalibration bad = example(model, count);                                                                  \
        bad.field = value;                                                                                             \
        assert_refused(bad, SCREE_ERROR_ARGUMENT, text);                                                               \
    } while (0)

static void errors_name_the_camera_and_the_cause(void **state) {
    assert_refused(example("KANNALA", 0), SCREE_ERROR_UNSUPPORTED, "'KANNALA'");
    assert_refused(example("", 4), SCREE_ERROR_ARGUMENT, "name the model");
    assert_refused(example("OPENCV", 6), SCREE_ERROR_ARGUMENT, "(k1, k2, p1, p2), not 6");
    assert_refused(example("OPENCV_FISHEYE", 5), SCREE_ERROR_ARGUMENT, "not 5");
    assert_refused(example("OPENCV", 12), SCREE_ERROR_UNSUPPORTED, "thin prism");
    assert_refused_with("OPENCV", 4, distortion_count, UINT64_MAX, "coefficients");
    assert_refused_with("OPENCV", 4, distortion[2], NAN, "coefficient is nan");
    assert_refused_with("OPENCV", 4, distortion[2], 1e300, "fit a float");
    assert_refused_with("FOV", 1, distortion[0], 90, "omega");
    assert_refused_with("EUCM", 2, distortion[1], 0, "beta");
    assert_refused_with("", 0, width, 0, "0x480");
    assert_refused_with("", 0, fx, -1, "focal lengths are -1 and 240");
    assert_refused_with("", 0, fy, 1e-30, "too short");
    assert_refused_with("", 0, cy, INFINITY, "principal point");
    assert_refused_with("", 0, reserved[7], 1, "reserved");
    assert_refused_with("", 0, world_to_camera.rows[1][3], NAN, "not finite");
    assert_refused_with("", 0, world_to_camera.rows[1][3], 1e300, "out of range");
    assert_refused_with("", 0, world_to_camera.rows[2][0], 0, "singular");
    assert_refused_with("", 0, world_to_camera.rows[2][0], -1, "mirrored");
    assert_refused_with("", 0, world_to_camera.rows[2][0], 1.01, "unequally");
    assert_refused_with("", 0, world_to_camera.rows[2][1], 0.01, "sheared");
}

static void the_reverse_fills_in_defaults(void **state) {
    ScreeCamera down = {.eye = {0, 5, 0}};
    ScreeCalibration c;
    assert_ok(scree_calibration_from_camera(&down, 200, 100, &c));
    assert_near(c.fx, 50 * sqrt(3), 1e-9);
    assert_true(c.fy == c.fx && c.cx == 100 && c.cy == 50);
    assert_vector(c.world_to_camera.rows[0], (DVec3){1, 0, 0});
    assert_vector(c.world_to_camera.rows[1], (DVec3){0, 0, 1});
    assert_near(c.world_to_camera.rows[2][3], 5, 1e-12);
    assert_fails(scree_calibration_from_camera(&(ScreeCamera){0}, 2, 2, &c), SCREE_ERROR_ARGUMENT, "same point");
    down.lens = 99;
    assert_fails(scree_calibration_from_camera(&down, 2, 2, &c), SCREE_ERROR_ARGUMENT, "99");
}

static void parameters_are_in_colmaps_order(void **state) {
    const double list[] = {100, 101, 102, 0.5, 0.25, 0, 0, 0, 0.125};
    ScreeCalibration c;
    assert_ok(scree_calibration_from_parameters("radial", 64, 48, list, 5, &c));
    assert_string_equal(c.model, "RADIAL");
    assert_true(c.fx == 100 && c.fy == 100 && c.cx == 101 && c.cy == 102 && c.width == 64 && c.height == 48);
    assert_true(c.distortion_count == 2 && c.distortion[0] == 0.5 && c.distortion[1] == 0.25);
    assert_vector(camera_of(c).target, (DVec3){0, 0, 1});
    assert_ok(scree_calibration_from_parameters("OPENCV", 64, 48, list, 9, &c));
    assert_true(c.fy == 101 && c.cy == 0.5 && camera_of(c).distortion[4] == 0.125F);
    assert_ok(scree_calibration_from_parameters("EQUIRECTANGULAR", 64, 32, NULL, 0, &c));
    assert_ok(scree_calibration_from_parameters("EQUIRECTANGULAR", 100, 101, list, 2, &c));
    assert_fails(scree_calibration_from_parameters("EQUIRECTANGULAR", 64, 32, list, 2, &c), SCREE_ERROR_ARGUMENT,
                 "64x32");
    assert_fails(scree_calibration_from_parameters("FOV", 64, 48, list, 3, &c), SCREE_ERROR_ARGUMENT,
                 "FOV has 5 parameters (fx, fy, cx, cy, omega), not 3");
    assert_fails(scree_calibration_from_parameters("PINHOLE", 64, 48, list + 5, 4, &c), SCREE_ERROR_ARGUMENT, "focal");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pinhole_becomes_a_field_of_view_and_a_shift),
        cmocka_unit_test(each_model_gives_its_lens_and_comes_back),
        cmocka_unit_test(zero_distortion_is_a_pinhole_unless_the_lens_is_a_fisheye),
        cmocka_unit_test(a_panorama_needs_only_its_size),
        cmocka_unit_test(a_uniform_scale_keeps_the_eye_and_magnifies_an_orthographic_view),
        cmocka_unit_test(a_rounded_rotation_keeps_an_eye_far_from_the_origin),
        cmocka_unit_test(errors_name_the_camera_and_the_cause),
        cmocka_unit_test(the_reverse_fills_in_defaults),
        cmocka_unit_test(parameters_are_in_colmaps_order),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
