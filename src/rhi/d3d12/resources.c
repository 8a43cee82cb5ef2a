/* Heaps, buffers, textures, views, samplers and timers. */
#include "rhi/d3d12/gpu.h"

/* Resource heap tier 1 needs a separate heap for each of these. */
typedef enum HeapClass {
    HEAP_OF_BUFFERS,
    HEAP_OF_TEXTURES,
    HEAP_OF_TARGETS,
} HeapClass;

static const D3D12_HEAP_PROPERTIES gpu_memory = {.Type = D3D12_HEAP_TYPE_DEFAULT};

DXGI_FORMAT d3d_format(ScreeFormat format) {
    static const DXGI_FORMAT formats[] = {
        [SCREE_FORMAT_R8] = DXGI_FORMAT_R8_UNORM,
        [SCREE_FORMAT_RG8] = DXGI_FORMAT_R8G8_UNORM,
        [SCREE_FORMAT_RGBA8] = DXGI_FORMAT_R8G8B8A8_UNORM,
        [SCREE_FORMAT_RGBA8_SRGB] = DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
        [SCREE_FORMAT_BGRA8] = DXGI_FORMAT_B8G8R8A8_UNORM,
        [SCREE_FORMAT_BGRA8_SRGB] = DXGI_FORMAT_B8G8R8A8_UNORM_SRGB,
        [SCREE_FORMAT_RGBA8_UINT] = DXGI_FORMAT_R8G8B8A8_UINT,
        [SCREE_FORMAT_RGB10A2] = DXGI_FORMAT_R10G10B10A2_UNORM,
        [SCREE_FORMAT_RG11B10_FLOAT] = DXGI_FORMAT_R11G11B10_FLOAT,
        [SCREE_FORMAT_RG16_FLOAT] = DXGI_FORMAT_R16G16_FLOAT,
        [SCREE_FORMAT_RGBA16_FLOAT] = DXGI_FORMAT_R16G16B16A16_FLOAT,
        [SCREE_FORMAT_RGBA16_UINT] = DXGI_FORMAT_R16G16B16A16_UINT,
        [SCREE_FORMAT_R32_UINT] = DXGI_FORMAT_R32_UINT,
        [SCREE_FORMAT_RG32_UINT] = DXGI_FORMAT_R32G32_UINT,
        [SCREE_FORMAT_RGBA32_UINT] = DXGI_FORMAT_R32G32B32A32_UINT,
        [SCREE_FORMAT_R32_FLOAT] = DXGI_FORMAT_R32_FLOAT,
        [SCREE_FORMAT_RG32_FLOAT] = DXGI_FORMAT_R32G32_FLOAT,
        [SCREE_FORMAT_RGB32_FLOAT] = DXGI_FORMAT_R32G32B32_FLOAT,
        [SCREE_FORMAT_RGBA32_FLOAT] = DXGI_FORMAT_R32G32B32A32_FLOAT,
        [SCREE_FORMAT_D32] = DXGI_FORMAT_D32_FLOAT,
    };
    return formats[format];
}

D3D12_COMPARISON_FUNC d3d_comparison(ScreeCompare compare) {
    static const D3D12_COMPARISON_FUNC functions[] = {
        [SCREE_COMPARE_NONE] = D3D12_COMPARISON_FUNC_ALWAYS,
        [SCREE_COMPARE_LESS] = D3D12_COMPARISON_FUNC_LESS,
        [SCREE_COMPARE_LESS_EQUAL] = D3D12_COMPARISON_FUNC_LESS_EQUAL,
        [SCREE_COMPARE_EQUAL] = D3D12_COMPARISON_FUNC_EQUAL,
        [SCREE_COMPARE_GREATER_EQUAL] = D3D12_COMPARISON_FUNC_GREATER_EQUAL,
        [SCREE_COMPARE_GREATER] = D3D12_COMPARISON_FUNC_GREATER,
        [SCREE_COMPARE_ALWAYS] = D3D12_COMPARISON_FUNC_ALWAYS,
    };
    return functions[compare];
}

