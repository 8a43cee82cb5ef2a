/* The sun's shadows, against geometry worked out by hand. */
#include "draft.h"
#include "plain.h"

#include "cook/cook.h"

static CapturedImage lit, shadowed, other;

/* Over the ground at y = 0, it moves a shadow as far towards -x as its caster is high. */
static ScreeFrameDesc under_slanting_sun(ScreeCamera camera, uint32_t width, uint32_t height) {
    ScreeFrameDesc frame = plain_frame(camera, width, height);
    dvec3_store(frame.to_sun, (DVec3){1, 1, 0});
    return frame;
}

static void capture_both(Fixture *fixture, ScreeFrameDesc frame) {
    fixture_capture(fixture, &frame, &shadowed);
    frame.no_shadows = true;
    fixture_capture(fixture, &frame, &lit);
}

static double brightness_kept(uint32_t x, uint32_t y) {
    return linear_at(&shadowed, x, y, 0) / linear_at(&lit, x, y, 0);
}

static void assert_short_edge(Fixture *fixture, ScreePath path) {
    place_box(fixture, (DVec3){-500, -1, -500}, (DVec3){500, 0, 500});
    place_box(fixture, (DVec3){110, 99, -500}, (DVec3){400, 100, 500}); /* out of sight; shades from x = 10 */
    ScreeFrameDesc frame = under_slanting_sun(looking_down((DVec3){0, 200, 0}, 16), 128, 16);
    frame.path = path;
    capture_both(fixture, frame);
    double umbra = brightness_kept(127, 8), lit_width = 0;
    uint32_t soft = 0;
    assert_true(umbra < 0.5);
    for (uint32_t x = 0; x < 128; x++) {
        double share = (brightness_kept(x, 8) - umbra) / (1 - umbra);
        lit_width += share;
        soft += share > 0.05 && share < 0.95;
    }
    assert_double_equal(lit_width, 64 + 10, 2.5);
    assert_uint_in_range(soft, 3, 8);
}

static void the_edge_lies_where_the_sun_puts_it(void **state) {
    assert_short_edge(fixture_begin(state), SCREE_PATH_GPU);
    assert_short_edge(fixture_begin(state), SCREE_PATH_CPU);
}

/* A strip far overhead shades all ground at x > 0. A reach of 4096 spans more octaves than there are cascades. */
static void assert_long_edge(Fixture *fixture, DVec3 origin, double reach, ScreePath path) {
    const double EYE_HEIGHT = 0.1, FOCAL_PX = 64 * sqrt(3), ALLOWED_PX = 14;
    place_box(fixture, dvec3_add(origin, (DVec3){-reach, -1, -reach}), dvec3_add(origin, (DVec3){reach, 0, reach}));
    place_box(fixture, dvec3_add(origin, (DVec3){64, 63, -reach}), dvec3_add(origin, (DVec3){2 * reach, 64, reach}));
    double top_row_px = EYE_HEIGHT * FOCAL_PX / (reach / 8); /* below the horizon */
    ScreeCamera camera = {.near_distance = 0.05, .shift = {0, -63.5 - top_row_px}};
    dvec3_store(camera.eye, dvec3_add(origin, (DVec3){0, EYE_HEIGHT, 0}));
    dvec3_store(camera.target, dvec3_add(origin, (DVec3){0, EYE_HEIGHT, -1}));
    ScreeFrameDesc frame = under_slanting_sun(camera, 128, 128);
    frame.path = path;
    capture_both(fixture, frame);
    assert_true(shadowed.depth[0] > reach * shadowed.depth[127 * 128]);
    for (uint32_t y = 0; y < 128; y++) {
        for (uint32_t x = 0; x < 128; x++) {
            if (x + 0.5 < 64 - ALLOWED_PX)
                assert_double_equal(brightness_kept(x, y), 1, 0.001);
            if (x + 0.5 > 64 + ALLOWED_PX)
                assert_true(brightness_kept(x, y) < 0.75);
        }
    }
}

