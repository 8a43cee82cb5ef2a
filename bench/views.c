/* Views a second of batches: colour and depth from random cameras inside a model.
 *
 *   bench_views MODEL HEIGHT [WIDTHxHEIGHT] [--passes] [--portable] [--barrel|--fisheye|--panorama]
 *
 * HEIGHT is the cameras' share of the model's height. They look a little down, from the middle of its footprint. */
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"

#include <scree/scree.h>

#include <stdio.h>
#include <string.h>

enum {
    BATCH_PIXELS = 1 << 26, /* of each batch */
    MAX_BATCH_CAMERAS = 4096,
    WARM_UP_BATCHES = 4,
    MIN_TIMED_BATCHES = 2,
};

static const double WARM_UP_SECONDS = 0.3; /* a GPU that was idle starts at a low clock */
static const double TIMED_SECONDS = 0.7;

typedef struct Bench {
    ScreeAsset *asset;
    ScreeScene *scene;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    ScreeBatch *batches[2]; /* one is drawn while the other is waited for */
    double height_share;
    ScreeCamera optics; /* what all cameras share */
    bool prints_passes;
    ScreeCamera cameras[MAX_BATCH_CAMERAS];
} Bench;

typedef struct Tally {
    uint64_t views, submissions, redrawn;
} Tally;

static ScreeCamera random_camera(const ScreeAssetInfo *info, double height_share, ScreeCamera camera) {
    double angle = drand48() * 2 * PI, forward[3] = {cos(angle), -0.4, sin(angle)};
    for (int axis = 0; axis < 3; axis++) {
        double share = axis == 1 ? height_share : 0.3 + 0.4 * drand48();
        camera.eye[axis] = info->bounds[0][axis] + share * (info->bounds[1][axis] - info->bounds[0][axis]);
        camera.target[axis] = camera.eye[axis] + forward[axis];
    }
    return camera;
}

/* Every camera is new. */
static ScreeResult begin_batch(Bench *bench, ScreeBatch *batch, const ScreeFrameDesc *frame) {
    ScreeAssetInfo info = scree_asset_info(bench->asset);
    uint32_t count = CLAMP(BATCH_PIXELS / (frame->width * frame->height), 1, MAX_BATCH_CAMERAS);
    for (uint32_t i = 0; i < count; i++)
        bench->cameras[i] = random_camera(&info, bench->height_share, bench->optics);
    return scree_batch_begin(batch, frame, bench->cameras, count);
}

static ScreeResult finish_batch(ScreeBatch *batch, Tally *tally) {
    ScreeBatchImages images;
    do {
        TRY(scree_batch_next(batch, &images));
        tally->views += images.count;
        tally->submissions += images.submissions;
        tally->redrawn += images.redrawn;
    } while (images.count);
    return SCREE_OK;
}

/* From the first submission to the last image. */
static ScreeResult draw_batches(Bench *bench, const ScreeFrameDesc *frame, uint32_t min_count, double seconds,
                                Tally *tally) {
    double end = clock_seconds() + seconds;
    uint32_t begun = 1;
    TRY(begin_batch(bench, bench->batches[0], frame));
    for (; begun < min_count || clock_seconds() < end; begun++) {
        TRY(begin_batch(bench, bench->batches[begun % 2], frame));
        TRY(finish_batch(bench->batches[(begun - 1) % 2], tally));
    }
    return finish_batch(bench->batches[(begun - 1) % 2], tally);
}

/* Of a batch's first submission, which has the most cameras. */
static ScreeResult print_passes(Bench *bench, const ScreeFrameDesc *frame) {
    TRY(begin_batch(bench, bench->batches[0], frame));
    TRY(scree_device_wait_idle(bench->device));
    ScreeFrameStats stats = scree_batch_stats(bench->batches[0]);
    printf("    GPU %.2f ms, CPU %.2f ms, %.1f million triangles:", stats.frame_ms, stats.cpu_ms,
           (double)stats.triangles_drawn / 1e6);
    for (const ScreePassTime *pass = stats.gpu.passes; pass < stats.gpu.passes + stats.gpu.count; pass++)
        if (pass->gpu_ms >= stats.frame_ms / 100)
            printf(" %s %.2f;", pass->name, pass->gpu_ms);
    printf("\n");
    return SCREE_OK;
}

