/* The calls of animation.h. */
#include "skeleton.h"

#include "cook/cook.h"
#include "scene/scene.h"
#include "support/shapes.h"

#include <string.h>

/* A ScreeModelPose, and what it points to. */
typedef struct RandomPose {
    ScreeModelPose desc;
    ScreeClip clips[4];
    ScreeJointEdit edits[3];
    double numbers[3][10];
    float weights[SKELETON_MORPHS];
    ScreeTransform transform;
} RandomPose;

static void choose_pose(Random *random, ScreeModel model, uint32_t node_count, RandomPose *out) {
    *out = (RandomPose){{model, out->clips, random_below(random, 5), out->edits, random_below(random, 4)}};
    for (ScreeClip *clip = out->clips; clip < out->clips + COUNT_OF(out->clips); clip++) {
        uint32_t animation = random_below(random, SKELETON_ANIMATIONS + 1);
        clip->animation = animation < SKELETON_ANIMATIONS ? animation : SCREE_STORED_POSE;
        clip->seconds = (float)random_between(random, -0.2, 3.2);
        clip->weight = fmax(random_between(random, -0.2, 1.4), 0);
    }
    for (size_t i = 0; i < COUNT_OF(out->edits); i++) {
        double *numbers = out->numbers[i];
        for (int k = 0; k < 10; k++)
            numbers[k] = random_between(random, k < 7 ? -1 : 0.7, 1.3);
        out->weights[i] = (float)random_between(random, -1, 1);
        uint32_t parts = random_below(random, 32);
        out->edits[i] =
            (ScreeJointEdit){2 + random_below(random, node_count - 2), parts & 1, parts & 2 ? numbers : NULL,
                             parts & 4 ? numbers + 3 : NULL, parts & 8 ? numbers + 7 : NULL};
        if (parts & 16 && i == 1)
            out->edits[i] =
                (ScreeJointEdit){SKELETON_MORPHED_NODE, parts & 1, .morph_weights = out->weights, SKELETON_MORPHS};
    }
    out->transform = scree_transform_compose(out->numbers[0], out->numbers[1], NULL);
    out->desc.transform = random_below(random, 2) ? &out->transform : NULL;
}

static void pose_by_single_calls(ScreeScene *scene, const ScreeModelPose *desc) {
    if (desc->clip_count == 1 && desc->clips->weight >= 1)
        assert_ok(scree_model_pose(scene, desc->model, desc->clips->animation, desc->clips->seconds));
    else
        assert_ok(scree_model_blend(scene, desc->model, desc->clips, desc->clip_count));
    for (uint32_t i = 0; i < desc->edit_count; i++)
        assert_ok(scree_model_set_joints(scene, desc->model, &desc->edits[i], 1));
    if (desc->transform)
        assert_ok(scree_model_move(scene, desc->model, desc->transform));
}

/* Takes the asset over. */
static ScreeScene *scene_of(ScreeAsset *asset, ScreeModel *models, uint32_t count) {
    ScreeScene *scene = NULL;
    assert_ok(scree_scene_create(&scene));
    for (uint32_t i = 0; i < count; i++)
        assert_ok(scree_model_add(scene, &(ScreeModelDesc){.asset = asset}, &models[i]));
    scree_asset_destroy(asset);
    return scene;
}

static void assert_near(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%.17g is not %.17g", actual, expected);
}

/* Translations may be at survey coordinates. */
static void assert_transforms_near(ScreeTransform actual, ScreeTransform expected) {
    for (int i = 0; i < 12; i++)
        assert_near(actual.rows[i / 4][i % 4], expected.rows[i / 4][i % 4], i % 4 == 3 ? 1e-6 : 1e-11);
}

static DVec3 deform(const PlainMesh *mesh, const Deformation *deformation, uint32_t vertex) {
    DVec3 point = vec3_widen(mesh->positions[vertex]), sum = {0};
    for (uint32_t i = 0; i < deformation->weight_count; i++)
        point = dvec3_add(point, dvec3_scale(vec3_widen(mesh->morphs[i].positions[vertex]), deformation->weights[i]));
    for (int i = 0; i < MESH_MAX_INFLUENCES; i++) {
        ScreeTransform joint;
        for (int k = 0; k < 12; k++)
            joint.rows[k / 4][k % 4] = deformation->joints[mesh->joints[vertex][i]].rows[k / 4][k % 4];
        sum = dvec3_add(sum, dvec3_scale(transform_point(&joint, point), mesh->weights[vertex][i]));
    }
    return sum;
}