static void one_edge_runs_through_every_cascade(void **state) {
    assert_long_edge(fixture_begin(state), (DVec3){0}, 4096, SCREE_PATH_GPU);
    assert_long_edge(fixture_begin(state), (DVec3){0}, 256, SCREE_PATH_CPU); /* hardware clips more coarsely */
}

static void survey_coordinates_are_as_sharp(void **state) {
    assert_long_edge(fixture_begin(state), (DVec3){4500000, 1200, -6300000}, 4096, SCREE_PATH_GPU);
}

static void a_blended_surface_alone_asks_for_its_shadows(void **state) {
    Fixture *fixture = fixture_begin(state);
    ScreeMaterialDesc veil = {.base_color = {0.8F, 0.8F, 0.8F, 0.7F}, .roughness = 1, .alpha_mode = SCREE_ALPHA_BLEND};
    ScreeMaterial material;
    assert_ok(scree_material_add(fixture->scene, &veil, &material));
    ScreeInstance ground = place_box(fixture, (DVec3){-500, -1, -500}, (DVec3){500, 0, 500});
    assert_ok(scree_instance_set_material(fixture->scene, ground, material));
    place_box(fixture, (DVec3){100, 99, -500}, (DVec3){400, 100, 500});
    ScreeFrameDesc frame = under_slanting_sun(looking_down((DVec3){0, 200, 0}, 8), 32, 8);
    for (frame.path = SCREE_PATH_GPU; frame.path <= SCREE_PATH_CPU; frame.path++) {
        capture_both(fixture, frame);
        assert_double_equal(brightness_kept(8, 4), 1, 0);
        assert_true(brightness_kept(24, 4) < 0.5);
    }
}

/* With the sun behind an orthographic camera, all that is seen is lit. */
static void a_surface_does_not_shade_itself(void **state) {
    Fixture *fixture = fixture_begin(state);
    fixture_place(fixture, &fixture->blob, placed_at(0, 0, 0, 1));
    const float errors_px[] = {0, 1, 6};
    for (size_t i = 0; i < COUNT_OF(errors_px); i++) {
        ScreeFrameDesc frame = plain_frame((ScreeCamera){.eye = {3, 2, 4}, .ortho_height = 2.6}, 160, 160);
        dvec3_store(frame.to_sun, dvec3_load(frame.camera.eye));
        frame.error_px = errors_px[i];
        frame.full_detail = errors_px[i] == 0;
        capture_both(fixture, frame);
        uint32_t darkened = 0;
        for (uint32_t pixel = 0; pixel < 160 * 160; pixel++)
            darkened += lit.depth[pixel] > 0 && brightness_kept(pixel % 160, pixel / 160) < 0.95;
        assert_uint_in_range(darkened, 0, lit.covered / 100);
    }
}

/* A ball of 4,000 leaves, 1.3 across. */
static ScreeModel place_crown(Fixture *fixture) {
    Draft draft = {0};
    Paint paint = draft_material(&draft, (uint8_t[]){200, 200, 200}, false);
    Random random = {1};
    for (int i = 0; i < 4000; i++) {
        Vec3 center = vec3_scale(vec3_normalize(dvec3_narrow(random_point(&random, 1))),
                                 0.65F * cbrtf((float)random_between(&random, 0, 1)));
        Vec3 u = vec3_normalize(dvec3_narrow(random_point(&random, 1)));
        Vec3 v = vec3_normalize(vec3_cross(u, dvec3_narrow(random_point(&random, 1))));
        Shape leaf = draft_grid(1, 1);
        for (Vec3 *p = leaf.positions; p < leaf.positions + leaf.vertex_count; p++)
            *p = vec3_add(center, vec3_add(vec3_scale(u, 0.04F * p->x), vec3_scale(v, 0.025F * p->z)));
        draft_add(&draft, leaf, paint);
    }
    Source source = draft_finish(&draft);
    ScreeAsset *asset = NULL;
    ScreeModel model;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.threads = 1}, &asset));
    assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){.asset = asset}, &model));
    scree_asset_destroy(asset);
    return model;
}

