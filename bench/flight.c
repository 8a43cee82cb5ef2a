/* Flies over a terrain of bench/scenes.py or a survey of bench/survey.py, at 1920x1080, and checks what streaming
 * promises. A pool of 0 MiB is the default one. The camera looks down by 70 degrees, or by PITCH.
 * Usage: bench_flight TERRAIN.scree POOL_MIB [PITCH] */
#include "base/maths.h"
#include "base/memory.h"
#include "base/thread.h"

#include <scree/renderer.h>

#include <stdio.h>
#include <string.h>

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    PIXELS = WIDTH * HEIGHT,
    TIMED_FRAMES = 2000,
    CHECKED_FRAMES = 400,
    STEEP_DEGREES = 70, /* from here on, the view is all ground */
};

typedef struct Flight {
    ScreeDevice *device;
    ScreeAsset *asset;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    ScreeBuffer readback;
    uint64_t pool_bytes;
    double pitch_degrees, bounds[2][3];
    double frame_ms[TIMED_FRAMES], cpu_ms[TIMED_FRAMES];
    float depth[2][PIXELS];
    uint8_t rgba[2][PIXELS][4];
} Flight;

/* From 0 to 1 along the diagonal, just over the highest peak. */
static ScreeFrameDesc frame_at(const Flight *flight, double along) {
    const double *low = flight->bounds[0], *high = flight->bounds[1];
    double side = high[0] - low[0], x = low[0] + side * (0.3 + 0.36 * along), z = low[2] + side * (0.3 + 0.36 * along);
    double drop = sqrt(2) * tan(flight->pitch_degrees * PI / 180);
    return (ScreeFrameDesc){
        .camera = {.eye = {x, high[1] + 1, z}, .target = {x + 1, high[1] + 1 - drop, z + 1}},
        .timing = SCREE_TIMING_SECTIONS,
    };
}

static ScreeResult start_renderer(Flight *flight, uint64_t pool_bytes) {
    scree_renderer_destroy(flight->renderer);
    ScreeRendererDesc desc = {.device = flight->device, .scene = flight->scene, .pool_bytes = pool_bytes};
    return scree_renderer_create(&desc, &flight->renderer);
}

static ScreeResult time_first_image(Flight *flight, const char *path) {
    double start = clock_seconds();
    TRY(scree_asset_open(path, NULL, &flight->asset));
    TRY(scree_model_add(flight->scene, &(ScreeModelDesc){.asset = flight->asset}, NULL));
    scree_scene_bounds(flight->scene, flight->bounds);
    TRY(start_renderer(flight, flight->pool_bytes));
    ScreeFrameDesc frame = frame_at(flight, 0);
    TRY(scree_renderer_prepare(flight->renderer, &frame, &(ScreePicture){0}));
    TRY(scree_renderer_capture(flight->renderer, &frame, &(ScreePicture){0}));
    printf("from a ready device to the first complete image: %.2f s\n", clock_seconds() - start);
    return SCREE_OK;
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *name, double *times_ms, size_t count) {
    qsort(times_ms, count, sizeof(double), compare_doubles);
    double median = times_ms[count / 2], slow = times_ms[count * 99 / 100];
    printf("%s: median %.3f ms, 99th percentile %.3f ms (%.2f times)\n", name, median, slow, slow / median);
}

static ScreeResult time_frames(Flight *flight) {
    uint64_t max_resident = 0, max_textures = 0, max_tiles = 0, seen = scree_renderer_stats(flight->renderer).frame;
    size_t count = 0, too_small = 0;
    for (int i = 0; i < TIMED_FRAMES; i++) {
        ScreeFrameDesc frame = frame_at(flight, (double)i / TIMED_FRAMES);
        TRY(scree_frame_begin(flight->device));
        TRY(scree_renderer_draw(flight->renderer, &frame, NULL));
        TRY(scree_frame_end(flight->device));
        ScreeFrameStats stats = scree_renderer_stats(flight->renderer);
        if (stats.frame == seen)
            continue;
        seen = stats.frame;
        flight->cpu_ms[count] = stats.cpu_ms;
        flight->frame_ms[count++] = stats.frame_ms;
        too_small += stats.pool_too_small || stats.texture_pool_too_small;
        max_textures = MAX(max_textures, stats.texture_bytes);
        max_tiles = MAX(max_tiles, stats.tiles_requested);
        max_resident = MAX(max_resident, stats.resident_bytes);
    }
    printf("%zu frames: at most %.1f MiB of geometry, %.1f MiB for textures and %u tiles in view; %zu requested more\n",
           count, (double)max_resident / (1 << 20), (double)max_textures / (1 << 20), (unsigned)max_tiles, too_small);
    print_times("GPU", flight->frame_ms, count);
    print_times("CPU", flight->cpu_ms, count);
    return SCREE_OK;
}

