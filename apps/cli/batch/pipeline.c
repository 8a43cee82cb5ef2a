/* Poses of one size go to the GPU in batches. A slot takes a batch through drawing and then saving, and slots retire in
 * the order in which they began. Small images fill the workers from one batch; large ones take a slot each. */
#include "pipeline.h"

#include <math.h>
#include <stdlib.h>

enum {
    /* Less than two images of 1920x1080: a camera that is drawn alone gets occlusion culling. */
    BATCH_PIXELS = 4000000,
    MAX_BATCH_POSES = 512,
    DRAWING_AT_ONCE = 2, /* the device's frames in flight */
    MAX_SLOTS = MAX_SAVERS * 3 / 2 + DRAWING_AT_ONCE,
};

static const double MAX_HOST_BYTES = 4e9; /* of all slots together */

typedef struct Slot {
    ScreeBatch *batch;
    size_t first, end; /* in the pipeline's order */
    Saving saving;
} Slot;

typedef struct Pipeline {
    const Options *options;
    Session *session;
    const ScreePose **order;
    size_t count, begun, saved;
    BatchTally tally;
    /* Those that are saving, then those that are drawing, each oldest first; then the idle ones, and NULL. */
    Slot *slots[MAX_SLOTS];
    uint32_t saving_count, drawing_count, max_slots;
    ScreeCamera cameras[MAX_BATCH_POSES];
    Progress progress;
} Pipeline;

static uint64_t pixels_of(const ScreePose *pose) {
    return (uint64_t)pose->width * pose->height;
}

/* Largest first, so that buffers seldom grow. Poses of one size keep their order, as neighbours see the same pages. */
static int compare_sizes(const void *first, const void *second) {
    const ScreePose *a = *(const ScreePose *const *)first, *b = *(const ScreePose *const *)second;
    if (pixels_of(a) != pixels_of(b))
        return pixels_of(a) > pixels_of(b) ? -1 : 1;
    if (a->width != b->width)
        return a->width > b->width ? -1 : 1;
    return (a > b) - (a < b);
}

static uint32_t count_affordable_slots(const Pipeline *pipeline) {
    const Options *options = pipeline->options;
    double pixel_bytes = 4 + (options->output ? 4 : 0) + (options->ids ? 8 : 0) + (options->normals ? 12 : 0) +
                         (options->barycentrics ? 12 : 0) +
                         (file_format(options, FILE_DEPTH) == FORMAT_EXR ? 4 : 0); /* the last is the encoder's copy */
    double slot_bytes = pixel_bytes * fmax((double)pixels_of(pipeline->order[0]), BATCH_PIXELS);
    return (uint32_t)fmax(DRAWING_AT_ONCE, fmin(MAX_HOST_BYTES / slot_bytes, MAX_SLOTS));
}

/* Depth is always read, to count the views that saw nothing. */
static ScreeResult create_batch(const Options *options, const Session *session, ScreeBatch **out) {
    ScreeBatchDesc desc = {.color = options->output,
                           .depth = true,
                           .normal = options->normals,
                           .instance = options->ids,
                           .triangle = options->ids,
                           .barycentric = options->barycentrics,
                           .readback = true};
    return scree_batch_create(session->renderer, &desc, out);
}

static ScreeFrameDesc frame_of(const Session *session, const ScreePose *pose) {
    ScreeFrameDesc frame = session->frame;
    frame.width = pose->width;
    frame.height = pose->height;
    return frame;
}

/* Has the workers compile all that the batches need, at once. */
static Status prewarm(const Pipeline *pipeline) {
    const Session *session = pipeline->session;
    ScreeBatch *batch;
    ScreeFrameDesc frame = frame_of(session, pipeline->order[0]);
    TRY(check(create_batch(pipeline->options, session, &batch), session->name));
    Status status = check(scree_batch_prepare(batch, &frame), session->name);
    scree_batch_destroy(batch);
    return status;
}