/* The size is rounded up to whole constant buffer views. Every buffer allows unordered access, because fills are UAV
 * clears. */
static D3D12_RESOURCE_DESC describe_buffer(uint64_t size_bytes) {
    return (D3D12_RESOURCE_DESC){.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                 .Width = ALIGN_UP(size_bytes, BINDING_ALIGNMENT_BYTES),
                                 .Height = 1,
                                 .DepthOrArraySize = 1,
                                 .MipLevels = 1,
                                 .SampleDesc.Count = 1,
                                 .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                 .Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS};
}

static D3D12_RESOURCE_DESC describe_texture(const ScreeTextureDesc *desc) {
    bool is_depth = desc->format == SCREE_FORMAT_D32;
    D3D12_RESOURCE_DESC out = {.Dimension = D3D12_RESOURCE_DIMENSION_TEXTURE2D,
                               .Width = desc->width,
                               .Height = desc->height,
                               .DepthOrArraySize = (UINT16)desc->layers,
                               .MipLevels = (UINT16)desc->mips,
                               .Format = is_depth ? DXGI_FORMAT_R32_TYPELESS : d3d_format(desc->format),
                               .SampleDesc.Count = 1};
    if (desc->usage & SCREE_TEXTURE_SRGB_VIEW)
        out.Format = DXGI_FORMAT_R8G8B8A8_TYPELESS;
    if (is_depth)
        out.Flags |= D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
    else if (desc->usage & SCREE_TEXTURE_TARGET)
        out.Flags |= D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
    if (desc->usage & SCREE_TEXTURE_STORAGE)
        out.Flags |= D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
    return out;
}

static ScreeResult measure(const Gpu *gpu, D3D12_RESOURCE_DESC desc, HeapClass heap_class, ScreeMemoryNeeds *out) {
    D3D12_RESOURCE_ALLOCATION_INFO info = ID3D12Device_GetResourceAllocationInfo(gpu->device, 0, 1, &desc);
    *out = (ScreeMemoryNeeds){info.SizeInBytes, info.Alignment, heap_class};
    return d3d_check(info.SizeInBytes == UINT64_MAX ? E_INVALIDARG : S_OK, "measure it");
}

static ScreeResult buffer_needs(Gpu *gpu, const Buffer *buffer, ScreeMemoryNeeds *out) {
    return measure(gpu, describe_buffer(buffer->desc.size_bytes), HEAP_OF_BUFFERS, out);
}

static ScreeResult texture_needs(Gpu *gpu, const Texture *texture, ScreeMemoryNeeds *out) {
    bool is_target = texture->desc.usage & SCREE_TEXTURE_TARGET || texture->desc.format == SCREE_FORMAT_D32;
    return measure(gpu, describe_texture(&texture->desc), is_target ? HEAP_OF_TARGETS : HEAP_OF_TEXTURES, out);
}

static ScreeResult create_heap(Gpu *gpu, Heap *heap) {
    static const D3D12_HEAP_FLAGS flags[] = {[HEAP_OF_BUFFERS] = D3D12_HEAP_FLAG_ALLOW_ONLY_BUFFERS,
                                             [HEAP_OF_TEXTURES] = D3D12_HEAP_FLAG_ALLOW_ONLY_NON_RT_DS_TEXTURES,
                                             [HEAP_OF_TARGETS] = D3D12_HEAP_FLAG_ALLOW_ONLY_RT_DS_TEXTURES};
    if (heap->desc.heap_class >= COUNT_OF(flags))
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no heap class %u", heap->desc.heap_class);
    D3D12_HEAP_DESC desc = {.SizeInBytes = ALIGN_UP(heap->desc.size_bytes, D3D12_DEFAULT_RESOURCE_PLACEMENT_ALIGNMENT),
                            .Properties = gpu_memory,
                            .Flags = flags[heap->desc.heap_class]};
    return d3d_check(ID3D12Device_CreateHeap(gpu->device, &desc, &IID_ID3D12Heap, &heap->base.native.object),
                     "allocate it");
}

