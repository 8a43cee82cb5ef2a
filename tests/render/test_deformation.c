/* Skinned and morphed meshes as clusters: against the ray caster, and against the draw list. */
#include "sheets.h"
#include "worm.h"

#include "cook/cook.h"

static CapturedImage clusters, listed;

/* Only the large one has joint boxes on the GPU. */
enum {
    LARGE,
    SMALL,
    MASKED, /* and with a normal map */
    WORM_KINDS
};
static ScreeAsset *worms[WORM_KINDS];

static ScreeAsset *cook_worm(Card worm) {
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&worm.source, &(ScreeCookDesc){.face_ids = true}, &asset));
    return asset;
}

static int setup(void **state) {
    const Texel holes[] = {{255, 0, 0, 255}, {0, 0, 0, 0}, {255, 255, 255, 255}, {0, 255, 0, 255}};
    Card masked = worm_make(7);
    masked.material->factors.alpha_mode = SCREE_ALPHA_MASK;
    card_add_map(&masked, MAP_BASE_COLOR, 2, 2, holes);
    card_add_map(&masked, MAP_NORMAL, 1, 1, &(Texel){220, 60, 190, 255});
    worms[LARGE] = cook_worm(worm_make(28));
    worms[SMALL] = cook_worm(worm_make(7));
    worms[MASKED] = cook_worm(masked);
    return studio_setup(state);
}

static int teardown(void **state) {
    for (int i = 0; i < WORM_KINDS; i++)
        scree_asset_destroy(worms[i]);
    return studio_teardown(state);
}

/* Every scene has a masked material, so that all tests share one set of pipelines. */
static Fixture *begin(void **state) {
    Fixture *fixture = &((Studio *)*state)->fixture;
    clear_scene(fixture->scene);
    assert_ok(scree_model_add(fixture->scene, &(ScreeModelDesc){.asset = worms[MASKED], .meshes_only = true}, NULL));
    return fixture;
}

static ScreeModel add_worm(Fixture *fixture, const ScreeAsset *asset, const WormPose *pose, ScreeTransform place) {
    ScreeModel model = add_model(fixture->scene, asset_retain(asset), &place);
    worm_set_pose(fixture->scene, model, pose);
    return model;
}

static void remove_second_instance(Fixture *fixture, ScreeModel model) {
    ScreeInstance instance;
    assert_ok(scree_model_instance(fixture->scene, model, 1, &instance));
    assert_ok(scree_instance_remove(fixture->scene, instance));
}

static ScreeCamera looking_at(DVec3 target, DVec3 offset) {
    ScreeCamera camera = {0};
    dvec3_store(camera.target, target);
    dvec3_store(camera.eye, dvec3_add(target, offset));
    return camera;
}

/* Returns how many pixels differ by more than `tolerance` in some channel. */
static uint32_t count_unlike(const CapturedImage *a, const CapturedImage *b, int tolerance) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < a->width * a->height; i++) {
        bool differs = false;
        for (int channel = 0; channel < 3; channel++)
            differs |= abs(a->rgba[i][channel] - b->rgba[i][channel]) > tolerance;
        count += differs;
    }
    return count;
}

static void capture_both_paths(Fixture *fixture, ScreeFrameDesc frame) {
    frame.full_detail = true;
    fixture_capture(fixture, &frame, &clusters);
    assert_true(clusters.stats.clusters_drawn > 0 && clusters.stats.draw_calls == 0);
    frame.path = SCREE_PATH_CPU;
    fixture_capture(fixture, &frame, &listed);
}

static void assert_paths_agree(Fixture *fixture, ScreeFrameDesc frame) {
    frame.no_shadows = true;
    capture_both_paths(fixture, frame);
    Likeness likeness = compare_images(&clusters, &listed);
    assert_true(likeness.same_depth >= 0.995 && likeness.same_ids >= 0.995);
    assert_uint_in_range(count_unlike(&clusters, &listed, 6), 0, clusters.covered / 200);
}

