/* What cameras with a lens hit, against the ray caster. tests/python/test_lenses.py has the models that need OpenCV. */
#include "batch_images.h"
#include "lens_rays.h"
#include "sheets.h"

enum {
    WIDTH = 101,
    HEIGHT = 67,
};

static const ScreeCamera CAMERAS[] = {
    {{0.2, 0.1, 0.3}, {1, 0.3, -2}, .fov_degrees = 125, .shift = {3.3, -2}, .lens = SCREE_LENS_FISHEYE},
    {{0.2, 0.1, 0.3}, {1, 0.3, -2}, .fov_degrees = 70},
    {{0.1, 0.4, 0}, {-1, 2, 1}, .shift = {7.25, 0}, .lens = SCREE_LENS_EQUIRECTANGULAR},
    {{0, 0, 0.5}, {3, 0, 1}, .fov_degrees = 110, .pixel_aspect = 1.1, .lens = SCREE_LENS_EUCM, {0.62F, 1.05F}},
    {{0, -0.3, 0}, {0, 1, 3}, .fov_degrees = 80, .shift = {-4, 5}, .lens = SCREE_LENS_FOV, {0.9F}},
    {{0.3, 0, 0}, {-2, -1, 0}, .fov_degrees = 75, .lens = SCREE_LENS_DIVISION, {-0.2F}},
    {{0.3, 0, 0}, {-2, 1, 0}, .fov_degrees = 4, .lens = SCREE_LENS_DIVISION, {9}},
};

static Images images;

/* A room of huge triangles, and blobs all around whose triangles are from a hundredth of a pixel to several. */
static Fixture *begin_room(void **state) {
    Fixture *fixture = fixture_begin(state);
    Random random = {5};
    fixture_place(fixture, &fixture->cube, placed_at(1, 2, -1, 9));
    for (int i = 0; i < 14; i++) {
        DVec3 at = dvec3_scale(dvec3_normalize(random_point(&random, 1)), random_between(&random, 2.5, 6));
        fixture_place(fixture, i % 4 ? &fixture->blob : &fixture->cube,
                      randomly_turned(&random, at, (DVec3){i % 3 ? 1 : -1, 1, 0.7}));
    }
    return fixture;
}

/* Its depth is along the ray. */
static RayHit cast(const Fixture *fixture, const ScreeCamera *camera, DVec3 ray, bool one_sided) {
    RayView view = {fixture->ray_instances, fixture->instance_count, .width = 2, .height = 2, .one_sided = one_sided};
    dvec3_store(view.camera.eye, dvec3_load(camera->eye));
    dvec3_store(view.camera.target, dvec3_add(dvec3_load(camera->eye), ray));
    return dvec3_length(ray) > 0 ? ray_cast(&view, 1, 1) : (RayHit){0, UINT32_MAX, UINT32_MAX};
}

static void check_image(const Fixture *fixture, const ScreeFrameDesc *frame, const ScreeCamera *camera,
                        uint32_t index) {
    bool is_wide = camera->lens >= SCREE_LENS_FISHEYE;
    bool along_ray = frame->depth_along == SCREE_DEPTH_AUTO ? is_wide : frame->depth_along == SCREE_DEPTH_RAY;
    uint32_t wrong = 0, covered = 0;
    for (uint32_t y = 0, at = index * images.pixels; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++, at++) {
            DVec3 ray = lens_ray(camera, WIDTH, HEIGHT, x + 0.5, y + 0.5);
            RayHit hit = cast(fixture, camera, ray, frame->sides == SCREE_SIDES_ONE);
            double cosine = in_camera_axes(camera, ray).z;
            if (camera->far_distance != 0 && hit.depth * (is_wide ? 1 : cosine) > camera->far_distance)
                hit = (RayHit){0, UINT32_MAX, UINT32_MAX};
            uint32_t instance = hit.instance < MAX_INSTANCES ? fixture->instances[hit.instance].slot : SCREE_NO_ID;
            covered += hit.depth > 0;
            wrong += images.instance[at] != instance || images.triangle[at] != hit.triangle ||
                     !(fabs(images.depth[at] - hit.depth * (along_ray ? 1 : cosine)) <= 1e-3 * hit.depth);
        }
    }
    assert_true(covered > 0 || frame->sides == SCREE_SIDES_ONE || camera->far_distance != 0);
    assert_uint_in_range(wrong, 0, images.pixels / (camera->lens ? 400 : 100));
}

