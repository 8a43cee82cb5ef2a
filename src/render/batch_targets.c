/* Draws a whole batch into the caller's memory. Buffers that a shader can bind whole stand in for the batch's own
 * arrays. Other targets get a copy of each part. */
#include "render/batch.h"
#include "render/core/capacity.h"
#include "rhi/cuda/memory.h"

#include <inttypes.h>
#include <string.h>

enum {
    TARGET_COUNT = CHANNEL_BARYCENTRIC + 1,
    COPY_JOB_BYTES = 2 << 20,
};

typedef struct Targets {
    ScreeBatchTarget of[TARGET_COUNT];
    uint64_t image_bytes[TARGET_COUNT];  /* zero for an array that the batch lacks */
    ChannelArrays arrays;                /* the buffers */
    ScreeCuda *unbuffered[TARGET_COUNT]; /* the owner of CUDA memory that has no buffer */
    bool is_direct;
} Targets;

static ScreeResult check_kind(const ScreeBatch *batch, const ScreeBatchTarget *target, bool is_wanted, uint32_t count) {
    int on_gpu = (target->buffer.generation != 0) + (target->cuda != NULL);
    if (!is_wanted && (on_gpu || target->host))
        return FAIL(SCREE_ERROR_ARGUMENT, "the batch was made without them");
    if (is_wanted && batch->arrays.readback && (on_gpu || (!target->host && count)))
        return FAIL(SCREE_ERROR_ARGUMENT, "a batch with readback needs host memory alone");
    if (is_wanted && !batch->arrays.readback && (on_gpu != 1 || target->host))
        return FAIL(SCREE_ERROR_ARGUMENT, "a batch without readback needs either a buffer or CUDA memory");
    return SCREE_OK;
}

static ScreeResult check_target(const ScreeBatch *batch, uint32_t channel, uint32_t count, Targets *targets) {
    ScreeDevice *device = batch->view->renderer->device;
    const ScreeBatchTarget *target = &targets->of[channel];
    uint64_t image_bytes = targets->image_bytes[channel];
    TRY(check_kind(batch, target, image_bytes, count));
    if (!image_bytes)
        return SCREE_OK;
    ScreeBuffer buffer = target->cuda ? target->cuda->buffer : target->buffer;
    ScreeBufferDesc desc = {.size_bytes = target->host_bytes};
    ScreeCuda *owner = NULL;
    if (target->cuda)
        TRY(cuda_memory_owner(target->cuda, device, &owner));
    if (buffer.generation)
        TRY(scree_buffer_describe(device, buffer, &desc));
    uint64_t size_bytes = target->cuda ? target->cuda->size_bytes : desc.size_bytes;
    if (size_bytes / image_bytes < count)
        return FAIL(SCREE_ERROR_ARGUMENT, "%" PRIu64 " bytes do not hold %u images of %" PRIu64, size_bytes, count,
                    image_bytes);
    targets->arrays.gpu[channel] = (GpuBuffer){.usage = desc.usage, .handle = buffer, .size_bytes = desc.size_bytes};
    targets->unbuffered[channel] = buffer.generation ? NULL : owner;
    targets->is_direct &= desc.usage & SCREE_BUFFER_STORAGE &&
                          desc.size_bytes <= max_storage_bytes_32(&scree_device_info(device)->limits);
    return SCREE_OK;
}

static ScreeResult check_targets(const ScreeBatch *batch, Extent extent, const ScreeBatchTargets *given, Targets *out) {
    TRY(CHECK_RESERVED(given));
    *out = (Targets){.of = {[CHANNEL_COLOR] = given->color,
                            [CHANNEL_DEPTH] = given->depth,
                            [CHANNEL_NORMAL] = given->normal,
                            [CHANNEL_INSTANCE] = given->instance,
                            [CHANNEL_TRIANGLE] = given->triangle,
                            [CHANNEL_BARYCENTRIC] = given->barycentric},
                     .is_direct = true};
    for (uint32_t channel = 0; channel < TARGET_COUNT; channel++) {
        if (batch->channels & CHANNEL_BIT(channel))
            out->image_bytes[channel] = channel_image_bytes(channel, extent.width, extent.height);
        ScreeResult result = check_target(batch, channel, extent.cameras, out);
        if (result != SCREE_OK)
            error_prefix("the target of %s", channel_name(channel));
        TRY(result);
    }
    return SCREE_OK;
}

typedef struct HostCopy {
    uint8_t *to;
    const uint8_t *from;
    uint64_t size_bytes;
} HostCopy;

static ScreeResult copy_piece(void *user, uint32_t index, uint32_t lane) {
    (void)lane;
    const HostCopy *copy = user;
    uint64_t offset = (uint64_t)index * COPY_JOB_BYTES;
    memcpy(copy->to + offset, copy->from + offset, MIN(copy->size_bytes - offset, COPY_JOB_BYTES));
    return SCREE_OK;
}