/* Each camera is close to some vertex, so that most boxes are outside its view or hidden, and a wrong one shows. */
static void no_pose_is_culled_wrongly(void **state) {
    Random random = {1};
    for (uint32_t trial = 0; trial < 10; trial++) {
        Fixture *fixture = begin(state);
        const ScreeAsset *asset = worms[trial % 5 == 4];
        const PlainMesh *mesh = &asset->meshes.items->plain;
        WormPose pose = worm_random_pose(&random, trial % 2 ? 1 : 0.1, trial % 3 == 2);
        ScreeModel model = add_worm(fixture, asset, &pose, placed_at(0, 0, 0, 1));
        RayMesh *rays[2];
        DVec3 targets[2];
        for (uint32_t i = 0; i < 2; i++) {
            Vec3 *vertices = worm_vertices(asset, &pose, i);
            rays[i] = ray_mesh_create(
                &(ScreeMeshDesc){mesh->vertex_count, mesh->triangle_count, &vertices->x, .indices = mesh->indices});
            fixture->ray_instances[i] = (RayInstance){rays[i], placed_at(0, 0, 0, 1)};
            assert_ok(scree_model_instance(fixture->scene, model, i, &fixture->instances[i]));
            targets[i] = vec3_widen(vertices[random_below(&random, mesh->vertex_count)]);
            test_free(vertices);
        }
        fixture->instance_count = 2;
        ScreeFrameDesc frame = {40, 32, looking_at(targets[trial % 4 == 3], dvec3_normalize(random_point(&random, 1))),
                                .sides = SCREE_SIDES_TWO, .no_shadows = true};
        assert_matches_rays(fixture, frame);
        ray_mesh_destroy(rays[0]);
        ray_mesh_destroy(rays[1]);
    }
}

/* From inside a closed mesh no pixel is background. */
static void a_bent_mesh_has_no_cracks_at_any_error(void **state) {
    const float errors_px[] = {0.1F, 0.3F, 1, 3, 1000};
    Random random = {2};
    Fixture *fixture = begin(state);
    WormPose pose = worm_random_pose(&random, 0.1, false);
    ScreeModel model = add_worm(fixture, worms[LARGE], &pose, placed_at(0, 0, 0, 1));
    remove_second_instance(fixture, model);
    uint64_t fewest = UINT64_MAX, most = 0;
    for (uint32_t trial = 0; trial < 20; trial++) {
        pose = worm_random_pose(&random, 0.05 * (trial % 3), trial % 2);
        worm_set_pose(fixture->scene, model, &pose);
        DVec3 middle = dvec3_scale(dvec3_add(dvec3_load(pose.translations[1]), dvec3_load(pose.translations[2])), 0.5);
        ScreeFrameDesc frame = {48, 40, .error_px = errors_px[trial % COUNT_OF(errors_px)], .sides = SCREE_SIDES_TWO,
                                .no_shadows = true};
        DVec3 forward = random_point(&random, 1);
        frame.camera = looking_at(dvec3_add(middle, forward), dvec3_scale(forward, -1));
        frame.camera.fov_degrees = 140;
        fixture_capture(fixture, &frame, &clusters);
        assert_int_equal(clusters.covered, 48 * 40);
        fewest = MIN(fewest, clusters.stats.triangles_drawn);
        most = MAX(most, clusters.stats.triangles_drawn);
    }
    assert_true(fewest < most);
}

static uint64_t triangles_from(Fixture *fixture, double distance) {
    ScreeFrameDesc frame = {64, 64, {.eye = {0, 0, distance}}, .no_shadows = true};
    fixture_capture(fixture, &frame, &clusters);
    assert_true(clusters.covered > 0);
    return clusters.stats.triangles_drawn;
}

/* Joints that enlarge the mesh must give the detail that a transform does. */
static void detail_follows_distance_and_the_joints_scale(void **state) {
    Random random = {3};
    Fixture *fixture = begin(state);
    WormPose pose = worm_random_pose(&random, 0, false);
    ScreeModel model = add_worm(fixture, worms[LARGE], &pose, placed_at(0, 0, 0, 1));
    remove_second_instance(fixture, model);
    uint64_t near = triangles_from(fixture, 6), far = triangles_from(fixture, 60);
    assert_true(4 * far < near && near < worms[LARGE]->meshes.items->plain.triangle_count);
    for (int cell = 0; cell < 3 * WORM_JOINTS; cell++) {
        pose.translations[cell / 3][cell % 3] *= 10;
        pose.scales[cell / 3][cell % 3] *= 10;
    }
    worm_set_pose(fixture->scene, model, &pose);
    assert_uint_in_range(triangles_from(fixture, 60), near * 9 / 10, near * 11 / 10);
}

