/* Buffers, textures, samplers and timers. */
#include "rhi/webgpu/gpu.h"

WGPUTextureFormat webgpu_format(ScreeFormat format) {
    static const WGPUTextureFormat formats[] = {
        [SCREE_FORMAT_R8] = WGPUTextureFormat_R8Unorm,
        [SCREE_FORMAT_RG8] = WGPUTextureFormat_RG8Unorm,
        [SCREE_FORMAT_RGBA8] = WGPUTextureFormat_RGBA8Unorm,
        [SCREE_FORMAT_RGBA8_SRGB] = WGPUTextureFormat_RGBA8UnormSrgb,
        [SCREE_FORMAT_BGRA8] = WGPUTextureFormat_BGRA8Unorm,
        [SCREE_FORMAT_BGRA8_SRGB] = WGPUTextureFormat_BGRA8UnormSrgb,
        [SCREE_FORMAT_RGBA8_UINT] = WGPUTextureFormat_RGBA8Uint,
        [SCREE_FORMAT_RGB10A2] = WGPUTextureFormat_RGB10A2Unorm,
        [SCREE_FORMAT_RG11B10_FLOAT] = WGPUTextureFormat_RG11B10Ufloat,
        [SCREE_FORMAT_RG16_FLOAT] = WGPUTextureFormat_RG16Float,
        [SCREE_FORMAT_RGBA16_FLOAT] = WGPUTextureFormat_RGBA16Float,
        [SCREE_FORMAT_RGBA16_UINT] = WGPUTextureFormat_RGBA16Uint,
        [SCREE_FORMAT_R32_UINT] = WGPUTextureFormat_R32Uint,
        [SCREE_FORMAT_RG32_UINT] = WGPUTextureFormat_RG32Uint,
        [SCREE_FORMAT_RGBA32_UINT] = WGPUTextureFormat_RGBA32Uint,
        [SCREE_FORMAT_R32_FLOAT] = WGPUTextureFormat_R32Float,
        [SCREE_FORMAT_RG32_FLOAT] = WGPUTextureFormat_RG32Float,
        [SCREE_FORMAT_RGBA32_FLOAT] = WGPUTextureFormat_RGBA32Float,
        [SCREE_FORMAT_D32] = WGPUTextureFormat_Depth32Float,
    };
    return formats[format];
}

WGPUCompareFunction webgpu_compare(ScreeCompare compare) {
    static const WGPUCompareFunction functions[] = {
        [SCREE_COMPARE_NONE] = WGPUCompareFunction_Always,
        [SCREE_COMPARE_LESS] = WGPUCompareFunction_Less,
        [SCREE_COMPARE_LESS_EQUAL] = WGPUCompareFunction_LessEqual,
        [SCREE_COMPARE_EQUAL] = WGPUCompareFunction_Equal,
        [SCREE_COMPARE_GREATER_EQUAL] = WGPUCompareFunction_GreaterEqual,
        [SCREE_COMPARE_GREATER] = WGPUCompareFunction_Greater,
        [SCREE_COMPARE_ALWAYS] = WGPUCompareFunction_Always,
    };
    return functions[compare];
}

static void destroy_buffer(const Gpu *gpu, WebBuffer *buffer) {
    if (buffer)
        gpu->wgpu->BufferRelease(buffer->handle);
    free(buffer);
}

static void destroy_pipeline(const Gpu *gpu, WebPipeline *pipeline) {
    RELEASE(gpu->wgpu, ComputePipeline, pipeline->compute);
    RELEASE(gpu->wgpu, RenderPipeline, pipeline->render);
    free(pipeline);
}

void webgpu_destroy_object(Gpu *gpu, ObjectKind kind, Native native) {
    if (!native.object)
        return;
    switch (kind) {
    case OBJECT_SET:
        webgpu_set_destroy(gpu, native.object);
        break;
    case OBJECT_PIPELINE:
        destroy_pipeline(gpu, native.object);
        break;
    case OBJECT_TIMER:
        gpu->wgpu->QuerySetRelease(native.object);
        destroy_buffer(gpu, native.companion);
        break;
    case OBJECT_SAMPLER:
        gpu->wgpu->SamplerRelease(native.object);
        break;
    case OBJECT_VIEW:
        gpu->wgpu->TextureViewRelease(native.object);
        break;
    case OBJECT_TEXTURE:
        if (!native.companion) /* else the surface owns it */
            gpu->wgpu->TextureRelease(native.object);
        break;
    case OBJECT_BUFFER:
        destroy_buffer(gpu, native.object);
        break;
    default:
        break;
    }
}

