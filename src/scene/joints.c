/* Finding a model's joints, and reading its pose. */
#include "scene/edit.h"

#include <string.h>

static ScreeResult find_model(ScreeScene *scene, ScreeModel model, uint32_t joint, const SceneModel **out) {
    TRY(CHECK_HANDLE(scene->models, model));
    *out = scene_model(scene, model.slot);
    return models_check_index("joint", joint, (*out)->rig->node_count);
}

ScreeResult scree_model_joint(ScreeScene *scene, ScreeModel model, uint32_t joint, ScreeJointInfo *out) {
    *out = (ScreeJointInfo){0};
    const SceneModel *found = NULL;
    TRY(find_model(scene, model, joint, &found));
    const AssetSceneNode *node = &found->asset->description.nodes.items[joint];
    *out = (ScreeJointInfo){
        .name = node->name ? node->name : "", .parent = node->parent, .morph_count = node->weight_count};
    return SCREE_OK;
}

static bool names_match(const char *stored, const char *name) {
    return name && strcmp(stored ? stored : "", name) == 0;
}

static ScreeResult fail_to_find(const char *noun, const char *name) {
    return FAIL(SCREE_ERROR_ARGUMENT, "the model has no %s named \"%.200s\"", noun, name ? name : "");
}

ScreeResult scree_model_find_joint(ScreeScene *scene, ScreeModel model, const char *name, uint32_t *out) {
    *out = SCREE_NO_JOINT;
    TRY(CHECK_HANDLE(scene->models, model));
    const SceneDescription *description = &scene_model(scene, model.slot)->asset->description;
    for (uint32_t i = 0; i < description->nodes.count && *out == SCREE_NO_JOINT; i++)
        *out = names_match(description->nodes.items[i].name, name) ? i : SCREE_NO_JOINT;
    return *out != SCREE_NO_JOINT ? SCREE_OK : fail_to_find("joint", name);
}

ScreeResult scree_model_find_animation(ScreeScene *scene, ScreeModel model, const char *name, uint32_t *out) {
    *out = SCREE_STORED_POSE;
    TRY(CHECK_HANDLE(scene->models, model));
    const SceneDescription *description = &scene_model(scene, model.slot)->asset->description;
    for (uint32_t i = 0; i < description->animations.count && *out == SCREE_STORED_POSE; i++)
        *out = names_match(description->animations.items[i].name, name) ? i : SCREE_STORED_POSE;
    return *out != SCREE_STORED_POSE ? SCREE_OK : fail_to_find("animation", name);
}

ScreeResult scree_model_joint_pose(ScreeScene *scene, ScreeModel model, uint32_t joint, ScreeJointPose *out) {
    *out = (ScreeJointPose){0};
    const SceneModel *found = NULL;
    TRY(find_model(scene, model, joint, &found));
    poses_settle_model(scene, model.slot);
    TRY(pose_keep_locals(found->pose, found->rig));
    const double *locals = found->pose->locals;
    memcpy(out->translation, locals + rig_value(found->rig, joint, CHANNEL_TRANSLATION), sizeof out->translation);
    quaternion_normalize(locals + rig_value(found->rig, joint, CHANNEL_ROTATION), out->rotation);
    memcpy(out->scale, locals + rig_value(found->rig, joint, CHANNEL_SCALE), sizeof out->scale);
    return SCREE_OK;
}

ScreeResult scree_model_joint_transform(ScreeScene *scene, ScreeModel model, uint32_t joint, ScreeTransform *out) {
    *out = (ScreeTransform){0};
    const SceneModel *found = NULL;
    TRY(find_model(scene, model, joint, &found));
    poses_settle_model(scene, model.slot);
    TRY(pose_keep_worlds(found->pose, found->rig));
    ScreeTransform local = pose_node_transform(found->pose, joint);
    *out = transform_multiply(&found->transform, &local);
    return SCREE_OK;
}

ScreeResult joints_check_morphs(const Rig *rig, uint32_t joint, const float *weights, uint32_t count) {
    uint32_t actual = rig->description->nodes.items[joint].weight_count;
    if (count != actual)
        return FAIL(SCREE_ERROR_ARGUMENT, "joint %u has %u morph weights, not %u", joint, actual, count);
    if (count && !weights)
        return FAIL(SCREE_ERROR_ARGUMENT, "there are %u morph weights, and no array of them", count);
    return SCREE_OK;
}

ScreeResult scree_model_morph_weights(ScreeScene *scene, ScreeModel model, uint32_t joint, float *out, uint32_t count) {
    const SceneModel *found = NULL;
    TRY(find_model(scene, model, joint, &found));
    TRY(joints_check_morphs(found->rig, joint, out, count));
    poses_settle_model(scene, model.slot);
    TRY(pose_keep_locals(found->pose, found->rig));
    for (uint32_t i = 0; i < count; i++)
        out[i] = (float)found->pose->locals[rig_value(found->rig, joint, CHANNEL_WEIGHTS) + i];
    return SCREE_OK;
}