static ScreeResult time_batches(Bench *bench, const ScreeFrameDesc *frame, bool readback) {
    for (int i = 0; i < 2; i++) {
        scree_batch_destroy(bench->batches[i]);
        TRY(scree_batch_create(bench->renderer, &(ScreeBatchDesc){.color = true, .depth = true, .readback = readback},
                               &bench->batches[i]));
    }
    Tally tally = {0};
    srand48(1);
    TRY(draw_batches(bench, frame, WARM_UP_BATCHES, WARM_UP_SECONDS, &(Tally){0}));
    double start = clock_seconds();
    TRY(draw_batches(bench, frame, MIN_TIMED_BATCHES, TIMED_SECONDS, &tally));
    double views = (double)tally.views;
    printf("%ux%u, shadows %s, %s: %.0f views a second; %.0f to a submission, %.2f%% drawn again\n", frame->width,
           frame->height, frame->no_shadows ? "off" : "on", readback ? "read back" : "left on the GPU",
           views / (clock_seconds() - start), views / (double)tally.submissions, 100 * (double)tally.redrawn / views);
    return bench->prints_passes && !readback ? print_passes(bench, frame) : SCREE_OK;
}

/* Bloom goes with the shadows, so those frames have every default. */
static ScreeResult time_size(Bench *bench, uint32_t width, uint32_t height) {
    for (int shadows = 0; shadows < 2; shadows++) {
        ScreeFrameDesc frame = {.width = width, .height = height, .no_shadows = !shadows, .no_bloom = !shadows};
        TRY(time_batches(bench, &frame, false));
        if (!bench->prints_passes)
            TRY(time_batches(bench, &frame, true));
    }
    return SCREE_OK;
}

static ScreeResult run(Bench *bench, int argc, char **argv) {
    ScreeDeviceDesc device = {0};
    uint32_t width = 0, height = 0;
    for (int i = 3; i < argc; i++) {
        char *end = NULL;
        if (strcmp(argv[i], "--passes") == 0)
            bench->prints_passes = true;
        else if (strcmp(argv[i], "--portable") == 0)
            device.disabled = SCREE_FULL_TIER;
        else if (strcmp(argv[i], "--barrel") == 0)
            bench->optics = (ScreeCamera){.lens = SCREE_LENS_OPENCV, {-0.1F, 0.02F, 0.001F, -0.001F}};
        else if (strcmp(argv[i], "--fisheye") == 0) /* 180 degrees across an image of 16 by 9 */
            bench->optics = (ScreeCamera){.fov_degrees = 83, .lens = SCREE_LENS_FISHEYE};
        else if (strcmp(argv[i], "--panorama") == 0)
            bench->optics = (ScreeCamera){.lens = SCREE_LENS_EQUIRECTANGULAR};
        else if (!(width = (uint32_t)strtoul(argv[i], &end, 10)) || *end != 'x' ||
                 !(height = (uint32_t)strtoul(end + 1, NULL, 10)))
            return FAIL(SCREE_ERROR_ARGUMENT, "'%s' is neither a size nor an option", argv[i]);
    }
    bench->height_share = strtod(argv[2], NULL);
    TRY(scree_asset_open(argv[1], NULL, &bench->asset));
    TRY(scree_scene_create(&bench->scene));
    TRY(scree_model_add(bench->scene, &(ScreeModelDesc){.asset = bench->asset}, NULL));
    TRY(scree_device_create(&device, &bench->device));
    TRY(scree_renderer_create(&(ScreeRendererDesc){.device = bench->device, .scene = bench->scene}, &bench->renderer));
    if (width)
        return time_size(bench, width, height);
    TRY(time_size(bench, 128, 128));
    TRY(time_size(bench, 640, 480));
    return time_size(bench, 1920, 1080);
}

int main(int argc, char **argv) {
    static Bench bench;
    if (argc < 3) {
        fputs(
            "usage: bench_views MODEL HEIGHT [WIDTHxHEIGHT] [--passes] [--portable] [--barrel|--fisheye|--panorama]\n",
            stderr);
        return 2;
    }
    ScreeResult result = run(&bench, argc, argv);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    for (int i = 0; i < 2; i++)
        scree_batch_destroy(bench.batches[i]);
    scree_renderer_destroy(bench.renderer);
    scree_device_destroy(bench.device);
    scree_scene_destroy(bench.scene);
    scree_asset_destroy(bench.asset);
    return result != SCREE_OK;
}