/* The share of the crown's light that shadows leave, over views from several sides. The sun is `angle` from the eye. */
static double crown_light_kept(Fixture *fixture, uint32_t size, int views, double angle) {
    double with = 0, without = 0;
    for (int view = 0; view < views; view++) {
        ScreeCamera camera = {.eye = {5 * sin(view), 0, 5 * cos(view)}, .ortho_height = 1.5};
        ScreeFrameDesc frame = plain_frame(camera, size, size);
        dvec3_store(frame.to_sun, (DVec3){sin(view) * cos(angle), sin(angle), cos(view) * cos(angle)});
        capture_both(fixture, frame);
        for (uint32_t pixel = 0; pixel < size * size; pixel++) {
            with += linear_at(&shadowed, pixel % size, pixel / size, 1);
            without += linear_at(&lit, pixel % size, pixel / size, 1);
        }
    }
    return with / without;
}

/* A leaf is 8 pixels wide in the large image, and half of one in the small. */
static void a_far_crown_shadows_itself_as_a_near_one_does(void **state) {
    Fixture *fixture = fixture_begin(state);
    ScreeModel crown = place_crown(fixture);
    assert_double_equal(crown_light_kept(fixture, 16, 2, 0), 1, 0.03); /* all that is seen is lit */
    for (int step = 1; step <= 2; step++) {
        double angle = step * PI / 4, near = crown_light_kept(fixture, 256, 1, angle);
        assert_double_equal(crown_light_kept(fixture, 16, 6, angle) / near, 1, 0.1);
    }
    assert_ok(scree_model_remove(fixture->scene, crown));
}

/* The ground is 100 away and the focal length 100 pixels, so a unit's step moves it by a pixel. */
static void shadows_hold_still_as_the_camera_moves_and_turns(void **state) {
    Fixture *fixture = fixture_begin(state);
    place_box(fixture, (DVec3){-500, -1, -500}, (DVec3){500, 0, 500});
    fixture_place(fixture, &fixture->blob, placed_at(300, 300, 0, 25));
    ScreeCamera camera = {.eye = {0, 100, 0}, .up = {0, 0, -1}, .fov_degrees = 2 * atan(0.48) * 180 / PI};
    capture_both(fixture, under_slanting_sun(camera, 96, 96));
    assert_true(brightness_kept(48, 48) < 0.5 && brightness_kept(2, 2) == 1);
    camera.eye[0] = camera.target[0] = 3;
    dvec3_store(camera.up, (DVec3){1, 0, 0});
    ScreeFrameDesc turned = under_slanting_sun(camera, 96, 96);
    fixture_capture(fixture, &turned, &other);
    for (uint32_t y = 0; y < 96; y++)
        for (uint32_t x = 3; x < 96; x++)
            assert_double_equal(linear_at(&other, y, 95 - (x - 3), 0), linear_at(&shadowed, x, y, 0), 0.012);
}

static void too_many_casters_are_reported_and_then_drawn(void **state) {
    enum {
        COUNT = 70000
    };
    static ScreeInstance crowd[COUNT];
    Fixture *fixture = fixture_begin(state);
    place_box(fixture, (DVec3){-500, -1, -500}, (DVec3){500, 0, 500});
    ScreeFrameDesc frame = under_slanting_sun(looking_down((DVec3){0, 200, 0}, 16), 64, 16);
    fixture_capture(fixture, &frame, &lit);
    ScreeTransform transform = placed_at(80, 100, 0, 1);
    for (uint32_t i = 0; i < COUNT; i++) {
        transform = i + 1 < COUNT ? transform : placed_at(115, 100, 0, 6);
        ScreeInstanceDesc desc = {.mesh = fixture->cube.mesh, .transform = &transform};
        assert_ok(scree_instance_add(fixture->scene, &desc, &crowd[i]));
    }
    ScreeFrameStats first = fixture_draw(fixture, &frame);
    assert_true(first.overflow && !first.settled);
    assert_int_equal(first.instances_drawn, 1);
    fixture_capture(fixture, &frame, &shadowed);
    assert_true(brightness_kept(32 + 15, 8) < 0.5);
    for (uint32_t i = 0; i < COUNT; i++)
        assert_ok(scree_instance_remove(fixture->scene, crowd[i]));
}

