/* Times a model from its first camera at 1920x1080 and half a pixel of error: as it is, with one small window in front
 * of it, and with every material half transparent. The camera creeps, so that no frame repeats.
 * Usage: bench_blending FILE [FRAMES], as with the file of `bench/scenes.py field DRAGON 16` */
#include "base/maths.h"
#include "base/memory.h"

#include <scree/scree.h>

#include <stdio.h>

typedef struct Bench {
    ScreeAsset *asset;
    ScreeScene *scene;
    ScreeModel model;
    ScreeCamera camera;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    int frames;
} Bench;

static ScreeResult draw(const Bench *bench, ScreeFrameDesc *frame, ScreeFrameStats *stats) {
    frame->camera.eye[0] += 1e-5;
    TRY(scree_frame_begin(bench->device));
    TRY(scree_renderer_draw(bench->renderer, frame, NULL));
    TRY(scree_frame_end(bench->device));
    *stats = scree_renderer_stats(bench->renderer);
    return SCREE_OK;
}

/* Prints the mean frame, and then the passes of one, whose timestamps make it a little slower. */
static ScreeResult measure(const Bench *bench, const char *name, bool has_shadows) {
    ScreeFrameDesc frame = {
        .camera = bench->camera, .error_px = 0.5F, .no_shadows = !has_shadows, .timing = SCREE_TIMING_SECTIONS};
    TRY(scree_renderer_capture(bench->renderer, &frame, &(ScreePicture){0})); /* streams the pages in */
    ScreeFrameStats stats = {0};
    double total_ms = 0;
    for (int i = -bench->frames; i < bench->frames; i++) {
        TRY(draw(bench, &frame, &stats));
        total_ms += i >= 0 ? stats.frame_ms : 0;
    }
    printf("%s, shadows %s: %.3f ms, %.1f million triangles%s\n", name, has_shadows ? "on" : "off",
           total_ms / bench->frames, (double)stats.triangles_drawn / 1e6, stats.settled ? "" : ", not settled");
    frame.timing = SCREE_TIMING_PASSES;
    TRY(draw(bench, &frame, &stats));
    TRY(scree_device_wait_idle(bench->device));
    stats = scree_renderer_stats(bench->renderer);
    for (uint32_t i = 0; i < stats.gpu.count; i++)
        if (stats.gpu.passes[i].gpu_ms >= stats.frame_ms / 50)
            printf("    %-28s %.3f\n", stats.gpu.passes[i].name, stats.gpu.passes[i].gpu_ms);
    return SCREE_OK;
}

static ScreeResult measure_both(const Bench *bench, const char *name) {
    TRY(measure(bench, name, false));
    return measure(bench, name, true);
}

/* A pane at a distance of 1, a tenth as wide. */
static ScreeResult add_window(const Bench *bench, ScreeModel *out) {
    static const float CORNERS[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3};
    ScreeMaterialDesc glass = {
        .base_color = {0.5F, 0.8F, 1, 0.3F}, .roughness = 0.1F, .alpha_mode = SCREE_ALPHA_BLEND, .two_sided = true};
    DVec3 eye = dvec3_load(bench->camera.eye);
    double center[3];
    dvec3_store(center, dvec3_add(eye, dvec3_normalize(dvec3_sub(dvec3_load(bench->camera.target), eye))));
    ScreeTransform place = scree_transform_compose(center, NULL, (double[]){0.05, 0.05, 0.05});
    ScreeAsset *asset = NULL;
    TRY(scree_asset_from_mesh(&(ScreeMeshDesc){4, 2, CORNERS, .indices = INDICES}, &glass, NULL, &asset));
    ScreeResult result = scree_model_add(bench->scene, &(ScreeModelDesc){asset, .transform = &place}, out);
    scree_asset_destroy(asset);
    return result;
}

static ScreeResult make_translucent(const Bench *bench) {
    ScreeModelInfo info;
    TRY(scree_model_info(bench->scene, bench->model, &info));
    for (uint32_t i = 0; i < info.materials; i++) {
        ScreeMaterial material;
        ScreeMaterialDesc desc;
        TRY(scree_model_material(bench->scene, bench->model, i, &material));
        TRY(scree_material_describe(bench->scene, material, &desc));
        desc.alpha_mode = SCREE_ALPHA_BLEND;
        desc.base_color[3] = 0.5F;
        TRY(scree_material_update(bench->scene, material, &desc));
    }
    return SCREE_OK;
}

static ScreeResult run(Bench *bench, const char *path) {
    TRY(scree_asset_open(path, NULL, &bench->asset));
    TRY(scree_scene_create(&bench->scene));
    TRY(scree_model_add(bench->scene, &(ScreeModelDesc){.asset = bench->asset}, &bench->model));
    TRY(scree_model_camera(bench->scene, bench->model, 0, &bench->camera));
    TRY(scree_device_create(&(ScreeDeviceDesc){0}, &bench->device));
    TRY(scree_renderer_create(&(ScreeRendererDesc){.device = bench->device, .scene = bench->scene}, &bench->renderer));
    TRY(measure_both(bench, "as it is"));
    ScreeModel window;
    TRY(add_window(bench, &window));
    TRY(measure_both(bench, "one window"));
    TRY(scree_model_remove(bench->scene, window));
    TRY(make_translucent(bench));
    return measure_both(bench, "half transparent");
}

int main(int argc, char **argv) {
    Bench bench = {.frames = argc == 3 ? (int)strtol(argv[2], NULL, 10) : 200};
    if (argc < 2 || argc > 3 || bench.frames < 1) {
        fputs("usage: bench_blending FILE [FRAMES]\n", stderr);
        return 2;
    }
    ScreeResult result = run(&bench, argv[1]);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_renderer_destroy(bench.renderer);
    scree_device_destroy(bench.device);
    scree_scene_destroy(bench.scene);
    scree_asset_destroy(bench.asset);
    return result != SCREE_OK;
}