/* The image's name takes the place of the library's "camera N". A failure of the whole batch names its first image. */
static Status check_drawn(ScreeResult result, const Pipeline *pipeline, const Slot *slot) {
    if (result == SCREE_OK || result == SCREE_ERROR_DEVICE_LOST)
        return check(result, NULL);
    uint32_t camera = scree_batch_failed_camera(slot->batch);
    const ScreePose *pose = pipeline->order[slot->first + (camera == SCREE_NO_ID ? 0 : camera)];
    return FAIL("%s: as %s sees it: %s", pipeline->session->name, pose->image, error_without_camera(camera));
}

/* Half as many tasks again as threads are kept queued, so that no worker runs dry while the oldest is waited for. */
static bool can_begin(const Pipeline *pipeline) {
    uint32_t tasks = 0;
    for (uint32_t i = 0; i < pipeline->saving_count; i++)
        tasks += pipeline->slots[i]->saving.saver_count;
    return pipeline->begun < pipeline->count && pipeline->drawing_count < DRAWING_AT_ONCE &&
           pipeline->saving_count + pipeline->drawing_count < pipeline->max_slots &&
           tasks < scree_jobs_thread_count(pipeline->session->jobs) * 3 / 2;
}

/* Fills `cameras` from the next poses that can share a batch, and returns how many. */
static uint32_t take_poses(Pipeline *pipeline) {
    const ScreePose *first = pipeline->order[pipeline->begun];
    uint32_t count = 0;
    for (; count < MAX_BATCH_POSES && pipeline->begun < pipeline->count; count++, pipeline->begun++) {
        const ScreePose *pose = pipeline->order[pipeline->begun];
        if (pose->width != first->width || pose->height != first->height ||
            (count && (count + 1) * pixels_of(pose) > BATCH_PIXELS))
            break;
        pipeline->cameras[count] = pose->camera;
        pipeline->cameras[count].near_distance = pipeline->options->near_distance;
        pipeline->cameras[count].far_distance = pipeline->options->far_distance;
    }
    return count;
}

static Status begin_batch(Pipeline *pipeline) {
    Slot **place = &pipeline->slots[pipeline->saving_count + pipeline->drawing_count];
    Slot *slot = *place = *place ? *place : calloc(1, sizeof *slot);
    if (!slot)
        return FAIL("out of memory");
    if (!slot->batch)
        TRY(check(create_batch(pipeline->options, pipeline->session, &slot->batch), pipeline->session->name));
    slot->first = pipeline->begun;
    uint32_t count = take_poses(pipeline);
    slot->end = pipeline->begun;
    pipeline->drawing_count++;
    ScreeFrameDesc frame = frame_of(pipeline->session, pipeline->order[slot->first]);
    return check_drawn(scree_batch_begin(slot->batch, &frame, pipeline->cameras, count), pipeline, slot);
}

static Status wait_for_images(Pipeline *pipeline, Slot *slot, ScreeBatchImages *images) {
    TRY(check_drawn(scree_batch_next(slot->batch, images), pipeline, slot));
    uint32_t samples = pipeline->session->frame.samples;
    uint64_t frames_each =
        samples > 1 && images->color.host ? samples + 1 : 1; /* the other arrays then take their own */
    pipeline->tally.frames += images->count * frames_each + images->redrawn;
    return STATUS_DONE;
}

static Status start_saving(const Pipeline *pipeline, Slot *slot, const ScreeBatchImages *images) {
    return saving_start(&slot->saving, pipeline->options, pipeline->session->jobs, images,
                        pipeline->order + slot->first + images->first);
}

static Status finish_drawing(Pipeline *pipeline) {
    Slot *slot = pipeline->slots[pipeline->saving_count];
    ScreeBatchImages images;
    TRY(wait_for_images(pipeline, slot, &images));
    pipeline->drawing_count--;
    pipeline->saving_count++;
    return start_saving(pipeline, slot, &images);
}

static void retire_oldest(Pipeline *pipeline) {
    Slot *oldest = pipeline->slots[0];
    uint32_t busy = --pipeline->saving_count + pipeline->drawing_count;
    for (uint32_t i = 0; i < busy; i++)
        pipeline->slots[i] = pipeline->slots[i + 1];
    pipeline->slots[busy] = oldest;
}