static void check_cameras(Fixture *fixture, ScreeFrameDesc frame, double far_distance) {
    ScreeCamera cameras[COUNT_OF(CAMERAS)];
    for (size_t i = 0; i < COUNT_OF(CAMERAS); i++) {
        cameras[i] = CAMERAS[i];
        cameras[i].far_distance = far_distance;
    }
    ScreeBatch *batch =
        batch_open(fixture->renderer, (ScreeBatchDesc){.depth = true, .instance = true, .triangle = true});
    frame.width = WIDTH;
    frame.height = HEIGHT;
    images_draw(batch, &frame, cameras, COUNT_OF(cameras), &images);
    for (uint32_t i = 0; i < images.count; i++)
        check_image(fixture, &frame, &cameras[i], i);
    scree_batch_destroy(batch);
}

static void each_pixel_shows_what_its_ray_hits(void **state) {
    Fixture *fixture = begin_room(state);
    check_cameras(fixture, (ScreeFrameDesc){.sides = SCREE_SIDES_TWO}, 0);
    check_cameras(fixture, (ScreeFrameDesc){.sides = SCREE_SIDES_ONE, .depth_along = SCREE_DEPTH_RAY}, 0);
    check_cameras(fixture, (ScreeFrameDesc){.sides = SCREE_SIDES_TWO, .depth_along = SCREE_DEPTH_AXIS}, 8.5);
}

static void the_draw_list_shows_the_same(void **state) {
    Fixture *fixture = begin_room(state);
    check_cameras(fixture, (ScreeFrameDesc){.sides = SCREE_SIDES_TWO, .path = SCREE_PATH_CPU}, 8.5);
    check_cameras(fixture, (ScreeFrameDesc){.sides = SCREE_SIDES_ONE, .path = SCREE_PATH_CPU}, 0);
}

static void normals_can_be_in_the_cameras_axes(void **state) {
    static Images world;
    uint32_t seen = 0;
    Fixture *fixture = begin_room(state);
    ScreeBatch *batch = batch_open(fixture->renderer, (ScreeBatchDesc){.normal = true});
    for (ScreePath path = SCREE_PATH_GPU; path <= SCREE_PATH_CPU; path++) {
        ScreeFrameDesc frame = {WIDTH, HEIGHT, .path = path, .sides = SCREE_SIDES_TWO};
        images_draw(batch, &frame, CAMERAS, 2, &world);
        frame.normal_space = SCREE_NORMALS_CAMERA;
        images_draw(batch, &frame, CAMERAS, 2, &images);
        for (uint32_t i = 0; i < 2 * images.pixels; i++) {
            const float *normal = images.normal[i];
            DVec3 expected =
                in_camera_axes(&CAMERAS[0], (DVec3){world.normal[i][0], world.normal[i][1], world.normal[i][2]});
            assert_double_equal(dvec3_length(dvec3_sub(expected, (DVec3){normal[0], normal[1], normal[2]})), 0, 1e-4);
            seen += dvec3_length(expected) > 0.5;
        }
    }
    assert_true(seen > 3 * images.pixels);
    scree_batch_destroy(batch);
}

