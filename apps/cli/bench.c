#include "camera.h"
#include "commands.h"
#include "formats.h"
#include "stage.h"

#include <math.h>
#include <stdlib.h>

enum {
    MAX_WARM_UP_FRAMES = 1000
};

typedef struct Bench {
    Stage stage;
    uint32_t frames;      /* in each run */
    uint64_t drawn, seen; /* how many were submitted, and the newest whose statistics were taken */
    bool overflow;
    json_t *by_section, *by_pass; /* each run's statistics, one object to a frame */
    double *scratch;              /* a value for each frame of a run */
} Bench;

static Status draw_next(Bench *bench, ScreeTiming timing) {
    ScreeFrameDesc frame = bench->stage.frame;
    frame.sample = frame.samples ? (uint32_t)(bench->drawn % frame.samples) : 0;
    frame.camera = camera_swing(&bench->stage.frame.camera, bench->drawn++);
    frame.timing = timing;
    return stage_draw(&bench->stage, &frame);
}

static Status wait_for_gpu(Bench *bench) {
    return check(scree_device_wait_idle(bench->stage.device), bench->stage.name);
}

/* A GPU that sat idle while the scene loaded runs at a fraction of its clock for its first moments. */
static Status wake_gpu(Bench *bench) {
    const double WAKING_SECONDS = 0.3;
    if (scree_device_info(bench->stage.device)->kind == SCREE_DEVICE_SOFTWARE)
        return STATUS_DONE;
    for (double start = seconds_now(); seconds_now() - start < WAKING_SECONDS;)
        TRY(stage_draw(&bench->stage, &bench->stage.frame));
    return STATUS_DONE;
}

static Status warm_up(Bench *bench) {
    /* A capture waits for what the view needs, which live frames would take in a little at a time. */
    TRY(check(scree_renderer_capture(bench->stage.renderer, &bench->stage.frame, &(ScreePicture){0}),
              bench->stage.name));
    TRY(wake_gpu(bench));
    while (bench->drawn < MAX_WARM_UP_FRAMES) {
        TRY(draw_next(bench, SCREE_TIMING_SECTIONS));
        TRY(wait_for_gpu(bench));
        ScreeFrameStats stats = scree_renderer_stats(bench->stage.renderer);
        bench->seen = stats.frame;
        if (bench->drawn >= 2 && stats.settled)
            return STATUS_DONE;
    }
    return FAIL("%s: the view has not settled after %d frames", bench->stage.name, MAX_WARM_UP_FRAMES);
}

static Status collect(Bench *bench, json_t *run) {
    ScreeFrameStats stats = scree_renderer_stats(bench->stage.renderer);
    if (stats.frame == bench->seen)
        return STATUS_DONE;
    bench->seen = stats.frame;
    bench->overflow |= stats.overflow;
    return json_array_append_new(run, stats_to_json(&stats)) == 0 ? STATUS_DONE : FAIL("out of memory");
}

static Status time_frames(Bench *bench, ScreeTiming timing, json_t *run) {
    for (uint32_t i = 0; i < bench->frames; i++) {
        TRY(draw_next(bench, timing));
        TRY(collect(bench, run));
    }
    TRY(wait_for_gpu(bench));
    return collect(bench, run);
}

static int compare_doubles(const void *a, const void *b) {
    double first = *(const double *)a;
    double second = *(const double *)b;
    return (first > second) - (first < second);
}

/* By nearest rank, over a run's frames. `group`, unless NULL, names the inner object that holds `key`. */
static double percentile(const Bench *bench, const json_t *run, const char *group, const char *key, double percent) {
    size_t count = json_array_size(run);
    for (size_t i = 0; i < count; i++) {
        const json_t *frame = json_array_get(run, i);
        bench->scratch[i] = json_real_value(json_object_get(group ? json_object_get(frame, group) : frame, key));
    }
    qsort(bench->scratch, count, sizeof *bench->scratch, compare_doubles);
    return bench->scratch[(size_t)ceil((double)count * percent / 100) - 1];
}

/* Replaces each time in `object` by its median. */
static void take_medians(const Bench *bench, const json_t *run, const char *group, json_t *object) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (json_is_real(value))
            json_real_set(value, percentile(bench, run, group, key, 50));
    }
}

/* The last frame's counts, and the medians of all times. */
static json_t *summarize(const Bench *bench) {
    const Stage *stage = &bench->stage;
    json_t *last = json_deep_copy(json_array_get(bench->by_pass, json_array_size(bench->by_pass) - 1));
    take_medians(bench, bench->by_section, NULL, last);
    take_medians(bench, bench->by_pass, "gpu_ms", json_object_get(last, "gpu_ms"));
    /* clang-format off */
    json_t *summary = json_pack("{ss s[II] sI sf}",
                                "device", scree_device_info(stage->device)->name,
                                "size", (json_int_t)stage->frame.width, (json_int_t)stage->frame.height,
                                "frames", (json_int_t)json_array_size(bench->by_section),
                                "frame_ms_p99", percentile(bench, bench->by_section, NULL, "frame_ms", 99));
    /* clang-format on */
    if (json_object_update_new(summary, last) == 0 &&
        json_object_set_new(summary, "overflow", json_boolean(bench->overflow)) == 0)
        return summary;
    json_decref(summary);
    return NULL;
}

static Status run_bench(const Options *options, Bench *bench) {
    TRY(stage_open(options, &bench->stage));
    const ScreeDeviceInfo *device = scree_device_info(bench->stage.device);
    if (!(device->capabilities & SCREE_CAN_TIMESTAMPS))
        return FAIL("%s: %s has no timestamps to time frames with", options->file, device->name);
    if (!bench->scratch)
        return FAIL("%s: out of memory for the times of %u frames", options->file, bench->frames);
    TRY(warm_up(bench));
    /* A timestamp after every pass slows the frame, so totals come from a run with only a few. */
    TRY(time_frames(bench, SCREE_TIMING_SECTIONS, bench->by_section));
    TRY(time_frames(bench, SCREE_TIMING_PASSES, bench->by_pass));
    return print_result(summarize(bench), options->json, print_fields);
}

Status command_bench(const Options *options) {
    Bench bench = {
        .frames = options->frames,
        .by_section = json_array(),
        .by_pass = json_array(),
        .scratch = calloc(options->frames, sizeof(double)),
    };
    Status status = run_bench(options, &bench);
    stage_close(&bench.stage);
    json_decref(bench.by_section);
    json_decref(bench.by_pass);
    free(bench.scratch);
    return status;
}