/* As the inverse bind matrices of a quantized mesh do. */
static void joints_that_shrink_a_mesh_keep_its_shape(void **state) {
    static CapturedImage expected;
    const double SHRINK = 3e-7;
    Random random = {7};
    Fixture *fixture = begin(state);
    WormPose pose = worm_random_pose(&random, 0.1, false);
    ScreeModel model = add_worm(fixture, worms[LARGE], &pose, placed_at(0, 0, 0, 1));
    remove_second_instance(fixture, model);
    ScreeFrameDesc frame = {64, 64, {.eye = {0, 0, 5}}, .no_shadows = true};
    capture_both_paths(fixture, frame);
    expected = listed;
    uint64_t triangles = triangles_from(fixture, 20);
    for (int cell = 0; cell < 3 * WORM_JOINTS; cell++) {
        pose.translations[cell / 3][cell % 3] *= SHRINK;
        pose.scales[cell / 3][cell % 3] *= SHRINK;
    }
    worm_set_pose(fixture->scene, model, &pose);
    ScreeTransform enlarged = placed_at(0, 0, 0, 1 / SHRINK);
    assert_ok(scree_model_move(fixture->scene, model, &enlarged));
    capture_both_paths(fixture, frame);
    assert_true(compare_images(&clusters, &expected).same_ids >= 0.995);
    assert_true(compare_images(&listed, &expected).same_ids >= 0.995);
    assert_uint_in_range(triangles_from(fixture, 20), triangles * 9 / 10, triangles * 11 / 10);
}

/* The eye is inside the sphere around the pose. */
static void the_far_end_of_a_near_mesh_is_coarser(void **state) {
    Random random = {6};
    Fixture *fixture = begin(state);
    WormPose pose = worm_random_pose(&random, 0, false);
    remove_second_instance(fixture, add_worm(fixture, worms[LARGE], &pose, placed_at(0, 0, 0, 1)));
    ScreeFrameDesc frame = {
        32, 32, {.eye = {2.4, 0, 0.5}, .fov_degrees = 100}, .error_px = 4, .no_occlusion = true, .no_shadows = true};
    fixture_capture(fixture, &frame, &clusters);
    frame.full_detail = true;
    fixture_capture(fixture, &frame, &listed);
    assert_uint_in_range(clusters.stats.triangles_drawn, 1, listed.stats.triangles_drawn * 9 / 10);
}

/* Posed worms of each kind, mirrored by their joints, their places or both, and one that is not posed. They stand
 * before a wall that takes their shadows, far from the origin. */
static ScreeFrameDesc add_troupe(Fixture *fixture) {
    const DVec3 far = {4e6, -7e6, 1e6};
    Random random = {4};
    ScreeModel model;
    for (uint32_t i = 0; i < 4; i++) {
        WormPose pose = worm_random_pose(&random, 0.15, i % 2);
        ScreeTransform place = placed_at(far.x + (i % 2 ? 2.5 : -2.5), far.y + (i < 2 ? 4 : -1), far.z, 0.8);
        place.rows[0][0] *= i < 2 ? 1 : -1;
        model = add_worm(fixture, worms[i % WORM_KINDS], &pose, place);
    }
    ScreeMesh mesh;
    assert_ok(scree_model_mesh(fixture->scene, model, 0, &mesh));
    add_instance(fixture->scene, mesh, placed_at(far.x, far.y, far.z + 2, 0.5));
    ScreeTransform wall = placed_at(far.x, far.y, far.z - 2, 8);
    add_model(fixture->scene, cook_sheet(scree_material_default()), &wall);
    return (ScreeFrameDesc){96, 96, looking_at(far, (DVec3){1, 1, 10}), .to_sun = {1, 1, 2}};
}

