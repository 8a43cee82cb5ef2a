#include "frame_times.h"

#include "base/compare.h"
#include "base/error.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    FRAMES = 201 /* after as many to warm up */
};

static ScreeResult draw(const FrameBench *bench, ScreeFrameDesc *frame) {
    frame->camera.eye[0] += bench->creep;
    frame->time_seconds += 1.0 / 60;
    if (bench->animate)
        TRY(bench->animate(bench->user, frame->time_seconds));
    TRY(scree_frame_begin(bench->device));
    TRY(scree_renderer_draw(bench->renderer, frame, NULL));
    return scree_frame_end(bench->device);
}

static ScreeResult print_passes(const FrameBench *bench, ScreeFrameDesc *frame) {
    frame->timing = SCREE_TIMING_PASSES;
    TRY(draw(bench, frame));
    TRY(scree_device_wait_idle(bench->device));
    ScreeFrameStats stats = scree_renderer_stats(bench->renderer);
    for (uint32_t i = 0; i < stats.gpu.count; i++)
        if (stats.gpu.passes[i].gpu_ms >= stats.frame_ms / 50)
            printf("    %-28s %.3f\n", stats.gpu.passes[i].name, stats.gpu.passes[i].gpu_ms);
    return SCREE_OK;
}

static ScreeResult measure(const FrameBench *bench, const char *name, bool has_shadows) {
    ScreeFrameDesc frame = {
        .camera = bench->camera, .error_px = 0.5F, .no_shadows = !has_shadows, .timing = SCREE_TIMING_SECTIONS};
    TRY(scree_renderer_capture(bench->renderer, &frame, &(ScreePicture){0})); /* streams the pages in */
    ScreeFrameStats stats;
    uint64_t nanoseconds[FRAMES];
    for (int i = 0; i < 2 * FRAMES; i++) {
        TRY(draw(bench, &frame));
        stats = scree_renderer_stats(bench->renderer);
        nanoseconds[i % FRAMES] = (uint64_t)(stats.frame_ms * 1e6);
    }
    qsort(nanoseconds, FRAMES, sizeof *nanoseconds, compare_u64);
    const size_t MIDDLE = FRAMES / 2;
    printf("%s, shadows %s: %.3f ms, %.1f million triangles%s\n", name, has_shadows ? "on" : "off",
           (double)nanoseconds[MIDDLE] * 1e-6, (double)stats.triangles_drawn / 1e6,
           stats.settled ? "" : ", not settled");
    return print_passes(bench, &frame);
}

ScreeResult frame_times_print(const FrameBench *bench, const char *name) {
    TRY(measure(bench, name, false));
    return measure(bench, name, true);
}