static HRESULT commit(const Gpu *gpu, D3D12_RESOURCE_DESC desc, D3D12_HEAP_PROPERTIES memory, void **out) {
    return ID3D12Device_CreateCommittedResource(gpu->device, &memory, D3D12_HEAP_FLAG_NONE, &desc,
                                                D3D12_RESOURCE_STATE_COMMON, NULL, &IID_ID3D12Resource, out);
}

HRESULT d3d_create_buffer(const Gpu *gpu, uint64_t size_bytes, ID3D12Resource **out) {
    return commit(gpu, describe_buffer(size_bytes), gpu_memory, (void **)out);
}

/* Unlike upload and readback heaps, custom ones allow every state. */
static D3D12_HEAP_PROPERTIES host_memory(bool is_read) {
    return (D3D12_HEAP_PROPERTIES){.Type = D3D12_HEAP_TYPE_CUSTOM,
                                   .CPUPageProperty = is_read ? D3D12_CPU_PAGE_PROPERTY_WRITE_BACK
                                                              : D3D12_CPU_PAGE_PROPERTY_WRITE_COMBINE,
                                   .MemoryPoolPreference = D3D12_MEMORY_POOL_L0};
}

static ScreeResult create_resource(const Gpu *gpu, D3D12_RESOURCE_DESC desc, D3D12_HEAP_PROPERTIES memory,
                                   const Heap *heap, uint64_t offset_bytes, Object *object) {
    TRY(d3d_check(heap ? ID3D12Device_CreatePlacedResource(gpu->device, heap->base.native.object, offset_bytes, &desc,
                                                           D3D12_RESOURCE_STATE_COMMON, NULL, &IID_ID3D12Resource,
                                                           &object->native.object)
                       : commit(gpu, desc, memory, &object->native.object),
                  "allocate it"));
    wchar_t name[OBJECT_NAME_BYTES];
    if (gpu->messages && MultiByteToWideChar(CP_UTF8, 0, object->name, -1, name, OBJECT_NAME_BYTES))
        ID3D12Resource_SetName(d3d_resource(object), name);
    return SCREE_OK;
}

static ScreeResult create_buffer(Gpu *gpu, Buffer *buffer) {
    bool is_read = buffer->desc.usage == SCREE_BUFFER_READBACK, is_mapped = is_read || buffer->staging;
    TRY(create_resource(gpu, describe_buffer(buffer->desc.size_bytes), is_mapped ? host_memory(is_read) : gpu_memory,
                        buffer->heap, buffer->desc.placement.offset_bytes, &buffer->base));
    HRESULT code = is_mapped ? ID3D12Resource_Map(d3d_resource(&buffer->base), 0, NULL, &buffer->mapped) : S_OK;
    if (FAILED(code))
        RELEASE(buffer->base.native.object);
    return d3d_check(code, "map it");
}

ScreeResult d3d_track_states(Texture *texture) {
    SubresourceState *states;
    ScreeResult result = ALLOCATE(states, (size_t)texture->desc.mips * texture->desc.layers);
    texture->base.native.companion = states;
    if (result != SCREE_OK)
        RELEASE(texture->base.native.object);
    return result;
}

static ScreeResult create_texture(Gpu *gpu, Texture *texture) {
    TRY(create_resource(gpu, describe_texture(&texture->desc), gpu_memory, texture->heap,
                        texture->desc.placement.offset_bytes, &texture->base));
    return d3d_track_states(texture);
}

/* Descriptors are written where a view is used. */
static ScreeResult create_view(Gpu *gpu, View *view) {
    (void)gpu;
    ScreeFormat format = view->format;
    TextureView *native;
    TRY(ALLOCATE(native, 1));
    *native = (TextureView){d3d_resource(&view->texture->base),
                            format == SCREE_FORMAT_D32 ? DXGI_FORMAT_R32_FLOAT : d3d_format(format), view->range,
                            view->array || view->range.first_layer};
    view->base.native.object = native;
    return SCREE_OK;
}