/* WebGPU returns an object even when creation fails, and that object must be released. */
static ScreeResult adopt(Gpu *gpu, ObjectKind kind, Native native, Object *object) {
    ScreeResult result = webgpu_check(gpu);
    if (result == SCREE_OK)
        object->native = native;
    else
        webgpu_destroy_object(gpu, kind, native);
    return result;
}

/* These two are estimates: there are no heaps to place anything in. */
static ScreeResult buffer_needs(Gpu *gpu, const Buffer *buffer, ScreeMemoryNeeds *out) {
    (void)gpu;
    *out = (ScreeMemoryNeeds){.size_bytes = ALIGN_UP(buffer->desc.size_bytes, 4), .alignment_bytes = 4};
    return SCREE_OK;
}

static ScreeResult texture_needs(Gpu *gpu, const Texture *texture, ScreeMemoryNeeds *out) {
    (void)gpu;
    *out = (ScreeMemoryNeeds){.size_bytes = ALIGN_UP(format_texture_bytes(&texture->desc), 4), .alignment_bytes = 4};
    return SCREE_OK;
}

WGPUBuffer webgpu_plain_buffer(const Gpu *gpu, const char *name, uint64_t size_bytes, WGPUBufferUsage usage) {
    WGPUBufferDescriptor desc = {
        .label = webgpu_text(name), .usage = usage | WGPUBufferUsage_CopyDst, .size = size_bytes};
    return gpu->wgpu->DeviceCreateBuffer(gpu->device, &desc);
}

static ScreeResult new_buffer(const Gpu *gpu, const char *name, const WebBuffer *shape, WGPUBufferUsage usage,
                              WebBuffer **out) {
    *out = memory_allocate(1, sizeof *shape + (shape->staging || shape->readback ? shape->size_bytes : 0));
    if (!*out)
        return SCREE_ERROR_MEMORY;
    **out = *shape;
    (*out)->handle = webgpu_plain_buffer(gpu, name, shape->size_bytes, usage | WGPUBufferUsage_CopySrc);
    return SCREE_OK;
}

static ScreeResult create_buffer(Gpu *gpu, Buffer *buffer) {
    ScreeBufferUsage wanted = buffer->desc.usage;
    WGPUBufferUsage usage = (wanted & SCREE_BUFFER_STORAGE ? WGPUBufferUsage_Storage : 0) |
                            (wanted & SCREE_BUFFER_UNIFORM ? WGPUBufferUsage_Uniform : 0) |
                            (wanted & SCREE_BUFFER_VERTEX ? WGPUBufferUsage_Vertex : 0) |
                            (wanted & SCREE_BUFFER_INDEX ? WGPUBufferUsage_Index : 0) |
                            (wanted & SCREE_BUFFER_INDIRECT ? WGPUBufferUsage_Indirect : 0);
    WebBuffer shape = {.size_bytes = ALIGN_UP(buffer->desc.size_bytes, 4),
                       .staging = buffer->staging,
                       .readback = wanted == SCREE_BUFFER_READBACK};
    WebBuffer *created;
    TRY(new_buffer(gpu, buffer->base.name, &shape, usage, &created));
    buffer->mapped = shape.staging || shape.readback ? created->mirror : NULL;
    return adopt(gpu, OBJECT_BUFFER, (Native){.object = created}, &buffer->base);
}

static ScreeResult create_texture(Gpu *gpu, Texture *texture) {
    ScreeTextureUsage wanted = texture->desc.usage;
    WGPUTextureDescriptor desc = {
        .label = webgpu_text(texture->base.name),
        .usage = WGPUTextureUsage_CopySrc | WGPUTextureUsage_CopyDst |
                 (wanted & SCREE_TEXTURE_SAMPLED ? WGPUTextureUsage_TextureBinding : 0) |
                 (wanted & SCREE_TEXTURE_STORAGE ? WGPUTextureUsage_StorageBinding : 0) |
                 (wanted & SCREE_TEXTURE_TARGET ? WGPUTextureUsage_RenderAttachment : 0),
        .dimension = WGPUTextureDimension_2D,
        .size = {texture->desc.width, texture->desc.height, texture->desc.layers},
        .format = webgpu_format(texture->desc.format),
        .mipLevelCount = texture->desc.mips,
        .sampleCount = 1,
        .viewFormatCount = (wanted & SCREE_TEXTURE_SRGB_VIEW) != 0,
        .viewFormats = &(WGPUTextureFormat){WGPUTextureFormat_RGBA8UnormSrgb},
    };
    return adopt(gpu, OBJECT_TEXTURE, (Native){.object = gpu->wgpu->DeviceCreateTexture(gpu->device, &desc)},
                 &texture->base);
}