static void assert_vertices_match(ScreeScene *scene, const ScreeAsset *asset, const ReferencePose *expected) {
    poses_settle(scene, NULL);
    const Deformation *deformation = scene_instance(scene, 0)->deformation;
    const PlainMesh *mesh = &asset->meshes.items->plain;
    for (uint32_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        DVec3 local = deform(mesh, deformation, vertex), wanted = reference_vertex(asset, expected, vertex);
        DVec3 posed = dvec3_add(dvec3_add(mesh->origin, deformation->drift), dvec3_scale(local, deformation->scale));
        assert_near(dvec3_length(dvec3_sub(posed, wanted)), 0, 1e-5);
        assert_near(dbox_distances(deformation->bounds, wanted).min, 0, 0);
    }
    assert_true(dvec3_length(dvec3_sub(deformation->bounds.max, deformation->bounds.min)) < 100);
}

static void assert_joints_match(ScreeScene *scene, ScreeModel model, uint32_t count, const ReferencePose *expected) {
    for (uint32_t joint = 0; joint < count; joint++) {
        ScreeJointPose local;
        ScreeTransform world;
        assert_ok(scree_model_joint_pose(scene, model, joint, &local));
        assert_ok(scree_model_joint_transform(scene, model, joint, &world));
        const AssetSceneNode *node = &expected->nodes[joint];
        assert_transforms_near(scree_transform_compose(local.translation, local.rotation, local.scale),
                               scree_transform_compose(node->translation, node->rotation, node->scale));
        assert_near(hypot(dvec3_length(dvec3_load(local.rotation)), local.rotation[3]), 1, 1e-14);
        assert_transforms_near(
            world, transform_multiply(&scene_model(scene, model.slot)->transform, &expected->worlds[joint]));
    }
    float weights[SKELETON_MORPHS];
    assert_ok(scree_model_morph_weights(scene, model, SKELETON_MORPHED_NODE, weights, SKELETON_MORPHS));
    for (int i = 0; i < SKELETON_MORPHS; i++)
        assert_near(weights[i], expected->weights[i], 1e-6);
}

/* The last skeleton's root turns a mesh that is 6,000 km away. Each model is read only at the end, or from the start.
 */
static void blends_and_edits_match_the_reference(void **state) {
    const SkeletonDesc skeletons[] = {{7}, {22, .has_prop = true}, {SKELETON_MAX_NODES}, {9, {4e6, -2e6, 4e6}}};
    static ReferencePose expected;
    Random random = {5};
    for (const SkeletonDesc *skeleton = skeletons; skeleton < skeletons + COUNT_OF(skeletons); skeleton++) {
        ScreeAsset *asset = skeleton_make(*skeleton);
        for (int round = 0; round < 40; round++) {
            ScreeModel model;
            ScreeScene *scene = scene_of(asset_retain(asset), &model, 1);
            for (int step = 0; step < 3; step++) {
                RandomPose pose;
                choose_pose(&random, model, skeleton->node_count, &pose);
                if (round % 2)
                    pose_by_single_calls(scene, &pose.desc);
                else
                    assert_ok(scree_scene_pose_models(scene, NULL, &pose.desc, 1));
                reference_pose(asset, &pose.desc, &expected);
                if (step == 2 || round % 4 < 2)
                    assert_joints_match(scene, model, skeleton->node_count, &expected);
                assert_vertices_match(scene, asset, &expected);
                if (skeleton->has_prop)
                    assert_transforms_near(scene_instance(scene, 1)->transform,
                                           transform_multiply(&scene_model(scene, 0)->transform, &expected.worlds[21]));
            }
            scree_scene_destroy(scene);
        }
        scree_asset_destroy(asset);
    }
}

static void a_joint_with_a_matrix_can_be_turned_and_reset(void **state) {
    ScreeModel model;
    ScreeScene *scene = scene_of(skeleton_make((SkeletonDesc){6}), &model, 1);
    ScreeTransform before, after, turn = scree_transform_compose(NULL, (double[]){1, 0, 0, 0}, NULL);
    assert_ok(scree_model_joint_transform(scene, model, 1, &before));
    assert_ok(scree_model_set_joints(scene, model, &(ScreeJointEdit){1, true, .rotation = (double[]){3, 0, 0, 0}}, 1));
    assert_ok(scree_model_joint_transform(scene, model, 1, &after));
    assert_transforms_near(after, transform_multiply(&before, &turn));
    assert_ok(scree_model_pose(scene, model, SCREE_STORED_POSE, 0));
    assert_ok(scree_model_joint_transform(scene, model, 1, &after));
    assert_memory_equal(&after, &before, sizeof after);
    scree_scene_destroy(scene);
}

