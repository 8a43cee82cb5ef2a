#include "puppet.h"

#include "scene/animation.h"

static void assert_near(const double actual[3], DVec3 expected) {
    if (!(dvec3_length(dvec3_sub(dvec3_load(actual), expected)) < 1e-6))
        fail_msg("%g, %g, %g is not %g, %g, %g", actual[0], actual[1], actual[2], expected.x, expected.y, expected.z);
}

static void sample(const AssetChannel *channel, double seconds, double *out) {
    Clip clip = {&(Track){.channel = channel}, 1};
    clip_order_tracks(&clip);
    clip_sample(&clip, seconds, out);
}

static double sample_scalar(Interpolation interpolation, uint32_t keys, const float *times, const float *values,
                            double seconds) {
    double value = 0;
    sample(&(AssetChannel){0, CHANNEL_WEIGHTS, interpolation, keys, 1, times, values}, seconds, &value);
    return value;
}

static void step_and_linear_keys_rest_at_the_ends_and_may_jump(void **state) {
    const float times[] = {0.1F, 2, 2, 4}, values[] = {10, 29, 50, 70};
    const struct {
        double seconds, step, linear;
    } cases[] = {{-5, 10, 10}, {0.1, 10, 10}, {1, 10, 19}, {2, 50, 50}, {3.5, 50, 65}, {4, 70, 70}, {1e300, 70, 70}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_double_equal(sample_scalar(INTERPOLATION_STEP, 4, times, values, cases[i].seconds), cases[i].step, 1e-6);
        assert_double_equal(sample_scalar(INTERPOLATION_LINEAR, 4, times, values, cases[i].seconds), cases[i].linear,
                            1e-6);
    }
    assert_double_equal(sample_scalar(INTERPOLATION_LINEAR, 1, times, values, 3), 10, 0);
}

/* Keys that hold the values and slopes of t^3 must give it back exactly. */
static void cubic_keys_reproduce_a_cubic(void **state) {
    const float times[] = {1, 3, 4}, values[] = {99, 1, 3, 27, 27, 27, 48, 64, 99};
    for (int quarters = 0; quarters <= 20; quarters++) {
        double t = CLAMP(quarters / 4.0, 1, 4);
        assert_double_equal(sample_scalar(INTERPOLATION_CUBIC, 3, times, values, quarters / 4.0), t * t * t, 1e-9);
    }
}

static void rotations_take_the_short_way_at_an_even_speed(void **state) {
    const double angle = 2.5;
    const float times[] = {0, 1}, values[] = {0, 0, 0, 1, 0, 0, (float)-sin(angle / 2), (float)-cos(angle / 2)};
    for (int tenths = 0; tenths <= 10; tenths++) {
        double rotation[4], turned[3], t = tenths / 10.0;
        sample(&(AssetChannel){0, CHANNEL_ROTATION, INTERPOLATION_LINEAR, 2, 4, times, values}, t, rotation);
        ScreeTransform transform = scree_transform_compose(NULL, rotation, NULL);
        dvec3_store(turned, transform_column(&transform, 0));
        assert_near(turned, (DVec3){cos(angle * t), sin(angle * t), 0});
    }
}

static ScreeScene *scene_with_puppet(ScreeModel *model) {
    ScreeScene *scene = NULL;
    ScreeAsset *asset = puppet_make((DVec3){0});
    assert_ok(scree_scene_create(&scene));
    assert_ok(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, model));
    scree_asset_destroy(asset);
    return scene;
}

static void assert_tip_at(ScreeScene *scene, ScreeModel model, DVec3 at, DVec3 forward, DVec3 up) {
    ScreeInstance square;
    ScreeTransform transform;
    assert_ok(scree_model_instance(scene, model, 1, &square));
    assert_ok(scree_instance_transform(scene, square, &transform));
    assert_near((double[]){transform.rows[0][3], transform.rows[1][3], transform.rows[2][3]}, at);
    ScreeLight light;
    ScreeLightDesc spot;
    assert_ok(scree_model_light(scene, model, 0, &light));
    assert_ok(scree_light_describe(scene, light, &spot));
    assert_near(spot.position, at);
    assert_near(spot.direction, forward);
    ScreeCamera camera;
    assert_ok(scree_model_camera(scene, model, 0, &camera));
    assert_near(camera.eye, at);
    assert_near(camera.target, dvec3_add(at, forward));
    assert_near(camera.up, up);
    assert_double_equal(camera.fov_degrees, 40, 0);
}