/* With this many, cascades are first culled for each group of instances. */
static void a_crowd_of_instances_casts_the_same_shadows(void **state) {
    static ScreeInstance crowd[1 << 16];
    Fixture *fixture = fixture_begin(state);
    Random random = {5};
    place_box(fixture, (DVec3){-200, -9, -200}, (DVec3){200, 0, 200});
    ScreeFrameDesc frame = under_slanting_sun((ScreeCamera){.eye = {0, 3, 0}, .target = {0, 0, -9}}, 128, 96);
    ScreeTransform buried = placed_at(190, -5, 190, 1);
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        DVec3 at = random_point(&random, 1 + (double)i / 1000);
        ScreeTransform caster = randomly_turned(&random, (DVec3){at.x, 2, -4 - fabs(at.z)}, (DVec3){0.1, 1.5, 0.3});
        ScreeInstanceDesc desc = {.mesh = fixture->cube.mesh, .transform = i % 512 ? &buried : &caster};
        assert_ok(scree_instance_add(fixture->scene, &desc, &crowd[i]));
    }
    capture_both(fixture, frame);
    assert_memory_not_equal(shadowed.rgba, lit.rgba, sizeof *lit.rgba * 128 * 96);

    ScreeScene *few = NULL;
    ScreeRenderer *renderer = NULL;
    ScreeModel model;
    ScreeInstanceDesc desc = {.transform = &fixture->ray_instances[0].transform};
    assert_ok(scree_scene_create(&few));
    assert_ok(scree_model_add(few, &(ScreeModelDesc){.asset = fixture->cube.asset, .meshes_only = true}, &model));
    assert_ok(scree_model_mesh(few, model, 0, &desc.mesh));
    assert_ok(scree_instance_add(few, &desc, NULL));
    for (size_t i = 0; i < COUNT_OF(crowd); i++) {
        ScreeTransform transform;
        assert_ok(scree_instance_transform(fixture->scene, crowd[i], &transform));
        assert_ok(scree_instance_remove(fixture->scene, crowd[i]));
        desc.transform = &transform;
        if (i % 512 == 0)
            assert_ok(scree_instance_add(few, &desc, NULL));
    }
    assert_ok(scree_renderer_create(&(ScreeRendererDesc){.device = fixture->device, .scene = few}, &renderer));
    assert_ok(scree_renderer_capture(renderer, &frame, &(ScreePicture){.rgba = *other.rgba}));
    assert_memory_equal(shadowed.rgba, other.rgba, sizeof *lit.rgba * 128 * 96);
    scree_renderer_destroy(renderer);
    scree_scene_destroy(few);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_edge_lies_where_the_sun_puts_it),
        cmocka_unit_test(one_edge_runs_through_every_cascade),
        cmocka_unit_test(survey_coordinates_are_as_sharp),
        cmocka_unit_test(a_blended_surface_alone_asks_for_its_shadows),
        cmocka_unit_test(a_surface_does_not_shade_itself),
        cmocka_unit_test(shadows_hold_still_as_the_camera_moves_and_turns),
        cmocka_unit_test(too_many_casters_are_reported_and_then_drawn),
        cmocka_unit_test(a_crowd_of_instances_casts_the_same_shadows),
        cmocka_unit_test(a_far_crown_shadows_itself_as_a_near_one_does),
    };
    return RUN_TESTS(argc, argv, tests, fixture_setup, fixture_teardown);
}