static D3D12_FILTER filter_of(const ScreeSamplerDesc *desc) {
    enum {
        LINEAR_MIP = 0x1,
        LINEAR_MAG = 0x4,
        LINEAR_MIN = 0x10,
        COMPARING = 0x80
    };
    int bits = (desc->mip_filter == SCREE_FILTER_LINEAR ? LINEAR_MIP : 0) |
               (desc->mag_filter == SCREE_FILTER_LINEAR ? LINEAR_MAG : 0) |
               (desc->min_filter == SCREE_FILTER_LINEAR ? LINEAR_MIN : 0);
    if (desc->anisotropy > 1)
        bits = D3D12_FILTER_ANISOTROPIC;
    return (D3D12_FILTER)(bits | (desc->compare ? COMPARING : 0));
}

static ScreeResult create_sampler(Gpu *gpu, Sampler *sampler) {
    (void)gpu;
    static const D3D12_TEXTURE_ADDRESS_MODE modes[] = {[SCREE_WRAP_REPEAT] = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                                                       [SCREE_WRAP_CLAMP] = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                                       [SCREE_WRAP_MIRROR] = D3D12_TEXTURE_ADDRESS_MODE_MIRROR};
    const ScreeSamplerDesc *desc = &sampler->desc;
    D3D12_SAMPLER_DESC *native;
    TRY(ALLOCATE(native, 1));
    *native = (D3D12_SAMPLER_DESC){.Filter = filter_of(desc),
                                   .AddressU = modes[desc->wrap_u],
                                   .AddressV = modes[desc->wrap_v],
                                   .AddressW = D3D12_TEXTURE_ADDRESS_MODE_CLAMP,
                                   .MaxAnisotropy = desc->anisotropy,
                                   .ComparisonFunc = d3d_comparison(desc->compare),
                                   .MaxLOD = sampler_max_lod(desc)};
    sampler->base.native.object = native;
    return SCREE_OK;
}

/* Its companion is the buffer that the timestamps are resolved to. */
static ScreeResult create_timer(Gpu *gpu, Timer *timer) {
    Native *native = &timer->base.native;
    D3D12_QUERY_HEAP_DESC desc = {.Type = D3D12_QUERY_HEAP_TYPE_TIMESTAMP, .Count = timer->count};
    HRESULT code = ID3D12Device_CreateQueryHeap(gpu->device, &desc, &IID_ID3D12QueryHeap, &native->object);
    if (SUCCEEDED(code))
        code = commit(gpu, describe_buffer(timer->count * sizeof(uint64_t)), host_memory(true), &native->companion);
    if (FAILED(code))
        RELEASE(native->object);
    return d3d_check(code, "create a timer");
}

static ScreeResult read_timer(Gpu *gpu, const Timer *timer, uint32_t count, double *times_ms) {
    ID3D12Resource *buffer = timer->base.native.companion;
    uint64_t *ticks;
    TRY(d3d_check(ID3D12Resource_Map(buffer, 0, NULL, (void **)&ticks), "read a timer"));
    for (uint32_t i = 0; i < count; i++)
        times_ms[i] = (double)(int64_t)(ticks[i] - ticks[0]) * 1000 / (double)gpu->ticks_per_second;
    ID3D12Resource_Unmap(buffer, 0, &(D3D12_RANGE){0});
    return SCREE_OK;
}

const ResourceCalls d3d_resource_calls = {
    .buffer_needs = buffer_needs,
    .texture_needs = texture_needs,
    .create_heap = create_heap,
    .create_buffer = create_buffer,
    .create_texture = create_texture,
    .create_view = create_view,
    .create_sampler = create_sampler,
    .create_timer = create_timer,
    .read_timer = read_timer,
};
