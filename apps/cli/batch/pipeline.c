/* A slot goes round: idle, drawing on the GPU, then with the crew, which encodes straight from the capture's memory. */
#include "pipeline.h"

#include "crew.h"
#include "view_files.h"

#include <stdlib.h>
#include <string.h>

enum {
    DRAWING_AT_ONCE = 2, /* the device's frames in flight */
    MOST_THREADS = 64,
    MOST_BYTES_PER_PIXEL = 22, /* colour, depth, ids, and the encoder's two copies */
};

static const double MOST_SLOT_BYTES = 4e9; /* all together */

typedef struct Slot {
    Task task;
    ScreeCapture *capture;
    ViewFiles files;
} Slot;

typedef struct Pipeline {
    const Options *options;
    Stage *stage;
    const Pose *poses;
    size_t count, begun, saved;
    Slot slots[MOST_THREADS + DRAWING_AT_ONCE];
    uint32_t slot_count, most_slots; /* a slot is added only when none is idle */
    TaskQueue idle, drawing;
    Crew *crew;
    Progress progress;
} Pipeline;

static void save(Task *task) {
    view_files_write(&((Slot *)task)->files);
}

static uint32_t choose_thread_count(const Pipeline *pipeline) {
    double most_pixels = 1;
    for (size_t i = 0; i < pipeline->count; i++)
        most_pixels = fmax(most_pixels, (double)pipeline->poses[i].width * pipeline->poses[i].height);
    double wanted = pipeline->options->threads ? pipeline->options->threads : system_core_count() - 1;
    double affordable = MOST_SLOT_BYTES / (most_pixels * MOST_BYTES_PER_PIXEL) - DRAWING_AT_ONCE;
    return (uint32_t)fmax(1, fmin(fmin(wanted, affordable), MOST_THREADS));
}

static Status check_drawn(ScreeResult result, const Pipeline *pipeline, const Slot *slot) {
    if (result == SCREE_OK)
        return STATUS_DONE;
    return FAIL("%s: as %s sees it: %s", pipeline->stage->name, slot->files.pose->image, scree_error_message());
}

static Status add_slot(Pipeline *pipeline) {
    const Options *options = pipeline->options;
    Slot *slot = &pipeline->slots[pipeline->slot_count++];
    slot->files.options = options;
    task_queue_push(&pipeline->idle, &slot->task);
    ScreeCaptureDesc desc = {.rgba = true, .depth = options->depth != NULL, .ids = options->ids != NULL};
    return check(scree_capture_create(pipeline->stage->renderer, &desc, &slot->capture), pipeline->stage->name);
}

static Status begin_next(Pipeline *pipeline) {
    if (!pipeline->idle.count)
        TRY(add_slot(pipeline));
    Slot *slot = (Slot *)task_queue_pop(&pipeline->idle);
    const Pose *pose = slot->files.pose = &pipeline->poses[pipeline->begun++];
    ScreeFrameDesc frame = pipeline->stage->frame;
    frame.width = pose->width;
    frame.height = pose->height;
    frame.camera = pose->camera;
    task_queue_push(&pipeline->drawing, &slot->task);
    return check_drawn(scree_capture_begin(slot->capture, &frame), pipeline, slot);
}

static Status continue_oldest(Pipeline *pipeline) {
    Slot *slot = (Slot *)task_queue_pop(&pipeline->drawing);
    TRY(check_drawn(scree_capture_continue(slot->capture, &slot->files.pixels), pipeline, slot));
    if (slot->files.pixels.is_complete)
        crew_give(pipeline->crew, &slot->task);
    else
        task_queue_push(&pipeline->drawing, &slot->task);
    return STATUS_DONE;
}

static Status take_back(Pipeline *pipeline, Slot *slot) {
    if (slot->files.error)
        return FAIL("%s: cannot write: %s", slot->files.failed_path, strerror(slot->files.error));
    task_queue_push(&pipeline->idle, &slot->task);
    console_show_progress(&pipeline->progress, (double)++pipeline->saved / (double)pipeline->count);
    return STATUS_DONE;
}

static Status step(Pipeline *pipeline) {
    bool has_slot = pipeline->idle.count || pipeline->slot_count < pipeline->most_slots;
    bool can_begin = has_slot && pipeline->begun < pipeline->count && pipeline->drawing.count < DRAWING_AT_ONCE;
    Task *saved = crew_take(pipeline->crew, !can_begin && !pipeline->drawing.count);
    if (saved)
        return take_back(pipeline, (Slot *)saved);
    return can_begin ? begin_next(pipeline) : continue_oldest(pipeline);
}

Status pipeline_run(const Options *options, Stage *stage, const Pose *poses, size_t count) {
    Pipeline *pipeline = calloc(1, sizeof *pipeline);
    if (!pipeline)
        return FAIL("out of memory");
    *pipeline =
        (Pipeline){.options = options, .stage = stage, .poses = poses, .count = count, .progress.activity = "drawing"};
    uint32_t thread_count = choose_thread_count(pipeline);
    pipeline->most_slots = thread_count + DRAWING_AT_ONCE;

    system_defer_interrupts();
    Status status = crew_create(thread_count, save, &pipeline->crew);
    while (status == STATUS_DONE && pipeline->saved < count)
        status = system_interrupted() ? STATUS_FAILED : step(pipeline);
    crew_destroy(pipeline->crew);
    console_clear_progress();
    system_resume_interrupts();

    for (uint32_t i = 0; i < pipeline->slot_count; i++) {
        scree_capture_destroy(pipeline->slots[i].capture);
        png_encoder_free(&pipeline->slots[i].files.encoder);
    }
    free(pipeline);
    return status;
}