static void assert_scenes_equal(ScreeScene *a, ScreeScene *b) {
    double bounds[2][2][3];
    scree_scene_bounds(a, bounds[0]);
    scree_scene_bounds(b, bounds[1]);
    assert_memory_equal(bounds[0], bounds[1], sizeof bounds[0]);
    for (uint32_t slot = 0; slot < a->instances.count; slot++) {
        if (!slots_is_live(&a->instances, slot))
            continue;
        const SceneInstance *left = scene_instance(a, slot), *right = scene_instance(b, slot);
        assert_memory_equal(&left->transform, &right->transform, sizeof left->transform);
        if (!left->deformation)
            continue;
        assert_memory_equal(left->deformation->joints, right->deformation->joints,
                            left->deformation->joint_count * sizeof(JointMatrix));
        assert_memory_equal(left->deformation->weights, right->deformation->weights, SKELETON_MORPHS * sizeof(float));
        assert_memory_equal(&left->deformation->bounds, &right->deformation->bounds, sizeof(DBox));
    }
}

static void a_crowd_has_the_same_bits_however_it_is_posed(void **state) {
    enum {
        CROWD = 300,
        POSED = CROWD / 3 * 2,
        WAYS = 3
    };
    static RandomPose poses[POSED];
    static ScreeModelPose descs[POSED];
    ScreeModel models[CROWD];
    ScreeScene *scenes[WAYS];
    ScreeJobs *jobs = NULL;
    ScreeAsset *asset = skeleton_make((SkeletonDesc){22, .has_prop = true});
    assert_ok(scree_jobs_create(&(ScreeJobsDesc){.threads = 4}, &jobs));
    for (int way = 0; way < WAYS; way++) {
        scenes[way] = scene_of(asset_retain(asset), models, CROWD);
        assert_ok(scree_instance_remove(scenes[way], (ScreeInstance){3, 1}));
        assert_int_equal(scenes[way]->assets.count, 1);
    }
    Random random = {11};
    for (int frame = 0; frame < 4; frame++) {
        for (uint32_t i = 0; i < POSED; i++) {
            choose_pose(&random, models[POSED - 1 - i], 22, &poses[i]);
            descs[i] = frame % 2 ? poses[i].desc : (ScreeModelPose){poses[i].desc.model, poses[i].clips, 1};
            poses[i].clips->weight += frame % 2 ? 0 : 1;
            pose_by_single_calls(scenes[0], &descs[i]);
        }
        uint64_t seen = scenes[1]->instances.changes.end;
        poses_settle(scenes[0], jobs);
        assert_ok(scree_scene_pose_models(scenes[1], jobs, descs, POSED));
        assert_ok(scree_scene_pose_models(scenes[2], NULL, descs, POSED));
        Changes changes = slots_changes(&scenes[1]->instances, seen);
        assert_int_equal(changes.count, 2 * POSED);
        for (uint32_t i = 0; i < changes.count; i++)
            assert_int_equal(changes_slot(&changes, i), 2 * (POSED - 1 - i / 2) + i % 2);
        DBox loose = scenes[1]->bounds;
        assert_scenes_equal(scenes[0], scenes[1]);
        assert_scenes_equal(scenes[0], scenes[2]);
        assert_memory_equal(&loose, (DBox[]){dbox_union(loose, scenes[1]->bounds)}, sizeof loose);
    }
    for (int way = 0; way < WAYS; way++)
        scree_scene_destroy(scenes[way]);
    scree_jobs_destroy(jobs);
    scree_asset_destroy(asset);
}

