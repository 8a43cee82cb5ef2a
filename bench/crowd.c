/* Times the posing of 10,000 copies of an animated model, each in its own phase, and the frames that draw them.
 *
 *   bench_crowd FILE [THREADS [null]]      "null" uses the null back end, which leaves out the GPU and its driver */
#include "base/compare.h"
#include "base/thread.h"
#include "scene/scene.h"

#include <scree/scree.h>

#include <stdio.h>

enum {
    SIDE = 100,
    COUNT = SIDE * SIDE,
    FRAMES = 201
};

typedef enum Method {
    AT_REST,
    IN_A_LOOP,
    IN_ONE_CALL,
    BLENDED_AND_MOVED,
} Method;

typedef struct Crowd {
    ScreeJobs *jobs;
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    ScreeAsset *asset;
    double size, seconds;
    ScreeModelPose poses[COUNT];
    ScreeClip clips[COUNT][2];
    ScreeTransform places[COUNT];
} Crowd;

static void choose_poses(Crowd *crowd, Method method, int frame) {
    for (int i = 0; i < COUNT; i++) {
        bool blends = method == BLENDED_AND_MOVED;
        double phase = frame / 60.0 + i * 0.37;
        crowd->clips[i][0] = (ScreeClip){.seconds = fmod(phase, crowd->seconds), .weight = blends ? 0.7 : 1};
        crowd->clips[i][1] = (ScreeClip){.seconds = fmod(phase + 0.2, crowd->seconds), .weight = 0.3};
        crowd->poses[i].clip_count = blends ? 2 : 1;
        crowd->poses[i].transform = blends ? &crowd->places[i] : NULL;
    }
}

static ScreeResult pose(Crowd *crowd, Method method) {
    if (method != IN_A_LOOP)
        return scree_scene_pose_models(crowd->scene, crowd->jobs, crowd->poses, method == AT_REST ? 0 : COUNT);
    for (int i = 0; i < COUNT; i++)
        TRY(scree_model_pose(crowd->scene, crowd->poses[i].model, 0, crowd->clips[i][0].seconds));
    poses_settle(crowd->scene, crowd->jobs); /* which the frame would do */
    return SCREE_OK;
}

static double median_ms(uint64_t *nanoseconds) {
    qsort(nanoseconds, FRAMES, sizeof *nanoseconds, compare_u64);
    const size_t MIDDLE = FRAMES / 2;
    return (double)nanoseconds[MIDDLE] * 1e-6;
}

static ScreeResult time_frames(Crowd *crowd, Method method, const char *name) {
    uint64_t posing[FRAMES], drawing[FRAMES];
    double size = crowd->size;
    ScreeFrameDesc desc = {.error_px = 0.5F, .camera = {.eye = {0, 2.5 * size, 0}, .target = {4 * size, 0, 4 * size}}};
    for (int frame = 0; frame < FRAMES; frame++) {
        choose_poses(crowd, method, frame);
        TRY(scree_frame_begin(crowd->device));
        double start = clock_seconds();
        TRY(pose(crowd, method));
        double posed = clock_seconds();
        TRY(scree_renderer_draw(crowd->renderer, &desc, NULL));
        posing[frame] = (uint64_t)((posed - start) * 1e9);
        drawing[frame] = (uint64_t)((clock_seconds() - posed) * 1e9);
        TRY(scree_frame_end(crowd->device));
    }
    ScreeFrameStats stats = scree_renderer_stats(crowd->renderer);
    printf("%-28s posing %.2f ms, scree_renderer_draw %.2f ms, GPU %.2f ms\n", name, median_ms(posing),
           median_ms(drawing), stats.frame_ms);
    return SCREE_OK;
}

static ScreeResult add_models(Crowd *crowd) {
    ScreeAssetInfo info = scree_asset_info(crowd->asset);
    for (int axis = 0; axis < 3; axis++)
        crowd->size = fmax(crowd->size, info.bounds[1][axis] - info.bounds[0][axis]);
    double start = clock_seconds(), spacing = 0.8 * crowd->size;
    for (int i = 0; i < COUNT; i++) {
        div_t cell = div(i, SIDE);
        double half_turn = i * 0.618034 * PI;
        crowd->places[i] = scree_transform_compose((double[]){cell.rem * spacing, 0, cell.quot * spacing},
                                                   (double[]){0, sin(half_turn), 0, cos(half_turn)}, NULL);
        crowd->poses[i].clips = crowd->clips[i];
        TRY(scree_model_add(crowd->scene, &(ScreeModelDesc){.asset = crowd->asset, .transform = &crowd->places[i]},
                            &crowd->poses[i].model));
    }
    printf("adding them takes %.1f ms\n", (clock_seconds() - start) * 1e3);
    ScreeAnimationInfo animation;
    TRY(scree_model_animation(crowd->scene, crowd->poses->model, 0, &animation));
    crowd->seconds = fmax(animation.seconds, 1e-3);
    return SCREE_OK;
}

static ScreeResult run(Crowd *crowd, const char *path, uint32_t threads, bool is_null) {
    TRY(scree_jobs_create(&(ScreeJobsDesc){.threads = threads}, &crowd->jobs));
    TRY(scree_asset_open(path, NULL, &crowd->asset));
    TRY(scree_scene_create(&crowd->scene));
    TRY(add_models(crowd));
    TRY(scree_device_create(&(ScreeDeviceDesc){.backend = is_null ? SCREE_BACKEND_NULL : 0}, &crowd->device));
    ScreeRendererDesc desc = {.device = crowd->device, .scene = crowd->scene, .jobs = crowd->jobs};
    TRY(scree_renderer_create(&desc, &crowd->renderer));
    TRY(time_frames(crowd, AT_REST, "at rest"));
    TRY(time_frames(crowd, IN_A_LOOP, "scree_model_pose in a loop"));
    TRY(time_frames(crowd, IN_ONE_CALL, "scree_scene_pose_models"));
    return time_frames(crowd, BLENDED_AND_MOVED, "two clips and a move each");
}

int main(int argc, char **argv) {
    static Crowd crowd;
    if (argc < 2) {
        fputs("usage: bench_crowd FILE [THREADS [null]]\n", stderr);
        return 2;
    }
    ScreeResult result = run(&crowd, argv[1], argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0, argc > 3);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_renderer_destroy(crowd.renderer);
    scree_scene_destroy(crowd.scene);
    scree_asset_destroy(crowd.asset);
    scree_device_destroy(crowd.device);
    scree_jobs_destroy(crowd.jobs);
    return result != SCREE_OK;
}