static void poses_and_moves_carry_instances_lights_and_cameras(void **state) {
    ScreeModel model;
    ScreeScene *scene = scene_with_puppet(&model);
    assert_tip_at(scene, model, (DVec3){2, 0, 0}, (DVec3){0, 0, -1}, (DVec3){0, 1, 0});
    assert_ok(scree_model_pose(scene, model, 0, 2));
    assert_tip_at(scene, model, (DVec3){1, 1, 0}, (DVec3){0, 0, -1}, (DVec3){-1, 0, 0});
    ScreeTransform half_turn =
        scree_transform_compose((double[]){0, 0, 5}, (double[]){0, 1, 0, 0}, (double[]){2, 2, 2});
    assert_ok(scree_model_move(scene, model, &half_turn));
    assert_tip_at(scene, model, (DVec3){-2, 2, 5}, (DVec3){0, 0, 1}, (DVec3){1, 0, 0});
    assert_ok(scree_model_pose(scene, model, SCREE_STORED_POSE, 2));
    assert_tip_at(scene, model, (DVec3){-4, 0, 5}, (DVec3){0, 0, 1}, (DVec3){0, 1, 0});

    ScreeAnimationInfo info;
    assert_ok(scree_model_animation(scene, model, 1, &info));
    assert_string_equal(info.name, "swell");
    assert_double_equal(info.seconds, 2, 0);
    assert_fails(scree_model_pose(scene, model, 2, 0), SCREE_ERROR_ARGUMENT, "no animation 2");
    assert_fails(scree_model_pose(scene, model, 0, NAN), SCREE_ERROR_ARGUMENT, "time");
    scree_scene_destroy(scene);
}

static void bounds_follow_skins_and_morphs(void **state) {
    ScreeModel model;
    ScreeScene *scene = scene_with_puppet(&model);
    for (uint32_t step = 0; step < 18; step++) {
        uint32_t animation = step / 9;
        double seconds = step % 9 / 4.0, bounds[2][3];
        assert_ok(scree_model_pose(scene, model, animation, seconds));
        assert_true(scree_scene_bounds(scene, bounds));
        assert_true(bounds[0][0] > -0.01 && bounds[1][0] < 2.3 && bounds[1][1] < 1.51);
        for (uint32_t i = 0; i < PUPPET_VERTICES; i++) {
            DVec3 at = animation ? puppet_vertex(i, 0, seconds / 2) : puppet_vertex(i, seconds * PI / 4, 0);
            assert_true(at.x > bounds[0][0] - 1e-6 && at.x < bounds[1][0] + 1e-6);
            assert_true(at.y > bounds[0][1] - 1e-6 && at.y < bounds[1][1] + 1e-6);
        }
    }
    scree_scene_destroy(scene);
}

static void an_asset_is_described_where_its_joints_put_it(void **state) {
    ScreeAsset *asset = puppet_make((DVec3){-7, 3, 20});
    ScreeAssetInfo info = scree_asset_info(asset);
    assert_near(info.bounds[0], (DVec3){-7, 3, 20});
    assert_near(info.bounds[1], (DVec3){-4.75, 3.5, 20.1});
    scree_asset_destroy(asset);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(step_and_linear_keys_rest_at_the_ends_and_may_jump),
        cmocka_unit_test(cubic_keys_reproduce_a_cubic),
        cmocka_unit_test(rotations_take_the_short_way_at_an_even_speed),
        cmocka_unit_test(poses_and_moves_carry_instances_lights_and_cameras),
        cmocka_unit_test(bounds_follow_skins_and_morphs),
        cmocka_unit_test(an_asset_is_described_where_its_joints_put_it),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