static ScreeResult count_black_pixels(Flight *flight, const ScreeFrameDesc *frame, size_t *count) {
    ScreeTexture image;
    ScreeCommands *commands = NULL;
    ScreeBarrier to_host = {
        .buffer = flight->readback, .before = SCREE_ACCESS_COPY_WRITE, .after = SCREE_ACCESS_HOST_READ};
    TRY(scree_frame_begin(flight->device));
    TRY(scree_renderer_draw(flight->renderer, frame, &image));
    TRY(scree_commands_begin(flight->device, &commands));
    scree_cmd_copy_texture_to_buffer(commands, flight->readback, 0, &(ScreeTextureRegion){.texture = image});
    scree_cmd_barriers(commands, &to_host, 1);
    TRY(scree_commands_submit(flight->device, &commands, 1, NULL));
    TRY(scree_frame_end(flight->device));
    TRY(scree_device_wait_idle(flight->device));
    const void *bytes = NULL;
    TRY(scree_buffer_read(flight->device, flight->readback, &bytes));
    for (size_t i = 0; i < PIXELS; i++)
        *count += ((const uint8_t *)bytes)[4 * i] == 0;
    return SCREE_OK;
}

/* Back again, five times as fast, so that pages are always late. */
static ScreeResult look_for_holes(Flight *flight) {
    size_t holes = 0, unsettled = 0;
    for (int i = 0; i < CHECKED_FRAMES; i++) {
        ScreeFrameDesc frame = frame_at(flight, 1 - (double)i / CHECKED_FRAMES);
        frame.show = SCREE_SHOW_ALBEDO;
        frame.background = (const float[3]){0};
        TRY(count_black_pixels(flight, &frame, &holes));
        unsettled += !scree_renderer_stats(flight->renderer).settled;
    }
    printf("%d frames, %zu of them with pages on their way: %zu pixels of background\n", CHECKED_FRAMES, unsettled,
           holes);
    return SCREE_OK;
}

static ScreeResult compare_settled(Flight *flight) {
    ScreeFrameDesc frame = frame_at(flight, 0.5),
                   everything = {.full_detail = true, .no_occlusion = true, .no_shadows = true};
    TRY(scree_renderer_capture(flight->renderer, &frame, &(ScreePicture){*flight->rgba[0], .depth = flight->depth[0]}));
    TRY(start_renderer(flight, 0));
    scree_scene_fit_camera(flight->scene, (double)WIDTH / HEIGHT, &everything.camera);
    TRY(scree_renderer_capture(flight->renderer, &everything, &(ScreePicture){0}));
    TRY(scree_renderer_capture(flight->renderer, &frame, &(ScreePicture){*flight->rgba[1], .depth = flight->depth[1]}));
    size_t different = 0;
    for (size_t i = 0; i < PIXELS; i++)
        different +=
            flight->depth[0][i] != flight->depth[1][i] || memcmp(flight->rgba[0][i], flight->rgba[1][i], 4) != 0;
    printf("once settled, %zu pixels differ from those with %.0f MiB resident\n", different,
           (double)scree_renderer_stats(flight->renderer).resident_bytes / (1 << 20));
    return SCREE_OK;
}

static ScreeResult fly(Flight *flight, const char *path) {
    TRY(scree_device_create(&(ScreeDeviceDesc){0}, &flight->device));
    TRY(scree_scene_create(&flight->scene));
    TRY(time_first_image(flight, path));
    TRY(time_frames(flight));
    ScreeBufferDesc readback = {.size_bytes = 4ULL * PIXELS, .usage = SCREE_BUFFER_READBACK};
    TRY(scree_buffer_create(flight->device, &readback, &flight->readback));
    if (flight->pitch_degrees >= STEEP_DEGREES)
        TRY(look_for_holes(flight));
    return compare_settled(flight);
}

int main(int argc, char **argv) {
    static Flight flight;
    if (argc != 3 && argc != 4) {
        fprintf(stderr, "usage: bench_flight TERRAIN.scree POOL_MIB [PITCH]\n");
        return 2;
    }
    flight.pool_bytes = strtoull(argv[2], NULL, 10) << 20;
    flight.pitch_degrees = argc == 4 ? strtod(argv[3], NULL) : STEEP_DEGREES;
    ScreeResult result = fly(&flight, argv[1]);
    if (result != SCREE_OK)
        fprintf(stderr, "%s\n", scree_error_message());
    scree_renderer_destroy(flight.renderer);
    scree_scene_destroy(flight.scene);
    scree_asset_destroy(flight.asset);
    scree_device_destroy(flight.device);
    return result != SCREE_OK;
}
