/* Times a model's frames at 1920x1080 and an error of 0.5 px: as it is, with materials spread over its instances, and
 * with a different shader on each of those materials.
 *
 *   bench_material_shaders FILE [IMAGE.png] */
#include "base/thread.h"

#include <scree/scree.h>

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHADER_COUNT = 16,
    WARM_UP_FRAMES = 200,
    TIMED_FRAMES = 201,
};

extern const ScreeMaterialShader *const SHADERS[SHADER_COUNT]; /* from CMakeLists.txt */

typedef struct Bench {
    ScreeScene *scene;
    ScreeDevice *device;
    ScreeRenderer *renderer;
    ScreeModel model;
    ScreeFrameDesc frame;
    ScreeMaterial materials[SHADER_COUNT];
} Bench;

static void check(ScreeResult result) {
    if (result != SCREE_OK) {
        fprintf(stderr, "%s\n", scree_error_message());
        exit(1);
    }
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values) {
    qsort(values, TIMED_FRAMES, sizeof *values, compare_doubles);
    return values[TIMED_FRAMES / 2];
}

static double section_ms(ScreeGraphTimes times, const char *section) {
    double sum = 0;
    for (uint32_t i = 0; i < times.count; i++)
        sum += strcmp(times.passes[i].section, section) == 0 ? times.passes[i].gpu_ms : 0;
    return sum;
}

/* The camera sways a little, so that occlusion culling has work. */
static void time_frames(const Bench *bench, const char *name, bool has_shadows) {
    ScreeFrameDesc frame = bench->frame;
    frame.no_shadows = !has_shadows;
    frame.timing = SCREE_TIMING_SECTIONS;
    double frame_ms[TIMED_FRAMES], shading_ms[TIMED_FRAMES], cpu_ms[TIMED_FRAMES];
    ScreeFrameStats stats = {0};
    for (int i = -WARM_UP_FRAMES; i < TIMED_FRAMES; i++) {
        frame.time_seconds = i / 60.0;
        frame.camera.target[0] = bench->frame.camera.target[0] + 1e-3 * (i % 2);
        check(scree_frame_begin(bench->device));
        check(scree_renderer_draw(bench->renderer, &frame, NULL));
        check(scree_frame_end(bench->device));
        stats = scree_renderer_stats(bench->renderer);
        if (i < 0)
            continue;
        frame_ms[i] = stats.frame_ms;
        shading_ms[i] = section_ms(stats.gpu, "shading");
        cpu_ms[i] = stats.cpu_ms;
    }
    printf("%-10s shadows %-3s: frame %.3f ms, shading %.3f, CPU %.3f, %llu triangles\n", name,
           has_shadows ? "on" : "off", median(frame_ms), median(shading_ms), median(cpu_ms),
           (unsigned long long)stats.triangles_drawn);
}

static void time_both(const Bench *bench, const char *name) {
    time_frames(bench, name, false);
    time_frames(bench, name, true);
}

/* Neighbours seldom get the same one. */
static void spread_materials(Bench *bench) {
    ScreeModelInfo info;
    ScreeMaterial first;
    ScreeMaterialDesc desc;
    check(scree_model_info(bench->scene, bench->model, &info));
    check(scree_model_material(bench->scene, bench->model, 0, &first));
    check(scree_material_describe(bench->scene, first, &desc));
    for (int i = 0; i < SHADER_COUNT; i++)
        check(scree_material_add(bench->scene, &desc, &bench->materials[i]));
    double start = clock_seconds();
    for (uint32_t i = 0; i < info.instances; i++) {
        ScreeInstance instance;
        check(scree_model_instance(bench->scene, bench->model, i, &instance));
        check(scree_instance_set_material(bench->scene, instance,
                                          bench->materials[(i * 0x9E3779B9U >> 24) % SHADER_COUNT]));
    }
    printf("giving %u instances a material took %.1f ms\n", info.instances, (clock_seconds() - start) * 1e3);
}

static void save_image(const Bench *bench, const char *path) {
    static uint8_t pixels[1080][1920][4];
    check(scree_renderer_capture(bench->renderer, &bench->frame, &(ScreePicture){.rgba = **pixels}));
    png_image png = {.version = PNG_IMAGE_VERSION, .width = 1920, .height = 1080, .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&png, path, false, pixels, 0, NULL))
        fprintf(stderr, "cannot write %s\n", path);
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fputs("usage: bench_material_shaders FILE [IMAGE.png]\n", stderr);
        return 2;
    }
    Bench bench = {.frame.error_px = 0.5F};
    ScreeAsset *asset = NULL;
    check(scree_asset_open(argv[1], NULL, &asset));
    check(scree_scene_create(&bench.scene));
    check(scree_model_add(bench.scene, &(ScreeModelDesc){.asset = asset}, &bench.model));
    scree_asset_destroy(asset);
    if (scree_model_camera(bench.scene, bench.model, 0, &bench.frame.camera) != SCREE_OK)
        scree_scene_fit_camera(bench.scene, 1920.0 / 1080, &bench.frame.camera);
    check(scree_device_create(&(ScreeDeviceDesc){0}, &bench.device));
    check(scree_renderer_create(&(ScreeRendererDesc){.device = bench.device, .scene = bench.scene}, &bench.renderer));

    time_both(&bench, "plain");
    spread_materials(&bench);
    time_both(&bench, "materials");
    for (int i = 0; i < SHADER_COUNT; i++)
        check(scree_material_set_shader(bench.scene, bench.materials[i], SHADERS[0]));
    time_both(&bench, "1 shader");
    for (int i = 0; i < SHADER_COUNT; i++)
        check(scree_material_set_shader(bench.scene, bench.materials[i], SHADERS[i]));
    time_both(&bench, "16 shaders");
    if (argc == 3)
        save_image(&bench, argv[2]);

    scree_renderer_destroy(bench.renderer);
    scree_device_destroy(bench.device);
    scree_scene_destroy(bench.scene);
}
