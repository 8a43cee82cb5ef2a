/* The lenses that files of poses give. tests/python/test_lenses.py draws through them. */
#include "base/maths.h"
#include "base/memory.h"
#include "support/test.h"

#include <scree/poses.h>

#include <stdio.h>

#define PINHOLE "'w': 64, 'h': 48, 'fl_x': 40, 'fl_y': 24, 'cx': 20, 'cy': 30, "

static ScreeResult open_first(TestPath path, ScreePosesDesc desc, ScreeCamera *out) {
    ScreePoses *poses = NULL;
    ScreeResult result = scree_poses_open(path.text, &desc, &poses);
    *out = poses ? scree_poses_items(poses)->camera : (ScreeCamera){0};
    scree_poses_destroy(poses);
    return result;
}

/* Each list of keys is empty or ends in a comma, and has ' for quotes. */
static TestPath transforms(const char *file_keys, const char *frame_keys) {
    char text[1024];
    snprintf(text, sizeof text,
             "{%s 'frames': [{%s 'file_path': 'a', 'transform_matrix': [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]}]}",
             file_keys, frame_keys);
    for (char *at = text; (at = strchr(at, '\''));)
        *at = '"';
    return scratch_file("transforms.json", text, strlen(text));
}

static TestPath colmap(const char *camera) {
    static const char image[] = "1 1 0 0 0 0 0 0 1 a.jpg\n";
    scratch_file("cameras.txt", camera, strlen(camera));
    return scratch_file("images.txt", image, strlen(image));
}

static ScreeCamera camera_of(TestPath path, ScreePosesDesc desc) {
    ScreeCamera camera;
    assert_ok(open_first(path, desc, &camera));
    return camera;
}

static void assert_lens(ScreeCamera camera, ScreeLens lens, const float distortion[SCREE_MAX_DISTORTION]) {
    assert_int_equal(camera.lens, lens);
    assert_memory_equal(camera.distortion, distortion, sizeof camera.distortion);
}