/* The second scene works out each pose at once. */
static void pending_poses_act_as_if_they_were_done(void **state) {
    ScreeAsset *asset = skeleton_make((SkeletonDesc){8, .has_prop = true});
    ScreeModel models[2][4];
    ScreeScene *scenes[2] = {scene_of(asset_retain(asset), models[0], 4), scene_of(asset_retain(asset), models[1], 4)};
    Random random = {2};
    for (int step = 0; step < 2000; step++) {
        uint32_t action = random_below(&random, 8), which = random_below(&random, 4), index = random_below(&random, 2);
        ScreeTransform place = scree_transform_compose((double[]){step, 0, 0}, NULL, NULL), read[2] = {0};
        for (int i = 0; i < 2; i++) {
            ScreeModel *model = &models[i][which];
            ScreeInstance instance;
            assert_ok(scree_model_instance(scenes[i], *model, index, &instance));
            if (action == 0)
                assert_ok(scree_instance_move(scenes[i], instance, &place));
            else if (action == 1)
                assert_ok(scree_model_move(scenes[i], *model, &place));
            else if (action == 2)
                assert_ok(scree_instance_transform(scenes[i], instance, &read[i]));
            else if (action == 3)
                assert_ok(scree_model_remove(scenes[i], *model));
            else
                assert_ok(scree_model_pose(scenes[i], *model, index, step % 30 * 0.1));
            if (action == 3)
                assert_ok(scree_model_add(scenes[i], &(ScreeModelDesc){.asset = asset}, model));
        }
        poses_settle(scenes[1], NULL);
        assert_memory_equal(&read[0], &read[1], sizeof read[0]);
        if (step % 10 == 0)
            assert_scenes_equal(scenes[0], scenes[1]);
    }
    scree_scene_destroy(scenes[0]);
    scree_scene_destroy(scenes[1]);
    scree_asset_destroy(asset);
}

static void bad_arguments_change_nothing(void **state) {
    ScreeModel models[2];
    ScreeAsset *asset = skeleton_make((SkeletonDesc){6});
    ScreeScene *untouched = scene_of(asset_retain(asset), models, 2), *scene = scene_of(asset, models, 2);
    const double ZEROS[4] = {0}, BAD[4] = {0, INFINITY, 0, 1};
    const ScreeClip GOOD = {.seconds = 1, .weight = 1};
    const struct {
        ScreeModelPose pose;
        const char *message;
    } cases[] = {
        {{models[1], &(ScreeClip){3, 0, 1}, 1}, "pose 1: the model has no animation 3"},
        {{models[1], &(ScreeClip){0, NAN, 1}, 1}, "time"},
        {{models[1], &(ScreeClip){0, 0, -1}, 1}, "weight of clip 0"},
        {{models[1], (ScreeClip[]){{0, 0, 1e308}, {0, 0, 1e308}}, 2}, "weight of clip 1"},
        {{models[1], &(ScreeClip){.reserved = {0, 1}}, 1}, "reserved"},
        {{models[1], NULL, 1}, "no array"},
        {{models[1], .edit_count = 1}, "no array"},
        {{models[1], &GOOD, 1, (ScreeJointEdit[]){{0, .scale = ZEROS}, {6}}, 2}, "no joint 6"},
        {{models[1], &GOOD, 1, &(ScreeJointEdit){3, .rotation = ZEROS}, 1}, "rotation of joint 3 is zero"},
        {{models[1], &GOOD, 1, &(ScreeJointEdit){3, .translation = BAD}, 1}, "translation of joint 3"},
        {{models[1], &GOOD, 1, &(ScreeJointEdit){3, .morph_weights = (float[]){1}, 1}, 1},
         "has 0 morph weights, not 1"},
        {{models[1], &GOOD, 1, &(ScreeJointEdit){2, .morph_weights = (float[]){1, NAN, 0}, 3}, 1}, "morph weight 1"},
        {{models[1], .transform = &(ScreeTransform){{{NAN}}}}, "transform"},
        {{models[0]}, "listed twice"},
    };
    uint64_t changes = scene->instances.changes.end;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ScreeModelPose both[] = {{models[0], &GOOD, 1}, cases[i].pose};
        assert_fails(scree_scene_pose_models(scene, NULL, both, 2), SCREE_ERROR_ARGUMENT, cases[i].message);
    }
    assert_fails(scree_model_blend(scene, models[0], cases[0].pose.clips, 1), SCREE_ERROR_ARGUMENT, "animation 3");
    assert_fails(scree_model_set_joints(scene, models[0], cases[7].pose.edits, 2), SCREE_ERROR_ARGUMENT, "joint 6");
    assert_fails(scree_model_set_morph_weights(scene, models[0], 2, NULL, 3), SCREE_ERROR_ARGUMENT, "no array");
    assert_fails(scree_model_morph_weights(scene, models[0], 2, (float[1]){0}, 1), SCREE_ERROR_ARGUMENT, "has 3");
    assert_fails(scree_model_blend(scene, (ScreeModel){5, 1}, &GOOD, 1), SCREE_ERROR_STALE_HANDLE, "model 5");
    assert_scenes_equal(scene, untouched);
    assert_int_equal(scene->instances.changes.end, changes);

    ScreeJointEdit huge = {1, .scale = (double[]){1e300, 1e300, 1}};
    assert_ok(scree_model_set_joints(scene, models[0], &huge, 1));
    assert_ok(scree_model_set_joints(scene, models[1], &huge, 1));
    assert_false(scree_scene_bounds(scene, (double[2][3]){0}));
    scree_scene_destroy(scene);
    scree_scene_destroy(untouched);
}