static ScreeResult copy_part_to_host(const ScreeBatch *batch, const Targets *targets) {
    const ScreeRenderer *renderer = batch->view->renderer;
    for (uint32_t channel = 0; channel < TARGET_COUNT; channel++) {
        ScreeBatchArray array;
        TRY(batch_array(batch, channel, &array));
        if (!array.host)
            continue;
        HostCopy copy = {(uint8_t *)targets->of[channel].host + batch->part.first * array.image_bytes, array.host,
                         batch->part.count * array.image_bytes};
        TRY(jobs_for(renderer->jobs, (uint32_t)DIVIDE_UP(copy.size_bytes, COPY_JOB_BYTES), copy_piece, &copy));
    }
    return scree_device_check(renderer->device);
}

/* CUDA memory without a buffer is filled through a smaller piece that has one. */
typedef struct Staging {
    const ScreeCudaMemory *of[TARGET_COUNT];
} Staging;

static ScreeResult submit_copies(const ScreeBatch *batch, const Targets *targets, const Staging *staging,
                                 ScreeFence *fence) {
    ScreeDevice *device = batch->view->renderer->device;
    ScreeCommands *commands;
    TRY(scree_commands_begin(device, &commands));
    for (uint32_t channel = 0; channel < TARGET_COUNT; channel++) {
        const GpuBuffer *target = &targets->arrays.gpu[channel];
        const ScreeCudaMemory *staged = staging->of[channel];
        uint64_t image_bytes = targets->image_bytes[channel];
        if (!image_bytes)
            continue;
        ScreeBuffer to = staged ? staged->buffer : target->handle;
        scree_cmd_copy_buffer(commands, to, staged ? 0 : batch->part.first * image_bytes,
                              batch->arrays.gpu[channel].handle, 0, batch->part.count * image_bytes);
        ScreeAccess after = target->usage & SCREE_BUFFER_READBACK ? SCREE_ACCESS_HOST_READ : CHANNEL_ARRAY_ACCESS;
        scree_cmd_barriers(commands, &(ScreeBarrier){.buffer = to, .before = SCREE_ACCESS_COPY_WRITE, .after = after},
                           1);
    }
    return scree_commands_submit(device, &commands, 1, fence);
}

static ScreeResult copy_through(const ScreeBatch *batch, const Targets *targets, Staging *staging) {
    ScreeDevice *device = batch->view->renderer->device;
    const uint64_t *image_bytes = targets->image_bytes;
    for (uint32_t i = 0; i < TARGET_COUNT; i++)
        if (targets->unbuffered[i])
            TRY(scree_cuda_allocate(targets->unbuffered[i], batch->part.count * image_bytes[i], &staging->of[i]));
    ScreeFence fence = {0};
    TRY(scree_frame_begin(device));
    ScreeResult submitted = submit_copies(batch, targets, staging, &fence), ended = scree_frame_end(device);
    TRY(submitted != SCREE_OK ? submitted : ended);
    TRY(scree_fence_wait(device, fence));
    for (uint32_t i = 0; i < TARGET_COUNT; i++)
        if (staging->of[i])
            TRY(cuda_memory_write(targets->of[i].cuda, batch->part.first * image_bytes[i], staging->of[i]));
    return SCREE_OK;
}

static ScreeResult copy_part_on_gpu(const ScreeBatch *batch, const Targets *targets) {
    Staging staging = {0};
    ScreeResult result = copy_through(batch, targets, &staging);
    for (uint32_t channel = 0; channel < TARGET_COUNT; channel++)
        scree_cuda_release(staging.of[channel]);
    return result;
}

static ScreeResult draw_parts(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras,
                              uint32_t count, const Targets *targets) {
    TRY(batch_begin(batch, frame, cameras, count));
    while (batch->part.first + (batch->is_part_delivered ? batch->part.count : 0) < count) {
        TRY(batch_next(batch));
        if (!targets->is_direct)
            TRY(batch->arrays.readback ? copy_part_to_host(batch, targets) : copy_part_on_gpu(batch, targets));
    }
    return batch_report_progress(batch);
}

ScreeResult batch_draw(ScreeBatch *batch, const ScreeFrameDesc *frame, const ScreeCamera *cameras, uint32_t count,
                       const ScreeBatchTargets *given) {
    ScreeDevice *device = batch->view->renderer->device;
    Targets targets;
    batch->failed_camera = SCREE_NO_ID;
    TRY(scree_device_check(device));
    TRY(check_targets(batch, frame_extent(frame, count), given, &targets));
    batch->borrowed = targets.is_direct ? &targets.arrays : NULL;
    batch->progress = given->progress;
    DeferredError failure = {0};
    if (!error_defer(&failure, draw_parts(batch, frame, cameras, count, &targets)))
        (void)scree_device_wait_idle(device); /* frames in flight still write the caller's buffers */
    batch_abandon_frames(batch);
    batch->borrowed = NULL;
    batch->progress = (ScreeProgress){0};
    batch->has_begun = false;
    return error_repeat(&failure);
}
