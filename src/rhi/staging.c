/* Per-frame staging memory. A list takes a chunk from the device, and then allocates linearly from it without a
 * lock. */
#include "rhi/commands.h"

enum {
    IDLE_FRAMES = 16,                   /* after which a chunk is freed */
    LARGE_STEP_BYTES = 16 * 1024 * 1024 /* chunks double up to this size, and then grow by it */
};

static uint64_t chunk_bytes_for(uint64_t size_bytes) {
    uint64_t step = STAGING_CHUNK_BYTES;
    while (step < size_bytes && step < LARGE_STEP_BYTES)
        step *= 2;
    return ALIGN_UP(size_bytes, step);
}

static ScreeResult add_chunk(ScreeDevice *device, uint64_t size_bytes, bool on_device, const Buffer **out) {
    Buffer buffer = {
        .base = object_named("staging"), .desc.size_bytes = size_bytes, .staging = true, .prefers_device = on_device};
    buffer.desc.usage =
        SCREE_BUFFER_STORAGE | SCREE_BUFFER_UNIFORM | SCREE_BUFFER_VERTEX | SCREE_BUFFER_INDEX | SCREE_BUFFER_INDIRECT;
    StagingChunk chunk = {.frame = device->frame};
    TRY(ARRAY_RESERVE(device->staging, device->staging.count + 1));
    TRY(ON_GPU(device, device->backend->resources->create_buffer(device->gpu, &buffer)));
    TRY(object_add_locked(device, OBJECT_BUFFER, &buffer.base));
    TRY(FIND(device, OBJECT_BUFFER, buffer.base, chunk.buffer));
    device->staging.items[device->staging.count++] = chunk;
    *out = chunk.buffer;
    return SCREE_OK;
}

/* Shaders read small chunks, so those always prefer the device. */
static ScreeResult take_chunk(ScreeDevice *device, uint64_t size_bytes, bool on_device, const Buffer **out) {
    on_device |= size_bytes <= STAGING_CHUNK_BYTES;
    for (size_t i = 0; i < device->staging.count; i++) {
        StagingChunk *chunk = &device->staging.items[i];
        if (chunk->frame <= device->finished_frame && chunk->buffer->desc.size_bytes == size_bytes &&
            chunk->buffer->prefers_device == on_device) {
            chunk->frame = device->frame;
            *out = chunk->buffer;
            return SCREE_OK;
        }
    }
    return add_chunk(device, size_bytes, on_device, out);
}

void staging_trim(ScreeDevice *device) {
    size_t kept = 0;
    for (size_t i = 0; i < device->staging.count; i++) {
        StagingChunk chunk = device->staging.items[i];
        if (chunk.frame + IDLE_FRAMES < device->frame)
            object_retire(device, OBJECT_BUFFER, &chunk.buffer->base);
        else
            device->staging.items[kept++] = chunk;
    }
    device->staging.count = kept;
}

static ScreeResult take(ScreeCommands *commands, uint64_t size_bytes, bool on_device, BufferAt *at, void **bytes) {
    ScreeDevice *device = commands->device;
    uint64_t max_bytes = device->info.limits.max_buffer_bytes;
    if (size_bytes > max_bytes)
        return FAIL(SCREE_ERROR_LIMIT, "%" PRIu64 " bytes of staging memory; the device allows %" PRIu64, size_bytes,
                    max_bytes);
    size_bytes = MAX(size_bytes, 1);
    BufferAt *next = &commands->state.staging;
    if (!next->buffer || next->offset_bytes + size_bytes > next->buffer->desc.size_bytes ||
        (size_bytes > STAGING_CHUNK_BYTES && next->buffer->prefers_device != on_device)) {
        lock_acquire(device->lock);
        ScreeResult result = take_chunk(device, MIN(chunk_bytes_for(size_bytes), max_bytes), on_device, &next->buffer);
        lock_release(device->lock);
        TRY(result);
        next->offset_bytes = 0;
    }
    *at = *next;
    *bytes = (uint8_t *)at->buffer->mapped + at->offset_bytes;
    next->offset_bytes += ALIGN_UP(size_bytes, STAGING_ALIGNMENT_BYTES);
    return SCREE_OK;
}

ScreeResult staging_take(ScreeCommands *commands, uint64_t size_bytes, BufferAt *at, void **bytes) {
    return take(commands, size_bytes, false, at, bytes);
}

static ScreeResult stage(ScreeCommands *commands, uint64_t size_bytes, bool on_device, ScreeStaging *out) {
    BufferAt at;
    void *bytes;
    TRY(take(commands, size_bytes, on_device, &at, &bytes));
    *out = (ScreeStaging){bytes, HANDLE_OF(ScreeBuffer, at.buffer), at.offset_bytes, size_bytes};
    return SCREE_OK;
}

ScreeStaging scree_cmd_stage(ScreeCommands *commands, uint64_t size_bytes) {
    ScreeStaging staging = {0};
    RECORD(commands, stage(commands, size_bytes, false, &staging));
    return staging;
}

ScreeStaging scree_cmd_stage_on_device(ScreeCommands *commands, uint64_t size_bytes) {
    ScreeStaging staging = {0};
    RECORD(commands, stage(commands, size_bytes, true, &staging));
    return staging;
}
