#include "rhi/device.h"

static const char *const usage_names[] = {"STORAGE", "UNIFORM", "VERTEX", "INDEX", "INDIRECT", "READBACK"};

static ScreeResult check_desc(const ScreeDevice *device, const ScreeBufferDesc *desc) {
    TRY(CHECK_RESERVED(desc));
    if (!desc->size_bytes)
        return FAIL(SCREE_ERROR_ARGUMENT, "its size is zero");
    if (desc->size_bytes > device->info.limits.max_buffer_bytes)
        return FAIL(SCREE_ERROR_LIMIT, "it needs %" PRIu64 " bytes; the device allows %" PRIu64, desc->size_bytes,
                    device->info.limits.max_buffer_bytes);
    if (desc->usage >> COUNT_OF(usage_names))
        return FAIL(SCREE_ERROR_ARGUMENT, "unknown usage 0x%x", desc->usage);
    if (desc->usage & SCREE_BUFFER_READBACK && (desc->usage != SCREE_BUFFER_READBACK || IS_SET(desc->placement.heap)))
        return FAIL(SCREE_ERROR_ARGUMENT, "a readback buffer has no other usage, and cannot be placed");
    return SCREE_OK;
}

static ScreeResult create_buffer(ScreeDevice *device, Buffer *buffer, ExportedBuffer *exported) {
    TRY(check_desc(device, &buffer->desc));
    if (IS_SET(buffer->desc.placement.heap)) {
        ScreeMemoryNeeds needs;
        TRY(ON_GPU(device, device->backend->resources->buffer_needs(device->gpu, buffer, &needs)));
        TRY(heap_place(device, buffer->desc.placement, &needs, &buffer->heap));
    }
    if (exported)
        TRY(ON_GPU(device, device->backend->exports->create_buffer(device->gpu, buffer, exported)));
    else
        TRY(ON_GPU(device, device->backend->resources->create_buffer(device->gpu, buffer)));
    buffer->base.table_state.storage_mips = buffer->base.table_state.writable_mips =
        1; /* its first write needs no barrier */
    return object_add(device, OBJECT_BUFFER, &buffer->base);
}

static ScreeResult create_named(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeBuffer *out,
                                ExportedBuffer *exported) {
    Buffer buffer = {.base = object_named(desc->name), .desc = *desc};
    ScreeResult result = create_buffer(device, &buffer, exported);
    if (result != SCREE_OK)
        heap_release(device, buffer.heap);
    *out = HANDLE_OF(ScreeBuffer, &buffer);
    return object_prefix_error(result, OBJECT_BUFFER, &buffer.base);
}

ScreeResult scree_buffer_create(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeBuffer *out) {
    return create_named(device, desc, out, NULL);
}

bool buffer_can_export(const ScreeDevice *device) {
    return device->backend->exports && device->backend->exports->is_possible(device->gpu);
}

ScreeResult buffer_create_exported(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeBuffer *out,
                                   ExportedBuffer *place) {
    return create_named(device, desc, out, place);
}

ScreeResult buffer_export_allocation(ScreeDevice *device, void *allocation, int *descriptor) {
    return ON_GPU(device, device->backend->exports->export_allocation(device->gpu, allocation, descriptor));
}

ScreeResult scree_buffer_destroy(ScreeDevice *device, ScreeBuffer buffer) {
    return object_destroy(device, OBJECT_BUFFER, buffer.slot, buffer.generation);
}

ScreeResult scree_buffer_needs(ScreeDevice *device, const ScreeBufferDesc *desc, ScreeMemoryNeeds *out) {
    Buffer buffer = {.base = object_named(desc->name), .desc = *desc};
    *out = (ScreeMemoryNeeds){0};
    ScreeResult result = check_desc(device, desc);
    if (result == SCREE_OK)
        result = ON_GPU(device, device->backend->resources->buffer_needs(device->gpu, &buffer, out));
    return object_prefix_error(result, OBJECT_BUFFER, &buffer.base);
}

ScreeResult scree_buffer_describe(ScreeDevice *device, ScreeBuffer buffer, ScreeBufferDesc *out) {
    const Buffer *found;
    *out = (ScreeBufferDesc){0};
    TRY(FIND(device, OBJECT_BUFFER, buffer, found));
    *out = found->desc;
    out->name = found->base.name;
    return SCREE_OK;
}

ScreeResult scree_buffer_read(ScreeDevice *device, ScreeBuffer buffer, const void **bytes) {
    BufferAt at;
    *bytes = NULL;
    TRY(device_check_alive(device));
    TRY(buffer_find_range(device, buffer, SCREE_BUFFER_READBACK, 0, 0, &at));
    if (device->backend->resources->invalidate_buffer)
        TRY(device->backend->resources->invalidate_buffer(device->gpu, at.buffer));
    *bytes = at.buffer->mapped;
    return SCREE_OK;
}

ScreeResult buffer_check_usage(const Buffer *buffer, ScreeBufferUsage usage) {
    ScreeBufferUsage missing = usage & ~buffer->desc.usage;
    if (missing)
        return FAIL(SCREE_ERROR_ARGUMENT, "buffer '%s' was created without SCREE_BUFFER_%s", buffer->base.name,
                    usage_names[bit_width(missing) - 1]);
    return SCREE_OK;
}

void buffer_explain_range(const Buffer *buffer, ScreeBufferUsage usage, uint64_t offset_bytes, uint64_t size_bytes) {
    if (buffer_check_usage(buffer, usage) != SCREE_OK)
        return;
    if (offset_bytes % 4)
        error_set("offset %" PRIu64 " in buffer '%s' is not a multiple of 4", offset_bytes, buffer->base.name);
    else
        error_set("%" PRIu64 " bytes at offset %" PRIu64 " pass the end of buffer '%s', which has %" PRIu64, size_bytes,
                  offset_bytes, buffer->base.name, buffer->desc.size_bytes);
}