/* From the centre, along an axis, many rays meet an edge or a vertex exactly. */
static void closed_meshes_have_no_cracks(void **state) {
    static CapturedImage image;
    Random random = {11};
    for (uint32_t trial = 0; trial < 24; trial++) {
        Fixture *fixture = fixture_begin(state);
        double size = trial % 3 == 2 ? 5000 : 1, reach = trial < 8 ? 0 : trial % 2 ? 0.4 * size : 0.9998 * size;
        fixture_place(fixture, trial % 2 ? &fixture->blob : &fixture->cube, placed_at(0, 0, 0, size));
        ScreeFrameDesc frame = {1 + random_below(&random, 200), 1 + random_below(&random, 140),
                                .error_px = trial % 5 ? 0.01F : 2, .sides = SCREE_SIDES_TWO,
                                .path = trial / 2 % 2 ? SCREE_PATH_CPU : SCREE_PATH_GPU};
        frame.camera.lens = trial / 4 % 2 ? SCREE_LENS_EQUIRECTANGULAR : SCREE_LENS_FISHEYE;
        frame.camera.fov_degrees = atan(3.0 * frame.height / hypot(frame.width, frame.height)) * 360 / PI;
        DVec3 eye = random_point(&random, reach);
        dvec3_store(frame.camera.eye, eye);
        dvec3_store(frame.camera.target, dvec3_add(eye, trial < 8 ? (DVec3){0, 0, 1} : random_point(&random, 1)));
        assert_ok(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = image.depth}));
        for (uint32_t i = 0; i < frame.width * frame.height; i++)
            assert_true(image.depth[i] > 0);
    }
}

/* One half of a wall is split along the diagonal, at points that the other half lacks. Every third pixel along it has a
 * ray that passes within rounding of that seam. */
static void t_junctions_have_no_cracks(void **state) {
    enum {
        SPLITS = 7,
        SIDE = 201
    };
    static CapturedImage image;
    Vec3 corners[SPLITS + 1][3] = {{{-9, -9, 0}, {9, -9, 0}, {9, 9, 0}}};
    for (int i = 0; i < SPLITS; i++) {
        float from = 18.0F * (float)i / SPLITS - 9, to = 18.0F * (float)(i + 1) / SPLITS - 9;
        memcpy(corners[i + 1], (Vec3[]){{from, from, 0}, {to, to, 0}, {-9, 9, 0}}, sizeof corners[i]);
    }
    Fixture *fixture = fixture_begin(state);
    ScreeMesh wall =
        add_mesh(fixture->scene, &(ScreeMeshDesc){3 * (SPLITS + 1), SPLITS + 1, &corners[0]->x}, (ScreeMaterial){0});
    add_instance(fixture->scene, wall, (ScreeTransform){{{3, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
    for (int step = 0; step < 4; step++) {
        ScreeFrameDesc frame = {
            SIDE, SIDE, {{0.9 * step, 0.3 * step, 3.1}, {0.9 * step, 0.3 * step, 0}, .lens = SCREE_LENS_FISHEYE}};
        assert_ok(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = image.depth}));
        for (uint32_t i = 0; i < SIDE * SIDE; i++)
            assert_true(image.depth[i] > 0);
    }
    assert_ok(scree_mesh_remove(fixture->scene, wall));
}

/* A scan may have a vertex at the origin of its survey's coordinates, thousands of kilometres away. */
static void a_sliver_to_a_stray_vertex_is_whole(void **state) {
    static CapturedImage image;
    const Vec3 CORNERS[] = {{4e6F, 3e6F, 0}, {-0.3F, 0.1F, 0}, {-0.1F, -0.2F, 0}};
    Fixture *fixture = fixture_begin(state);
    ScreeMesh sliver = add_mesh(fixture->scene, &(ScreeMeshDesc){3, 1, &CORNERS[0].x}, (ScreeMaterial){0});
    add_instance(fixture->scene, sliver, placed_at(0, 0, 0, 1));
    ScreeFrameDesc frame = {WIDTH, HEIGHT, {{0.1, -0.4, 1}, .fov_degrees = 60, .lens = SCREE_LENS_FISHEYE}};
    assert_ok(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = image.depth}));
    uint32_t covered = 0;
    for (uint32_t y = 0, at = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++, at++) {
            if (image.depth[at] > 0)
                assert_double_equal(image.depth[at] * -lens_ray(&frame.camera, WIDTH, HEIGHT, x + 0.5, y + 0.5).z, 1,
                                    1e-4);
            covered += image.depth[at] > 0;
        }
    }
    assert_uint_in_range(covered, 500, 1500);
    assert_ok(scree_mesh_remove(fixture->scene, sliver));
}

