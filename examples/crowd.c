/* Poses a crowd in one call, and draws it into crowd.png. Each character blends the model's first and last animations
 * in its own way, and turns one joint on top of that. */
#include "example.h"

#include <scree/scree.h>

#include <math.h>
#include <stdio.h>

enum {
    WIDTH = 640,
    HEIGHT = 360,
    SIDE = 6,
    COUNT = SIDE * SIDE
};

static void pose_crowd(ScreeScene *scene, ScreeJobs *jobs, const ScreeModel *models, uint32_t joint, double seconds) {
    static ScreeModelPose poses[COUNT];
    static ScreeClip clips[COUNT][2];
    static ScreeJointEdit edits[COUNT];
    static double turns[COUNT][4];
    ScreeModelInfo info;
    ScreeAnimationInfo first, last;
    check(scree_model_info(scene, models[0], &info));
    check(scree_model_animation(scene, models[0], 0, &first));
    check(scree_model_animation(scene, models[0], info.animations - 1, &last));
    for (int i = 0; i < COUNT; i++) {
        double now = seconds + 0.37 * i, share = (double)i / (COUNT - 1);
        clips[i][0] = (ScreeClip){.animation = 0, .seconds = fmod(now, first.seconds), .weight = 1 - share};
        clips[i][1] =
            (ScreeClip){.animation = info.animations - 1, .seconds = fmod(now, last.seconds), .weight = share};
        turns[i][1] = 0.4 * sin(3 * now);
        turns[i][3] = 1;
        edits[i] = (ScreeJointEdit){.joint = joint, .is_relative = true, .rotation = turns[i]};
        poses[i] = (ScreeModelPose){
            .model = models[i], .clips = clips[i], .clip_count = 2, .edits = &edits[i], .edit_count = 1};
    }
    check(scree_scene_pose_models(scene, jobs, poses, COUNT));
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: example_crowd FILE JOINT\n", stderr);
        return 2;
    }
    ScreeAsset *asset;
    ScreeScene *scene;
    ScreeJobs *jobs;
    check(scree_asset_open(argv[1], NULL, &asset));
    check(scree_scene_create(&scene));
    check(scree_jobs_create(NULL, &jobs));

    ScreeModel models[COUNT];
    ScreeAssetInfo info = scree_asset_info(asset);
    double spacing = info.bounds[1][1] - info.bounds[0][1];
    for (int i = 0; i < COUNT; i++) {
        int row = i / SIDE, column = i % SIDE;
        ScreeTransform place = scree_transform_compose((double[]){column * spacing, 0, row * spacing}, NULL, NULL);
        check(scree_model_add(scene, &(ScreeModelDesc){.asset = asset, .transform = &place}, &models[i]));
    }
    uint32_t joint;
    check(scree_model_find_joint(scene, models[0], argv[2], &joint));
    pose_crowd(scene, jobs, models, joint, 0);

    ScreeDevice *device;
    ScreeRenderer *renderer;
    check(scree_device_create(&(ScreeDeviceDesc){.validate = true}, &device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene, .jobs = jobs}, &renderer));

    static uint8_t rgba[WIDTH * HEIGHT * 4];
    ScreeFrameDesc frame = {.width = WIDTH, .height = HEIGHT, .no_shadows = true};
    scree_scene_fit_camera(scene, (double)WIDTH / HEIGHT, &frame.camera);
    check(scree_renderer_capture(renderer, &frame, &(ScreePicture){.rgba = rgba}));
    save_pixels("crowd.png", rgba, WIDTH, HEIGHT, WIDTH * 4);

    scree_renderer_destroy(renderer);
    scree_device_destroy(device);
    scree_jobs_destroy(jobs);
    scree_scene_destroy(scene);
    scree_asset_destroy(asset);
}
