#include "rhi/commands.h"

typedef struct Timestamp {
    uint64_t attempt; /* the last submission to have it, even if that was refused */
    bool is_written;  /* submitted, and not yet read */
} Timestamp;

static ScreeResult create_timer(ScreeDevice *device, Timer *timer) {
    TRY(device_require(device, SCREE_CAN_TIMESTAMPS));
    if (!timer->count || timer->count > SCREE_MAX_TIMESTAMPS)
        return FAIL(SCREE_ERROR_LIMIT, "a timer holds 1 to %d timestamps, not %u", SCREE_MAX_TIMESTAMPS, timer->count);
    Timestamp *stamps;
    TRY(ALLOCATE(stamps, timer->count));
    timer->base.owned = stamps;
    ScreeResult result = ON_GPU(device, device->backend->resources->create_timer(device->gpu, timer));
    if (result == SCREE_OK)
        return object_add(device, OBJECT_TIMER, &timer->base);
    free(stamps);
    return result;
}

ScreeResult scree_timer_create(ScreeDevice *device, uint32_t count, ScreeTimer *out) {
    Timer timer = {.base = object_named(NULL), .count = count};
    ScreeResult result = create_timer(device, &timer);
    *out = HANDLE_OF(ScreeTimer, &timer);
    return result;
}

ScreeResult scree_timer_destroy(ScreeDevice *device, ScreeTimer timer) {
    return object_destroy(device, OBJECT_TIMER, timer.slot, timer.generation);
}

ScreeResult scree_timer_read(ScreeDevice *device, ScreeTimer timer, uint32_t count, double *times_ms) {
    Timer *found;
    TRY(device_check_alive(device));
    TRY(FIND(device, OBJECT_TIMER, timer, found));
    Timestamp *stamps = found->base.owned;
    for (uint32_t i = 0; i < count; i++)
        if (i >= found->count || !stamps[i].is_written)
            return FAIL(SCREE_ERROR_ARGUMENT, "timestamp %u was not written", i);
    if (!scree_fence_is_done(device, found->fence))
        return FAIL(SCREE_ERROR_ARGUMENT, "the GPU has not reached the timer's timestamps");
    TRY(ON_GPU(device, device->backend->resources->read_timer(device->gpu, found, count, times_ms)));
    memset(stamps, 0, found->count * sizeof *stamps);
    return SCREE_OK;
}

static ScreeResult timestamp(ScreeCommands *commands, ScreeTimer handle, uint32_t index) {
    const Timer *timer;
    TRY(commands_need_outside_pass(commands));
    TRY(FIND(commands->device, OBJECT_TIMER, handle, timer));
    if (index >= timer->count)
        return FAIL(SCREE_ERROR_ARGUMENT, "a timer of %u has no timestamp %u", timer->count, index);
    TRY(ARRAY_PUSH(commands->timestamps, (TimestampWrite){handle, index}));
    commands->calls->timestamp(commands->recorder, timer, index);
    return SCREE_OK;
}

void scree_cmd_timestamp(ScreeCommands *commands, ScreeTimer timer, uint32_t index) {
    RECORD(commands, timestamp(commands, timer, index));
}

/* NULL if the timer was destroyed after recording, which is allowed. */
static Timer *timer_of(const ScreeCommands *commands, const TimestampWrite *write) {
    return pool_find(&commands->device->pools[OBJECT_TIMER], write->timer.slot, write->timer.generation);
}

ScreeResult timers_check_unwritten(const ScreeCommands *commands) {
    for (size_t i = 0; i < commands->timestamps.count; i++) {
        const TimestampWrite *write = &commands->timestamps.items[i];
        const Timer *timer = timer_of(commands, write);
        if (!timer)
            continue;
        Timestamp *stamp = (Timestamp *)timer->base.owned + write->index;
        if (stamp->is_written || stamp->attempt == commands->device->submit_attempts)
            return FAIL(SCREE_ERROR_ARGUMENT, "timestamp %u is written again before scree_timer_read", write->index);
        stamp->attempt = commands->device->submit_attempts;
    }
    return SCREE_OK;
}

void timers_mark_written(const ScreeCommands *commands, ScreeFence fence) {
    for (size_t i = 0; i < commands->timestamps.count; i++) {
        Timer *timer = timer_of(commands, &commands->timestamps.items[i]);
        if (timer) {
            ((Timestamp *)timer->base.owned)[commands->timestamps.items[i].index].is_written = true;
            timer->fence = fence;
        }
    }
}