/* Near the horizon, 1/256 pixel is percents of the depth. */
static void a_pinholes_depth_is_exact_at_the_horizon(void **state) {
    static CapturedImage image;
    const double EYE_HEIGHT = 1.5;
    Fixture *fixture = fixture_begin(state);
    fixture_place(fixture, &fixture->cube, placed_at(0, -1024, 0, 1024));
    ScreeFrameDesc frame = {WIDTH, HEIGHT, {{0, EYE_HEIGHT, 0}, {1, 1.37, 3}, .fov_degrees = 70}};
    assert_ok(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = image.depth}));
    uint32_t covered = 0;
    for (uint32_t y = 0, at = 0; y < HEIGHT; y++) {
        for (uint32_t x = 0; x < WIDTH; x++, at++) {
            DVec3 ray = lens_ray(&frame.camera, WIDTH, HEIGHT, x + 0.5, y + 0.5);
            if (image.depth[at] > 0)
                assert_double_equal(image.depth[at] * -ray.y / in_camera_axes(&frame.camera, ray).z / EYE_HEIGHT, 1,
                                    4e-4);
            covered += image.depth[at] > 0;
        }
    }
    assert_true(covered > WIDTH * HEIGHT / 2);
}

static void a_blended_edge_is_drawn_once(void **state) {
    static CapturedImage image;
    Fixture *fixture = fixture_begin(state);
    ScreeMaterial glass = add_material(fixture->scene, paint(1, 1, 1, 0.5F));
    ScreeMesh sheet = add_mesh(fixture->scene, &SHEET, glass);
    add_instance(fixture->scene, sheet, placed_at(0, 0, 0, 9));
    ScreeFrameDesc frame = plain_frame(33, 1, SCREE_PATH_GPU);
    frame.camera.lens = SCREE_LENS_FISHEYE;
    fixture_capture(fixture, &frame, &image);
    for (uint32_t i = 0; i < 33 * 33; i++)
        assert_uint_in_range(image.rgba[i][0], srgb_byte(0.5) - 1, srgb_byte(0.5) + 1);
    assert_ok(scree_mesh_remove(fixture->scene, sheet));
}

/* The radius x - x^3 / 3 stops growing at x = 1, where it is 2/3. */
static void nothing_shows_past_the_fold(void **state) {
    static CapturedImage image;
    Fixture *fixture = begin_room(state);
    ScreeFrameDesc frame = {80, 80, .sides = SCREE_SIDES_TWO, .no_shadows = true, .no_bloom = true};
    frame.camera = (ScreeCamera){.target = {0, 0, 1}, .fov_degrees = 90, .lens = SCREE_LENS_OPENCV, {-1.0F / 3}};
    fixture_capture(fixture, &frame, &image);
    for (uint32_t y = 0, at = 0; y < 80; y++) {
        for (uint32_t x = 0; x < 80; x++, at++) {
            double past_px = hypot(x + 0.5 - 40, y + 0.5 - 40) - 40 * 2.0 / 3;
            if (fabs(past_px) > 0.1)
                assert_int_equal(image.depth[at] > 0, past_px < 0);
            if (past_px > 0.1)
                assert_memory_equal(image.rgba[at], ((uint8_t[]){0, 0, 0, 255}), 4);
        }
    }
}