static void names_come_from_gltf_and_survive_saving(void **state) {
    ScreeAsset *cooked = NULL, *opened = NULL;
    TestPath path = scratch_path("walker.scree");
    assert_ok(scree_asset_open(source_path("examples/walker.gltf").text, NULL, &cooked));
    assert_ok(scree_asset_save(cooked, path.text, NULL));
    scree_asset_destroy(cooked);
    assert_ok(scree_asset_open(path.text, NULL, &opened));
    ScreeModel model;
    ScreeScene *scene = scene_of(opened, &model, 1);
    ScreeModelInfo info;
    ScreeJointInfo joint;
    uint32_t index = 0;
    assert_ok(scree_model_info(scene, model, &info));
    assert_int_equal(info.joints, 7);
    assert_ok(scree_model_find_joint(scene, model, "head", &index));
    assert_ok(scree_model_joint(scene, model, index, &joint));
    assert_ok(scree_model_joint(scene, model, joint.parent, &joint));
    assert_string_equal(joint.name, "body");
    assert_int_equal(joint.parent, SCREE_NO_JOINT);
    assert_ok(scree_model_find_animation(scene, model, "wave", &index));
    assert_int_equal(index, 1);
    assert_fails(scree_model_find_joint(scene, model, "tail", &index), SCREE_ERROR_ARGUMENT, "no joint named \"tail\"");
    assert_int_equal(index, SCREE_NO_JOINT);
    scree_scene_destroy(scene);
}

/* Two flat tiles that share a border, each on a node of its own. */
static ScreeAsset *make_tiles(void) {
    Shape shape = shape_terrain(24);
    for (uint32_t i = 0; i < shape.vertex_count; i++)
        shape.positions[i].y = 0;
    ScreeMeshDesc desc = shape_desc(&shape);
    Source source, second;
    assert_ok(source_from_mesh(&desc, NULL, NULL, &source));
    assert_ok(source_from_mesh(&desc, NULL, NULL, &second));
    assert_ok(ARRAY_PUSH(source.meshes, second.meshes.items[--second.meshes.count]));
    source.description.instances.count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        AssetSceneNode node = {NO_INDEX, .translation = {2.0 * i}, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
        assert_ok(ARRAY_PUSH(source.description.nodes, node));
        assert_ok(ARRAY_PUSH(source.description.instances,
                             (AssetInstance){scree_transform_compose(NULL, NULL, NULL), i, i, NO_INDEX}));
    }
    source_free(&second);
    shape_free(&shape);
    ScreeAsset *asset = NULL;
    assert_ok(cook_source(&source, &(ScreeCookDesc){.threads = 1}, &asset));
    return asset;
}

static void a_tile_leaves_its_joined_mesh_while_an_edit_moves_it(void **state) {
    ScreeModel model;
    ScreeScene *scene = scene_of(make_tiles(), &model, 1);
    const SceneJoin *join = scene_model(scene, model.slot)->joins;
    assert_non_null(join);
    assert_int_equal(join->attached_count, 2);
    ScreeJointEdit lift = {1, true, .translation = (double[]){0, 1, 0}};
    assert_ok(scree_scene_pose_models(scene, NULL, &(ScreeModelPose){model, .edits = &lift, 1}, 1));
    assert_int_equal(join->attached_count, 1);
    assert_ok(scree_model_pose(scene, model, SCREE_STORED_POSE, 0));
    assert_int_equal(join->attached_count, 2);
    scree_scene_destroy(scene);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blends_and_edits_match_the_reference),
        cmocka_unit_test(a_joint_with_a_matrix_can_be_turned_and_reset),
        cmocka_unit_test(a_crowd_has_the_same_bits_however_it_is_posed),
        cmocka_unit_test(pending_poses_act_as_if_they_were_done),
        cmocka_unit_test(bad_arguments_change_nothing),
        cmocka_unit_test(names_come_from_gltf_and_survive_saving),
        cmocka_unit_test(a_tile_leaves_its_joined_mesh_while_an_edit_moves_it),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