static ScreeResult create_view(Gpu *gpu, View *view) {
    WGPUTextureViewDescriptor desc = {
        .label = webgpu_text(view->base.name),
        .format = webgpu_format(view->format),
        .dimension = view->array ? WGPUTextureViewDimension_2DArray : WGPUTextureViewDimension_2D,
        .baseMipLevel = view->range.first_mip,
        .mipLevelCount = view->range.mip_count,
        .baseArrayLayer = view->range.first_layer,
        .arrayLayerCount = view->range.layer_count,
        .aspect = WGPUTextureAspect_All,
    };
    WGPUTextureView created = gpu->wgpu->TextureCreateView(view->texture->base.native.object, &desc);
    return adopt(gpu, OBJECT_VIEW, (Native){.object = created}, &view->base);
}

static ScreeResult create_sampler(Gpu *gpu, Sampler *sampler) {
    static const WGPUAddressMode wraps[] = {[SCREE_WRAP_REPEAT] = WGPUAddressMode_Repeat,
                                            [SCREE_WRAP_CLAMP] = WGPUAddressMode_ClampToEdge,
                                            [SCREE_WRAP_MIRROR] = WGPUAddressMode_MirrorRepeat};
    static const WGPUFilterMode filters[] = {[SCREE_FILTER_LINEAR] = WGPUFilterMode_Linear,
                                             [SCREE_FILTER_NEAREST] = WGPUFilterMode_Nearest};
    const ScreeSamplerDesc *wanted = &sampler->desc;
    WGPUSamplerDescriptor desc = {
        .label = webgpu_text(sampler->base.name),
        .addressModeU = wraps[wanted->wrap_u],
        .addressModeV = wraps[wanted->wrap_v],
        .addressModeW = WGPUAddressMode_ClampToEdge,
        .magFilter = filters[wanted->mag_filter],
        .minFilter = filters[wanted->min_filter],
        .mipmapFilter =
            wanted->mip_filter == SCREE_FILTER_LINEAR ? WGPUMipmapFilterMode_Linear : WGPUMipmapFilterMode_Nearest,
        .lodMaxClamp = sampler_max_lod(wanted),
        .compare = wanted->compare ? webgpu_compare(wanted->compare) : WGPUCompareFunction_Undefined,
        .maxAnisotropy = (uint16_t)wanted->anisotropy,
    };
    return adopt(gpu, OBJECT_SAMPLER, (Native){.object = gpu->wgpu->DeviceCreateSampler(gpu->device, &desc)},
                 &sampler->base);
}

static ScreeResult create_timer(Gpu *gpu, Timer *timer) {
    WebBuffer shape = {.size_bytes = (uint64_t)timer->count * TIMESTAMP_STRIDE_BYTES, .readback = true};
    WebBuffer *ticks;
    TRY(new_buffer(gpu, "timestamps", &shape, WGPUBufferUsage_QueryResolve, &ticks));
    WGPUQuerySetDescriptor desc = {.type = WGPUQueryType_Timestamp, .count = timer->count};
    return adopt(gpu, OBJECT_TIMER, (Native){gpu->wgpu->DeviceCreateQuerySet(gpu->device, &desc), ticks}, &timer->base);
}

static ScreeResult read_timer(Gpu *gpu, const Timer *timer, uint32_t count, double *times_ms) {
    const WebBuffer *buffer = timer->base.native.companion;
    double tick_ms = gpu->wgpu->QueueGetTimestampPeriod(gpu->queue) * 1e-6;
    uint64_t first, ticks;
    memcpy(&first, buffer->mirror, sizeof first);
    for (size_t i = 0; i < count; i++) {
        memcpy(&ticks, buffer->mirror + i * TIMESTAMP_STRIDE_BYTES, sizeof ticks);
        times_ms[i] = (double)(int64_t)(ticks - first) * tick_ms;
    }
    return SCREE_OK;
}

const ResourceCalls webgpu_resource_calls = {
    .buffer_needs = buffer_needs,
    .texture_needs = texture_needs,
    .create_buffer = create_buffer,
    .create_texture = create_texture,
    .create_view = create_view,
    .create_sampler = create_sampler,
    .create_timer = create_timer,
    .read_timer = read_timer,
};
