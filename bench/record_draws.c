/* Times the draw list with 100,000 meshes, which cannot be merged, on one thread and on several.
 * Usage: bench_record_draws [THREADS] */
#include "base/error.h"
#include "base/maths.h"

#include <scree/renderer.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    COLUMNS = 400,
    ROWS = 250,
    WARM_FRAMES = 5,
    FRAMES = 21
};

typedef struct Times {
    double record_ms[FRAMES], cpu_ms[FRAMES];
    uint32_t draw_calls;
} Times;

static ScreeResult fill_scene(ScreeScene *scene) {
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            float x = (float)column - COLUMNS / 2.0F, y = (float)row - ROWS / 2.0F;
            ScreeMeshDesc triangle = {.vertex_count = 3,
                                      .triangle_count = 1,
                                      .positions = (const float[]){x, y, 0, x + 1, y, 0, x, y + 1, 0}};
            ScreeInstanceDesc instance = {0};
            TRY(scree_mesh_add(scene, &triangle, (ScreeMaterial){0}, &instance.mesh));
            TRY(scree_instance_add(scene, &instance, NULL));
        }
    }
    return SCREE_OK;
}

static ScreeResult time_frames(ScreeDevice *device, ScreeRenderer *renderer, Times *times) {
    ScreeFrameDesc frame = {.width = COLUMNS, .height = ROWS, .camera = {.eye = {0, 0, ROWS}}, .no_shadows = true};
    for (int i = -WARM_FRAMES; i < FRAMES; i++) {
        TRY(scree_frame_begin(device));
        TRY(scree_renderer_draw(renderer, &frame, NULL));
        TRY(scree_frame_end(device));
        TRY(scree_device_wait_idle(device));
        ScreeFrameStats stats = scree_renderer_stats(renderer);
        times->record_ms[MAX(i, 0)] = stats.record_ms;
        times->cpu_ms[MAX(i, 0)] = stats.cpu_ms;
        times->draw_calls = stats.draw_calls;
    }
    return SCREE_OK;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double values[FRAMES]) {
    qsort(values, FRAMES, sizeof *values, compare_doubles);
    return values[FRAMES / 2];
}

static ScreeResult time_threads(ScreeDevice *device, ScreeScene *scene, uint32_t threads, double *record_ms) {
    ScreeRenderer *renderer = NULL;
    Times times = {0};
    TRY(scree_renderer_create(&(ScreeRendererDesc){.device = device, .scene = scene, .threads = threads}, &renderer));
    ScreeResult result = time_frames(device, renderer, &times);
    scree_renderer_destroy(renderer);
    TRY(result);
    *record_ms = median(times.record_ms);
    printf("%3u threads: %u draws in two passes recorded in %.2f ms; the whole frame takes %.2f ms of CPU time\n",
           threads, times.draw_calls, *record_ms, median(times.cpu_ms));
    return SCREE_OK;
}

static ScreeResult run(uint32_t threads, ScreeDevice **device, ScreeScene **scene) {
    double alone_ms = 0, together_ms = 0;
    TRY(scree_device_create(&(ScreeDeviceDesc){0}, device));
    TRY(scree_scene_create(scene));
    TRY(fill_scene(*scene));
    TRY(time_threads(*device, *scene, 1, &alone_ms));
    TRY(time_threads(*device, *scene, threads, &together_ms));
    printf("recording is %.2f times as fast on %u threads, with %s\n", alone_ms / together_ms, threads,
           scree_device_info(*device)->name);
    return SCREE_OK;
}

int main(int argc, char **argv) {
    ScreeDevice *device = NULL;
    ScreeScene *scene = NULL;
    ScreeResult result = run(argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 8, &device, &scene);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_scene_destroy(scene);
    scree_device_destroy(device);
    return result != SCREE_OK;
}