static Status finish_saving(Pipeline *pipeline) {
    Slot *slot = pipeline->slots[0];
    saving_finish(&slot->saving);
    TRY(check(scree_device_check(pipeline->session->device), pipeline->session->name));
    TRY(saving_report(&slot->saving, &pipeline->tally.findings));
    pipeline->session->retries = 0;
    pipeline->saved += slot->saving.images.count;
    console_show_progress(&pipeline->progress, (double)pipeline->saved / (double)pipeline->count);
    if (pipeline->saved == slot->end) {
        retire_oldest(pipeline);
        return STATUS_DONE;
    }
    /* A batch that is short of memory gives its images in several parts. */
    ScreeBatchImages images;
    Status status = wait_for_images(pipeline, slot, &images);
    if (status == STATUS_DONE)
        return start_saving(pipeline, slot, &images);
    retire_oldest(pipeline); /* its saved part must not be undone */
    return status;
}

static Status step(Pipeline *pipeline) {
    if (pipeline->saving_count && saving_is_done(&pipeline->slots[0]->saving))
        return finish_saving(pipeline);
    bool is_idle = !pipeline->saving_count && !pipeline->drawing_count;
    if (is_idle || can_begin(pipeline))
        return begin_batch(pipeline);
    return pipeline->drawing_count ? finish_drawing(pipeline) : finish_saving(pipeline);
}

/* Images that were drawn before a failure are still saved. What was read from a lost device may be anything. */
static void empty_slots(Pipeline *pipeline, Status status) {
    for (uint32_t i = 0; i < pipeline->saving_count && status != STATUS_DEVICE_LOST; i++)
        saving_finish(&pipeline->slots[i]->saving);
    if (status == STATUS_DEVICE_LOST || scree_device_check(pipeline->session->device) != SCREE_OK)
        for (uint32_t i = pipeline->saving_count; i-- > 0;)
            saving_undo(&pipeline->slots[i]->saving);
    for (Slot **slot = pipeline->slots; slot < pipeline->slots + MAX_SLOTS && *slot; slot++) {
        scree_batch_destroy((*slot)->batch);
        saving_free(&(*slot)->saving);
        free(*slot);
        *slot = NULL;
    }
    pipeline->saving_count = pipeline->drawing_count = 0;
    pipeline->begun = pipeline->saved;
}

static Status run_on_one_device(Pipeline *pipeline) {
    TRY(prewarm(pipeline));
    system_defer_interrupts();
    Status status = STATUS_DONE;
    while (status == STATUS_DONE && pipeline->saved < pipeline->count)
        status = system_interrupted() ? STATUS_FAILED : step(pipeline);
    empty_slots(pipeline, status);
    console_clear_progress();
    system_resume_interrupts();
    return status;
}

static Status run(Pipeline *pipeline, const ScreePose *poses) {
    for (size_t i = 0; i < pipeline->count; i++)
        pipeline->order[i] = &poses[i];
    qsort((void *)pipeline->order, pipeline->count, sizeof(const ScreePose *), compare_sizes);
    pipeline->max_slots = count_affordable_slots(pipeline);
    Status status = run_on_one_device(pipeline);
    while (status == STATUS_DEVICE_LOST &&
           (status = session_recover(pipeline->options, pipeline->session)) == STATUS_DONE)
        status = run_on_one_device(pipeline);
    return status;
}

Status pipeline_run(const Options *options, Session *session, const ScreePose *poses, size_t count, BatchTally *tally) {
    Pipeline pipeline = {.options = options,
                         .session = session,
                         .order = (const ScreePose **)calloc(count, sizeof(const ScreePose *)),
                         .count = count,
                         .progress.activity = "drawing"};
    if (!pipeline.order)
        return FAIL("out of memory");
    Status status = run(&pipeline, poses);
    *tally = pipeline.tally;
    free((void *)pipeline.order);
    return status;
}