static void each_image_of_a_mixed_batch_is_its_capture(void **state) {
    Fixture *fixture = begin_room(state);
    ScreeCamera cameras[] = {CAMERAS[0], CAMERAS[1], CAMERAS[2], CAMERAS[1], CAMERAS[0]};
    cameras[3].eye[0] = cameras[4].eye[0] = -1;
    ScreeLight lamp;
    assert_ok(scree_light_add(fixture->scene, &(ScreeLightDesc){.color = {1, 1, 1}, .intensity = 20}, &lamp));
    ScreeBatch *batch = batch_open(fixture->renderer,
                                   (ScreeBatchDesc){.color = true, .depth = true, .instance = true, .triangle = true});
    for (uint32_t samples = 1; samples <= 2; samples++) {
        ScreeFrameDesc frame = {48, 32, .raster = SCREE_RASTER_COMPUTE, .to_sun = {1, 2, 1}, .samples = samples};
        images_draw(batch, &frame, cameras, COUNT_OF(cameras), &images);
        assert_images_are_captures(fixture->renderer, &frame, cameras, &images);
    }
    scree_batch_destroy(batch);
    assert_ok(scree_light_remove(fixture->scene, lamp));
}

static void what_a_lens_cannot_see_is_culled(void **state) {
    Fixture *fixture = fixture_begin(state);
    fixture_place(fixture, &fixture->blob, placed_at(9, 0, -3, 1));
    fixture_place(fixture, &fixture->blob, placed_at(0, 0, -9, 1));
    fixture_place(fixture, &fixture->blob, placed_at(0, 0, 30, 1));
    ScreeFrameDesc frame = {64, 64, .no_shadows = true, .no_bloom = true};
    frame.camera =
        (ScreeCamera){.target = {0, 0, 1}, .fov_degrees = 110, .far_distance = 20, .lens = SCREE_LENS_FISHEYE};
    assert_int_equal(fixture_draw(fixture, &frame).instances_drawn, 1);
}

static void bad_lenses_are_refused(void **state) {
    const Fixture *fixture = fixture_begin(state);
    const struct {
        ScreeCamera camera;
        const char *cause;
    } CASES[] = {
        {{.lens = SCREE_LENS_EQUIRECTANGULAR + 1}, "none of ScreeLens"},
        {{.ortho_height = 1, .lens = SCREE_LENS_FISHEYE}, "orthographic"},
        {{.lens = SCREE_LENS_OPENCV, {0, NAN}}, "not finite"},
        {{.distortion = {0.1F}}, "has 0 distortion coefficients"},
        {{.lens = SCREE_LENS_FISHEYE, {0, 0, 0, 0, 1}}, "number 5 is set"},
        {{.lens = SCREE_LENS_FOV, {4}}, "omega"},
        {{.lens = SCREE_LENS_EUCM, {0.5F, 0}}, "positive beta"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        ScreeFrameDesc frame = {8, 8, CASES[i].camera};
        frame.camera.target[2] = 1;
        assert_fails(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_ARGUMENT,
                     CASES[i].cause);
    }
    ScreeFrameDesc frame = {8, 8, CAMERAS[0], .culling_camera = &CAMERAS[1]};
    assert_fails(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){0}), SCREE_ERROR_UNSUPPORTED,
                 "culling camera");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_pixel_shows_what_its_ray_hits),
        cmocka_unit_test(the_draw_list_shows_the_same),
        cmocka_unit_test(normals_can_be_in_the_cameras_axes),
        cmocka_unit_test(closed_meshes_have_no_cracks),
        cmocka_unit_test(t_junctions_have_no_cracks),
        cmocka_unit_test(a_sliver_to_a_stray_vertex_is_whole),
        cmocka_unit_test(a_pinholes_depth_is_exact_at_the_horizon),
        cmocka_unit_test(a_blended_edge_is_drawn_once),
        cmocka_unit_test(nothing_shows_past_the_fold),
        cmocka_unit_test(each_image_of_a_mixed_batch_is_its_capture),
        cmocka_unit_test(what_a_lens_cannot_see_is_culled),
        cmocka_unit_test(bad_lenses_are_refused),
    };
    return RUN_TESTS(argc, argv, tests, fixture_setup, fixture_teardown);
}