static void keys_and_lists_reach_their_coefficients(void **state) {
    static const struct {
        const char *keys;
        ScreeLens lens;
        float distortion[SCREE_MAX_DISTORTION];
    } cases[] = {
        {"'k1': 0, 'k4': 0, 'is_fisheye': false, 'distortion_params': [0, 0, 0, 0, 0],", SCREE_LENS_PINHOLE, {0}},
        {"'K1': 1, 'k2': 2, 'k3': 3, 'k4': 0, 'p1': 5, 'p2': 6,", SCREE_LENS_OPENCV, {1, 2, 5, 6, 3}},
        {"'camera_model': 'PINHOLE', 'k1': 1, 'distortion_params': [],", SCREE_LENS_OPENCV, {1}},
        {"'k4': 4, 'k5': 5, 'k6': 6,", SCREE_LENS_OPENCV, {0, 0, 0, 0, 0, 4, 5, 6}},
        {"'camera_model': 'FULL_OPENCV', 'k4': 4,", SCREE_LENS_OPENCV, {0, 0, 0, 0, 0, 4}},
        {"'k1': 9, 'distortion_params': [1, 2, 3, 0, 5, 6],", SCREE_LENS_OPENCV, {1, 2, 5, 6, 3}},
        {"'camera_model': 'opencv_fisheye',", SCREE_LENS_FISHEYE, {0}},
        {"'camera_model': 'OPENCV_FISHEYE', 'k1': 1, 'k2': 2, 'k3': 3, 'k4': 4,", SCREE_LENS_FISHEYE, {1, 2, 3, 4}},
        {"'camera_model': 'OPENCV', 'is_fisheye': true, 'k3': 3, 'k4': 4, 'p1': 0,", SCREE_LENS_FISHEYE, {0, 0, 3, 4}},
        {"'camera_model': 'OPENCV', 'camera_type': 'fisheye', 'k1': 1,", SCREE_LENS_FISHEYE, {1}},
        {"'is_fisheye': 1, 'distortion_params': [1, 2, 3, 4],", SCREE_LENS_FISHEYE, {1, 2, 3, 4}},
        {"'is_fisheye': 1, 'distortion_params': [1, 2, 3, 4, 5, 6],",
         SCREE_LENS_THIN_PRISM_FISHEYE,
         {1, 2, 5, 6, 3, 4}},
        {"'camera_model': 'THIN_PRISM_FISHEYE', 'sx1': 7, 'sy1': 8,",
         SCREE_LENS_THIN_PRISM_FISHEYE,
         {0, 0, 0, 0, 0, 0, 7, 8}},
        {"'camera_model': 'FISHEYE624', 'distortion_params': [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12],",
         SCREE_LENS_RAD_TAN_THIN_PRISM_FISHEYE,
         {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}},
        {"'camera_model': 'EUCM', 'distortion_params': [0.5, 2],", SCREE_LENS_EUCM, {0.5F, 2}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char shared[512];
        snprintf(shared, sizeof shared, PINHOLE "%s", cases[i].keys);
        assert_lens(camera_of(transforms(shared, ""), (ScreePosesDesc){0}), cases[i].lens, cases[i].distortion);
        assert_lens(camera_of(transforms(PINHOLE, cases[i].keys), (ScreePosesDesc){0}), cases[i].lens,
                    cases[i].distortion);
        ScreeCamera ignored = camera_of(transforms(shared, ""), (ScreePosesDesc){.ignore_distortion = true});
        assert_lens(ignored, SCREE_LENS_PINHOLE, cases[0].distortion);
        assert_true(fabs(ignored.fov_degrees - 90) < 1e-9 && ignored.shift[0] == -12);
    }
}

static void a_frames_own_lens_wins(void **state) {
    TestPath path = transforms(PINHOLE "'camera_model': 'OPENCV_FISHEYE', 'distortion_params': [9, 9, 9, 9, 9, 9],",
                               "'camera_type': 'perspective', 'k2': 2,");
    assert_lens(camera_of(path, (ScreePosesDesc){0}), SCREE_LENS_OPENCV, (float[SCREE_MAX_DISTORTION]){0, 2});
}

static void what_no_lens_draws_is_refused_by_name_unless_ignored(void **state) {
    static const char *const cases[][2] = {
        {"'k4': 0.1,", "'k4' exactly as nerfstudio means it"},
        {"'is_fisheye': true, 'k5': 0.1,", "'k5'"},
        {"'sx1': 0.1,", "'sx1'"},
        {"'equirectangular': true,", "equal-area"},
        {"'ftheta_p1': 0.01,", "'ftheta_p1'"},
        {"'sk_x': 2,", "'sk_x'"},
        {"'rolling_shutter': [0, 0, 1],", "'rolling_shutter'"},
        {"'camera_model': 'OMNIDIRECTIONALSTEREO_L',", "stereo panorama"},
        {"'camera_type': 'vr180',", "'vr180'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        TestPath path = transforms(PINHOLE, cases[i][0]);
        ScreeCamera camera;
        assert_fails(open_first(path, (ScreePosesDesc){0}, &camera), SCREE_ERROR_UNSUPPORTED, cases[i][1]);
        assert_non_null(strstr(scree_error_message(), "--ignore-distortion"));
        assert_int_equal(camera_of(path, (ScreePosesDesc){.ignore_distortion = true}).lens, SCREE_LENS_PINHOLE);
    }
}

static void ambiguous_or_wrong_coefficients_are_errors(void **state) {
    static const char *const cases[][2] = {
        {"'distortion_params': [1, 2, 3, 4],", "has 4 numbers, whose order is not known"},
        {"'distortion_params': [1, 2, 3, 4, 5, '6'],", "distortion_params[5] is not a number"},
        {"'k1': '0.1',", "k1 is not a number"},
        {"'camera_model': 'FISHEYE624',", "as distortion_params"},
        {"'camera_model': 'FOV', 'distortion_params': [90],", "omega"},
        {"'k1': NaN,", "no finite poses"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ScreeCamera camera;
        assert_fails(open_first(transforms(PINHOLE, cases[i][0]), (ScreePosesDesc){0}, &camera), SCREE_ERROR_FORMAT,
                     cases[i][1]);
    }
}

static void panoramas_are_whole(void **state) {
    static const char *const whole[] = {
        "'w': 64, 'h': 48, 'latlong': true,",
        PINHOLE "'latlong': true, 'k1': 0.1,",
        "'w': 64, 'h': 48, 'camera_model': 'EQUIRECTANGULAR', 'fl_x': 32, 'fl_y': 48, 'cx': 32, 'cy': 24,",
    };
    for (size_t i = 0; i < COUNT_OF(whole); i++) {
        ScreeCamera camera = camera_of(transforms(whole[i], ""), (ScreePosesDesc){.ignore_distortion = i == 2});
        assert_true(camera.lens == SCREE_LENS_EQUIRECTANGULAR && camera.shift[0] == 0 && camera.shift[1] == 0);
    }
    ScreeCamera camera;
    assert_fails(open_first(transforms(whole[2], "'fl_x': 64,"), (ScreePosesDesc){0}, &camera), SCREE_ERROR_UNSUPPORTED,
                 "fl_x is 64");
    assert_int_equal(camera_of(colmap("1 EQUIRECTANGULAR 64 32 64 32"), (ScreePosesDesc){0}).lens,
                     SCREE_LENS_EQUIRECTANGULAR);
    assert_fails(open_first(colmap("1 EQUIRECTANGULAR 64 32 64 64"), (ScreePosesDesc){0}, &camera), SCREE_ERROR_FORMAT,
                 "64x32");
}

static void orthographic_heights_are_in_the_models_units(void **state) {
    static const struct {
        const char *keys;
        double height;
    } cases[] = {
        {PINHOLE "'camera_model': 'ORTHOPHOTO', 'scale': 9,", 2},
        {PINHOLE "'camera_model': 'ORTHOPHOTO', 'applied_scale': 4,", 0.5},
        {PINHOLE "'orthographic': true,", 2 / 0.33},
        {PINHOLE "'orthographic': true, 'scale': 0.5,", 4},
        {PINHOLE "'orthographic': true, 'scale': 0.5, 'aabb': [[0, -1, 0], [1, 4, 2]],", 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ScreeCamera camera =
            camera_of(transforms(cases[i].keys, ""), (ScreePosesDesc){.applied_transform = SCREE_APPLIED_UNDO});
        assert_true(fabs(camera.ortho_height - cases[i].height) + fabs(camera.pixel_aspect - 40.0 / 24) < 1e-9);
    }
}

static void a_size_scales_the_image_and_keeps_the_lens(void **state) {
    ScreeCamera camera =
        camera_of(colmap("1 RADIAL_FISHEYE 64 48 24 20 30 0.5 0.25"), (ScreePosesDesc){.width = 256, .height = 96});
    assert_lens(camera, SCREE_LENS_FISHEYE, (float[SCREE_MAX_DISTORTION]){0.5F, 0.25F});
    assert_true(fabs(camera.fov_degrees - 90) < 1e-9 && camera.pixel_aspect == 2);
    assert_true(camera.shift[0] == -48 && camera.shift[1] == 12);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_and_lists_reach_their_coefficients),
        cmocka_unit_test(a_frames_own_lens_wins),
        cmocka_unit_test(what_no_lens_draws_is_refused_by_name_unless_ignored),
        cmocka_unit_test(ambiguous_or_wrong_coefficients_are_errors),
        cmocka_unit_test(panoramas_are_whole),
        cmocka_unit_test(orthographic_heights_are_in_the_models_units),
        cmocka_unit_test(a_size_scales_the_image_and_keeps_the_lens),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
