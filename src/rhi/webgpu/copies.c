/* Copies and fills. */
#include "rhi/webgpu/gpu.h"

enum {
    MAX_PATTERN_BYTES = 256 * 1024
};

void webgpu_copy_buffer(Recorder *recorder, BufferAt to, BufferAt from, uint64_t size_bytes) {
    const WebFunctions *wgpu = recorder->wgpu;
    WGPUCommandEncoder encoder = webgpu_encoder(recorder);
    WebBufferAt target = webgpu_buffer_at(to), source = webgpu_buffer_at(from);
    webgpu_will_read(recorder, source, size_bytes);
    webgpu_will_write(recorder, target, size_bytes);
    if (target.buffer != source.buffer) {
        wgpu->CommandEncoderCopyBufferToBuffer(encoder, source.buffer->handle, source.offset_bytes,
                                               target.buffer->handle, target.offset_bytes, size_bytes);
        return;
    }
    /* WebGPU copies only between two buffers. */
    WGPUBuffer between = webgpu_plain_buffer(recorder->gpu, "copy", size_bytes, WGPUBufferUsage_CopySrc);
    wgpu->CommandEncoderCopyBufferToBuffer(encoder, source.buffer->handle, source.offset_bytes, between, 0, size_bytes);
    wgpu->CommandEncoderCopyBufferToBuffer(encoder, between, 0, target.buffer->handle, target.offset_bytes, size_bytes);
    wgpu->BufferRelease(between);
    webgpu_keep(recorder, webgpu_check(recorder->gpu));
}

static ScreeResult copy_pattern(Recorder *recorder, WGPUBuffer pattern, WebBufferAt to, uint64_t size_bytes,
                                uint32_t value) {
    const WebFunctions *wgpu = recorder->wgpu;
    TRY(webgpu_check(recorder->gpu));
    uint64_t pattern_bytes = wgpu->BufferGetSize(pattern);
    uint32_t *words = wgpu->BufferGetMappedRange(pattern, 0, pattern_bytes);
    for (size_t i = 0; i < pattern_bytes / sizeof value; i++)
        words[i] = value;
    wgpu->BufferUnmap(pattern);
    for (uint64_t done = 0; done < size_bytes; done += pattern_bytes)
        wgpu->CommandEncoderCopyBufferToBuffer(webgpu_encoder(recorder), pattern, 0, to.buffer->handle,
                                               to.offset_bytes + done, MIN(pattern_bytes, size_bytes - done));
    return webgpu_check(recorder->gpu);
}

/* WebGPU fills only with zeros. */
void webgpu_fill_buffer(Recorder *recorder, BufferAt to, uint64_t size_bytes, uint32_t value) {
    const WebFunctions *wgpu = recorder->wgpu;
    WebBufferAt target = webgpu_buffer_at(to);
    webgpu_will_write(recorder, target, size_bytes);
    if (!value) {
        wgpu->CommandEncoderClearBuffer(webgpu_encoder(recorder), target.buffer->handle, to.offset_bytes, size_bytes);
        return;
    }
    WGPUBufferDescriptor desc = {.label = webgpu_text("fill"),
                                 .usage = WGPUBufferUsage_CopySrc | WGPUBufferUsage_MapWrite,
                                 .size = MIN(size_bytes, MAX_PATTERN_BYTES),
                                 .mappedAtCreation = true};
    WGPUBuffer pattern = wgpu->DeviceCreateBuffer(recorder->gpu->device, &desc);
    webgpu_keep(recorder, copy_pattern(recorder, pattern, target, size_bytes, value));
    wgpu->BufferRelease(pattern);
}

static WGPUTexelCopyTextureInfo corner_of(const Region *region) {
    return (WGPUTexelCopyTextureInfo){.texture = region->texture->base.native.object,
                                      .mipLevel = region->mip,
                                      .origin = {region->rect.x, region->rect.y, region->layer},
                                      .aspect = WGPUTextureAspect_All};
}

static WGPUExtent3D extent_of(const Region *region) {
    return (WGPUExtent3D){region->rect.width, region->rect.height, 1};
}

static WGPUTexelCopyBufferInfo rows_of(const Region *region, BufferAt at) {
    uint32_t pitch = scree_format_row_pitch(region->texture->desc.format, region->rect.width);
    return (WGPUTexelCopyBufferInfo){{at.offset_bytes, pitch, region->rect.height},
                                     webgpu_buffer_at(at).buffer->handle};
}

static uint64_t bytes_of(const WGPUTexelCopyBufferInfo *rows) {
    return (uint64_t)rows->layout.bytesPerRow * rows->layout.rowsPerImage;
}

void webgpu_copy_texture(Recorder *recorder, const Region *to, const Region *from) {
    WGPUTexelCopyTextureInfo target = corner_of(to), source = corner_of(from);
    WGPUExtent3D extent = extent_of(to);
    recorder->wgpu->CommandEncoderCopyTextureToTexture(webgpu_encoder(recorder), &source, &target, &extent);
}

void webgpu_copy_to_buffer(Recorder *recorder, BufferAt to, const Region *from) {
    WGPUTexelCopyBufferInfo target = rows_of(from, to);
    WGPUTexelCopyTextureInfo source = corner_of(from);
    WGPUExtent3D extent = extent_of(from);
    webgpu_will_write(recorder, webgpu_buffer_at(to), bytes_of(&target));
    recorder->wgpu->CommandEncoderCopyTextureToBuffer(webgpu_encoder(recorder), &source, &target, &extent);
}

void webgpu_copy_to_texture(Recorder *recorder, const Region *to, BufferAt from) {
    WGPUTexelCopyTextureInfo target = corner_of(to);
    WGPUTexelCopyBufferInfo source = rows_of(to, from);
    WGPUExtent3D extent = extent_of(to);
    webgpu_will_read(recorder, webgpu_buffer_at(from), bytes_of(&source));
    recorder->wgpu->CommandEncoderCopyBufferToTexture(webgpu_encoder(recorder), &source, &target, &extent);
}
