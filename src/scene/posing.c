/* The calls that change poses. */
#include "scene/edit.h"

static inline ScreeResult check_sample(const Rig *rig, uint32_t animation, double seconds) {
    if (animation >= rig->animation_count && animation != SCREE_STORED_POSE)
        return models_check_index("animation", animation, rig->animation_count);
    return isfinite(seconds) ? SCREE_OK : FAIL(SCREE_ERROR_ARGUMENT, "the time is not finite");
}

static ScreeResult check_clips(const Rig *rig, const ScreeClip *clips, uint32_t count) {
    if (count && !clips)
        return FAIL(SCREE_ERROR_ARGUMENT, "there are %u clips, and no array of them", count);
    double total = 0;
    for (uint32_t i = 0; i < count; i++) {
        TRY(CHECK_RESERVED(&clips[i]));
        TRY(check_sample(rig, clips[i].animation, clips[i].seconds));
        total += clips[i].weight;
        if (clips[i].weight < 0 || !isfinite(total))
            return FAIL(SCREE_ERROR_ARGUMENT,
                        "the weight of clip %u is negative, or its sum with the others is not finite", i);
    }
    return SCREE_OK;
}

static ScreeResult check_numbers(const double *numbers, int count, const char *noun, uint32_t joint) {
    for (int i = 0; numbers && i < count; i++)
        if (!isfinite(numbers[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "the %s of joint %u is not finite", noun, joint);
    return SCREE_OK;
}

static ScreeResult check_edit(const Rig *rig, const ScreeJointEdit *edit) {
    TRY(CHECK_RESERVED(edit));
    TRY(models_check_index("joint", edit->joint, rig->node_count));
    TRY(check_numbers(edit->translation, 3, "translation", edit->joint));
    TRY(check_numbers(edit->rotation, 4, "rotation", edit->joint));
    TRY(check_numbers(edit->scale, 3, "scale", edit->joint));
    const double *q = edit->rotation;
    if (q && q[0] == 0 && q[1] == 0 && q[2] == 0 && q[3] == 0)
        return FAIL(SCREE_ERROR_ARGUMENT, "the rotation of joint %u is zero; no rotation is (0, 0, 0, 1)", edit->joint);
    if (!edit->morph_weights && !edit->morph_count)
        return SCREE_OK;
    TRY(joints_check_morphs(rig, edit->joint, edit->morph_weights, edit->morph_count));
    for (uint32_t i = 0; edit->morph_weights && i < edit->morph_count; i++)
        if (!isfinite(edit->morph_weights[i]))
            return FAIL(SCREE_ERROR_ARGUMENT, "morph weight %u of joint %u is not finite", i, edit->joint);
    return SCREE_OK;
}

/* Does everything that can fail. */
static ScreeResult prepare_change(ScreeScene *scene, ScreeModel model, const PoseChange *change) {
    TRY(CHECK_HANDLE(scene->models, model));
    const SceneModel *found = scene_model(scene, model.slot);
    TRY(check_clips(found->rig, change->clips, change->clip_count));
    if (change->edit_count && !change->edits)
        return FAIL(SCREE_ERROR_ARGUMENT, "there are %u edits, and no array of them", change->edit_count);
    for (uint32_t i = 0; i < change->edit_count; i++)
        TRY(check_edit(found->rig, &change->edits[i]));
    return pose_change_needs_locals(change) ? pose_keep_locals(found->pose, found->rig) : SCREE_OK;
}

ScreeResult scree_model_pose(ScreeScene *scene, ScreeModel model, uint32_t animation, double seconds) {
    TRY(CHECK_HANDLE(scene->models, model));
    const Rig *rig = scene_model(scene, model.slot)->rig;
    TRY(check_sample(rig, animation, seconds));
    if (rig->has_side_effects) /* the calls that read those do not settle poses */
        return scree_model_blend(scene, model, &(ScreeClip){.animation = animation, .seconds = seconds, .weight = 1},
                                 1);
    poses_request(scene, model.slot, animation, seconds, NULL);
    return SCREE_OK;
}

ScreeResult scree_model_blend(ScreeScene *scene, ScreeModel model, const ScreeClip *clips, uint32_t count) {
    PoseChange change = {.clips = clips, .clip_count = count};
    TRY(prepare_change(scene, model, &change));
    poses_withdraw(scene, model.slot, &(ScreeClip){0});
    models_change_pose(scene, model.slot, &change);
    return SCREE_OK;
}

ScreeResult scree_model_set_joints(ScreeScene *scene, ScreeModel model, const ScreeJointEdit *edits, uint32_t count) {
    ScreeClip clip;
    PoseChange change = {.clips = &clip, .edits = edits, .edit_count = count};
    TRY(prepare_change(scene, model, &change));
    change.keeps_pose = !poses_withdraw(scene, model.slot, &clip);
    change.clip_count = change.keeps_pose ? 0 : 1;
    models_change_pose(scene, model.slot, &change);
    return SCREE_OK;
}

ScreeResult scree_model_set_morph_weights(ScreeScene *scene, ScreeModel model, uint32_t joint, const float *weights,
                                          uint32_t count) {
    ScreeJointEdit edit = {.joint = joint, .morph_weights = weights, .morph_count = count};
    return scree_model_set_joints(scene, model, &edit, 1);
}

static ScreeResult prepare_model(ScreeScene *scene, const ScreeModelPose *desc) {
    TRY(CHECK_RESERVED(desc));
    PoseChange change = pose_change_from(desc);
    TRY(prepare_change(scene, desc->model, &change));
    const ScreeTransform *transform = desc->transform;
    if (transform)
        TRY(instances_check_transform(&transform));
    PoseMark *mark = &scene->pending_poses.marks.items[desc->model.slot];
    if (mark->call == scene->pending_poses.call_count)
        return FAIL(SCREE_ERROR_ARGUMENT, "model %u is listed twice", desc->model.slot);
    mark->call = scene->pending_poses.call_count;
    return SCREE_OK;
}

ScreeResult scree_scene_pose_models(ScreeScene *scene, ScreeJobs *jobs, const ScreeModelPose *poses, uint32_t count) {
    if (count && !poses)
        return FAIL(SCREE_ERROR_ARGUMENT, "there are %u poses, and no array of them", count);
    if (jobs)
        TRY(jobs_check_process(jobs));
    scene->pending_poses.call_count++;
    for (uint32_t i = 0; i < count; i++) {
        ScreeResult result = prepare_model(scene, &poses[i]);
        if (result != SCREE_OK) {
            error_prefix("pose %u", i);
            return result;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        poses_request(scene, poses[i].model.slot, SCREE_STORED_POSE, 0, &poses[i]);
    poses_settle(scene, jobs);
    return SCREE_OK;
}
