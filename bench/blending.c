/* Times a model from its first camera at 1920x1080 and half a pixel of error: as it is, with one small window in front
 * of it, and with every material half transparent. The camera creeps, so that no frame repeats.
 * Usage: bench_blending FILE, as with the file of `bench/scenes.py field DRAGON 16` */
#include "frame_times.h"

#include "base/maths.h"
#include "base/memory.h"

#include <stdio.h>

typedef struct Bench {
    ScreeAsset *asset;
    ScreeScene *scene;
    ScreeModel model;
    FrameBench frames;
} Bench;

/* A pane at a distance of 1, a tenth as wide. */
static ScreeResult add_window(const Bench *bench, ScreeModel *out) {
    static const float CORNERS[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const uint32_t INDICES[] = {0, 1, 2, 0, 2, 3};
    ScreeMaterialDesc glass = {
        .base_color = {0.5F, 0.8F, 1, 0.3F}, .roughness = 0.1F, .alpha_mode = SCREE_ALPHA_BLEND, .two_sided = true};
    DVec3 eye = dvec3_load(bench->frames.camera.eye);
    double center[3];
    dvec3_store(center, dvec3_add(eye, dvec3_normalize(dvec3_sub(dvec3_load(bench->frames.camera.target), eye))));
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
    TRY(scree_model_camera(bench->scene, bench->model, 0, &bench->frames.camera));
    TRY(scree_device_create(&(ScreeDeviceDesc){0}, &bench->frames.device));
    TRY(scree_renderer_create(&(ScreeRendererDesc){.device = bench->frames.device, .scene = bench->scene},
                              &bench->frames.renderer));
    TRY(frame_times_print(&bench->frames, "as it is"));
    ScreeModel window;
    TRY(add_window(bench, &window));
    TRY(frame_times_print(&bench->frames, "one window"));
    TRY(scree_model_remove(bench->scene, window));
    TRY(make_translucent(bench));
    return frame_times_print(&bench->frames, "half transparent");
}

int main(int argc, char **argv) {
    Bench bench = {.frames.creep = 1e-5};
    if (argc != 2) {
        fputs("usage: bench_blending FILE\n", stderr);
        return 2;
    }
    ScreeResult result = run(&bench, argv[1]);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_renderer_destroy(bench.frames.renderer);
    scree_device_destroy(bench.frames.device);
    scree_scene_destroy(bench.scene);
    scree_asset_destroy(bench.asset);
    return result != SCREE_OK;
}