/* Casters always have up to a texel of error, so the shadows' edges differ a little. */
static void shading_masks_shadows_and_ids_are_those_of_the_draw_list(void **state) {
    static CapturedImage unshadowed;
    Fixture *fixture = begin(state);
    ScreeFrameDesc frame = add_troupe(fixture);
    assert_paths_agree(fixture, frame);
    unshadowed = listed;
    capture_both_paths(fixture, frame);
    uint32_t shadowed = count_unlike(&listed, &unshadowed, 32);
    assert_true(shadowed > 400);
    assert_uint_in_range(count_unlike(&clusters, &listed, 32), 0, shadowed / 10);
}

/* Poses and morph targets lie after the instances in one buffer, which moves them as it grows. */
static void poses_follow_every_edit_of_the_scene(void **state) {
    Random random = {5};
    Fixture *fixture = begin(state);
    ScreeFrameDesc frame = {48, 48, {.eye = {0, 0, 16}}};
    ScreeModel models[40] = {0};
    for (uint32_t step = 0; step < 12; step++) {
        for (uint32_t edit = 0; edit < (step % 4 == 1 ? 30 : 2); edit++) {
            ScreeModel *model = &models[random_below(&random, COUNT_OF(models))];
            WormPose pose = worm_random_pose(&random, 0.2, false);
            DVec3 at = random_point(&random, 7);
            if (model->generation && random_below(&random, 2)) {
                worm_set_pose(fixture->scene, *model, &pose);
                continue;
            }
            assert_ok(scree_model_remove(fixture->scene, *model));
            *model = add_worm(fixture, worms[step % 4 == 2 ? LARGE : SMALL], &pose, placed_at(at.x, at.y, at.z, 0.7));
        }
        assert_paths_agree(fixture, frame);
    }
}

static void other_peoples_characters_have_the_depths_of_the_draw_list(void **state) {
    static const char *const FILES[] = {
        "corpus/gltf/CesiumMan/glTF-Binary/CesiumMan.glb",
        "corpus/gltf/Fox/glTF-Binary/Fox.glb",
        "corpus/gltf/AnimatedMorphCube/glTF-Binary/AnimatedMorphCube.glb",
        "corpus/gltf/SimpleMorph/glTF/SimpleMorph.gltf",
    };
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        Fixture *fixture = begin(state);
        ScreeAsset *asset = NULL;
        assert_ok(scree_asset_open(shared_path(FILES[i]).text, NULL, &asset));
        ScreeModel model = add_model(fixture->scene, asset, NULL);
        for (uint32_t pose = 0; pose < 3; pose++) {
            assert_ok(
                scree_model_pose(fixture->scene, model, pose % asset->description.animations.count, 0.4 + 0.6 * pose));
            ScreeFrameDesc frame = {128, 128, .full_detail = true};
            scree_scene_fit_camera(fixture->scene, 1, &frame.camera);
            for (; frame.path <= SCREE_PATH_CPU; frame.path++) {
                CapturedImage *image = frame.path == SCREE_PATH_CPU ? &listed : &clusters;
                assert_ok(scree_renderer_capture(fixture->renderer, &frame, &(ScreePicture){.depth = image->depth}));
                assert_int_equal(scree_renderer_stats(fixture->renderer).clusters_drawn > 0, image == &clusters);
                image->width = image->height = 128;
            }
            assert_true(compare_images(&clusters, &listed).same_depth >= 0.995);
        }
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_pose_is_culled_wrongly),
        cmocka_unit_test(a_bent_mesh_has_no_cracks_at_any_error),
        cmocka_unit_test(detail_follows_distance_and_the_joints_scale),
        cmocka_unit_test(joints_that_shrink_a_mesh_keep_its_shape),
        cmocka_unit_test(the_far_end_of_a_near_mesh_is_coarser),
        cmocka_unit_test(shading_masks_shadows_and_ids_are_those_of_the_draw_list),
        cmocka_unit_test(poses_follow_every_edit_of_the_scene),
        cmocka_unit_test(other_peoples_characters_have_the_depths_of_the_draw_list),
    };
    return RUN_TESTS(argc, argv, tests, setup, teardown);
}
