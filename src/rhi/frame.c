/* Frames, submissions and fences. */
#include "rhi/table.h"

static DeviceFrame *frame_at(ScreeDevice *device, uint64_t number) {
    return &device->frames[number % device->frames_in_flight];
}

/* Marks the frames up to the fence value `done` as finished, and runs their deferred deletions. */
static void finish_frames(ScreeDevice *device, uint64_t done) {
    lock_acquire(device->lock);
    uint64_t last_ended = device->frame - device->in_frame;
    while (device->finished_frame < last_ended && frame_at(device, device->finished_frame + 1)->fence.value <= done)
        device->finished_frame++;
    objects_collect(device);
    lock_release(device->lock);
}

/* Waits on a lost device too: that returns at once, and then its objects can be freed. */
static ScreeResult wait_for(ScreeDevice *device, uint64_t fence) {
    if (device_is_inherited(device))
        return device_fail_as_inherited(device);
    /* Vulkan's validation takes a wait for zero as one for the first submission, and misses its hazards. */
    ScreeResult result = fence ? device_note_loss(device, device->backend->wait(device->gpu, fence)) : SCREE_OK;
    if (result == SCREE_OK || device->lost)
        finish_frames(device, fence);
    return result == SCREE_OK ? device_check_alive(device) : result;
}

ScreeResult scree_fence_wait(ScreeDevice *device, ScreeFence fence) {
    if (fence.value > device->submitted)
        return FAIL(SCREE_ERROR_ARGUMENT, "fence %" PRIu64 " was never submitted", fence.value);
    TRY(wait_for(device, fence.value));
    return device_check_validation(device);
}

bool scree_fence_is_done(ScreeDevice *device, ScreeFence fence) {
    uint64_t done = 0;
    (void)ON_GPU(device, device->backend->last_done(device->gpu, &done));
    /* A device that cannot be used ends the caller's polling; the next call says why. */
    return fence.value <= done || device->lost || device_is_inherited(device);
}

ScreeResult scree_device_check(ScreeDevice *device) {
    uint64_t done;
    return ON_GPU(device, device->backend->last_done(device->gpu, &done));
}

ScreeResult scree_device_wait_idle(ScreeDevice *device) {
    return scree_fence_wait(device, (ScreeFence){device->submitted});
}

ScreeResult scree_frame_begin(ScreeDevice *device) {
    if (device->in_frame)
        return FAIL(SCREE_ERROR_ARGUMENT, "the last frame has not ended");
    DeviceFrame *frame = frame_at(device, device->frame + 1);
    TRY(wait_for(device, frame->fence.value));
    lock_acquire(device->lock);
    device->frame++;
    device->in_frame = true;
    frame->lists_begun = 0;
    staging_trim(device);
    lock_release(device->lock);
    device->counts = (ScreeFrameCounts){0};
    return SCREE_OK;
}

ScreeResult scree_frame_end(ScreeDevice *device) {
    if (!device->in_frame)
        return FAIL(SCREE_ERROR_ARGUMENT, "no frame has begun");
    lock_acquire(device->lock);
    DeviceFrame *frame = frame_at(device, device->frame);
    for (size_t i = 0; i < frame->lists_begun; i++)
        commands_close(frame->lists.items[i]);
    frame->fence.value = device->submitted;
    device->in_frame = false;
    lock_release(device->lock);
    return device_check_alive(device);
}

ScreeFrameCounts scree_frame_counts(const ScreeDevice *device) {
    return device->counts;
}

static ScreeResult check_list(const ScreeDevice *device, const ScreeCommands *commands) {
    if (!commands || commands->device != device)
        return FAIL(SCREE_ERROR_ARGUMENT, "a command list is missing or belongs to another device");
    if (commands->state.phase == LIST_CLOSED)
        return FAIL(SCREE_ERROR_ARGUMENT, "a command list was already submitted, or its frame has ended");
    if (commands->state.result != SCREE_OK)
        return FAIL(commands->state.result, "%s", commands->message);
    if (commands->state.phase == LIST_INSIDE_PASS)
        return FAIL(SCREE_ERROR_ARGUMENT, "a command list ends inside a render pass");
    if (commands->state.label_depth)
        return FAIL(SCREE_ERROR_ARGUMENT, "label '%s' was not ended", commands->labels[0]);
    return timers_check_unwritten(commands);
}

static ScreeResult end_lists(ScreeDevice *device, ScreeCommands *const *lists, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        TRY(check_list(device, lists[i]));
    for (uint32_t i = 0; i <= count; i++)
        TRY(render_pass_check_continuation(i ? lists[i - 1] : NULL, i < count ? lists[i] : NULL));
    for (uint32_t i = 0; i < count; i++) {
        if (lists[i]->state.phase == LIST_CLOSED)
            return FAIL(SCREE_ERROR_ARGUMENT, "a command list is given twice");
        commands_close(lists[i]);
        TRY(ON_GPU(device, lists[i]->calls->end(lists[i]->recorder)));
        TRY(ARRAY_PUSH(device->submission, lists[i]->recorder));
    }
    return SCREE_OK;
}

static ScreeResult submit(ScreeDevice *device, ScreeCommands *const *lists, uint32_t count) {
    TRY(device_check_alive(device));
    if (!device->in_frame)
        return FAIL(SCREE_ERROR_ARGUMENT, "no frame has begun");
    device->submit_attempts++;
    device->submission.count = 0;
    TRY(ARRAY_PUSH(device->submission, NULL)); /* for the table's changes */
    TRY(end_lists(device, lists, count));
    TRY(device_check_validation(device));
    Recorder **recorders = device->submission.items;
    TRY(table_submit(device, lists, count, &recorders[0]));
    uint32_t first = recorders[0] ? 0 : 1;
    ScreeFence fence = {device->submitted + 1};
    ScreeResult result =
        ON_GPU(device, device->backend->submit(device->gpu, recorders + first, count + 1 - first, fence.value));
    if (result != SCREE_OK) {
        table_undo_submit(device, lists, count);
        return result;
    }
    device->submitted = fence.value;
    for (uint32_t i = 0; i < count; i++) {
        timers_mark_written(lists[i], fence);
        device->counts.draw_calls += lists[i]->state.counts.draw_calls;
        device->counts.dispatches += lists[i]->state.counts.dispatches;
    }
    return device_check_validation(device);
}

ScreeResult scree_commands_submit(ScreeDevice *device, ScreeCommands *const *lists, uint32_t count, ScreeFence *fence) {
    ScreeResult result = submit(device, lists, count);
    if (fence)
        fence->value = result == SCREE_OK ? device->submitted : 0;
    return result;
}
