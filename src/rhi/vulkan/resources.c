/* Heaps, buffers, textures, views, samplers and timers. A resource's companion is its allocation, unless it is placed.
 * A heap's class is a memory type. */
#include "rhi/vulkan/gpu.h"

#include <inttypes.h>

VkFormat vulkan_format(ScreeFormat format) {
    static const VkFormat formats[] = {
        [SCREE_FORMAT_NONE] = VK_FORMAT_UNDEFINED,
        [SCREE_FORMAT_R8] = VK_FORMAT_R8_UNORM,
        [SCREE_FORMAT_RG8] = VK_FORMAT_R8G8_UNORM,
        [SCREE_FORMAT_RGBA8] = VK_FORMAT_R8G8B8A8_UNORM,
        [SCREE_FORMAT_RGBA8_SRGB] = VK_FORMAT_R8G8B8A8_SRGB,
        [SCREE_FORMAT_BGRA8] = VK_FORMAT_B8G8R8A8_UNORM,
        [SCREE_FORMAT_BGRA8_SRGB] = VK_FORMAT_B8G8R8A8_SRGB,
        [SCREE_FORMAT_RGBA8_UINT] = VK_FORMAT_R8G8B8A8_UINT,
        [SCREE_FORMAT_RGB10A2] = VK_FORMAT_A2B10G10R10_UNORM_PACK32,
        [SCREE_FORMAT_RG11B10_FLOAT] = VK_FORMAT_B10G11R11_UFLOAT_PACK32,
        [SCREE_FORMAT_RG16_FLOAT] = VK_FORMAT_R16G16_SFLOAT,
        [SCREE_FORMAT_RGBA16_FLOAT] = VK_FORMAT_R16G16B16A16_SFLOAT,
        [SCREE_FORMAT_RGBA16_UINT] = VK_FORMAT_R16G16B16A16_UINT,
        [SCREE_FORMAT_R32_UINT] = VK_FORMAT_R32_UINT,
        [SCREE_FORMAT_RG32_UINT] = VK_FORMAT_R32G32_UINT,
        [SCREE_FORMAT_RGBA32_UINT] = VK_FORMAT_R32G32B32A32_UINT,
        [SCREE_FORMAT_R32_FLOAT] = VK_FORMAT_R32_SFLOAT,
        [SCREE_FORMAT_RG32_FLOAT] = VK_FORMAT_R32G32_SFLOAT,
        [SCREE_FORMAT_RGB32_FLOAT] = VK_FORMAT_R32G32B32_SFLOAT,
        [SCREE_FORMAT_RGBA32_FLOAT] = VK_FORMAT_R32G32B32A32_SFLOAT,
        [SCREE_FORMAT_D32] = VK_FORMAT_D32_SFLOAT,
    };
    return formats[format];
}

VkCompareOp vulkan_compare(ScreeCompare compare) {
    static const VkCompareOp operations[] = {
        [SCREE_COMPARE_NONE] = VK_COMPARE_OP_ALWAYS,
        [SCREE_COMPARE_LESS] = VK_COMPARE_OP_LESS,
        [SCREE_COMPARE_LESS_EQUAL] = VK_COMPARE_OP_LESS_OR_EQUAL,
        [SCREE_COMPARE_EQUAL] = VK_COMPARE_OP_EQUAL,
        [SCREE_COMPARE_GREATER_EQUAL] = VK_COMPARE_OP_GREATER_OR_EQUAL,
        [SCREE_COMPARE_GREATER] = VK_COMPARE_OP_GREATER,
        [SCREE_COMPARE_ALWAYS] = VK_COMPARE_OP_ALWAYS,
    };
    return operations[compare];
}

VkImageSubresourceRange vulkan_range(const Texture *texture, ScreeTextureRange range) {
    bool depth = texture->desc.format == SCREE_FORMAT_D32;
    return (VkImageSubresourceRange){depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT, range.first_mip,
                                     range.mip_count, range.first_layer, range.layer_count};
}

static const VmaAllocationCreateInfo on_device = {.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};

VkBufferCreateInfo vulkan_buffer_info(const Buffer *buffer) {
    ScreeBufferUsage usage = buffer->desc.usage;
    return (VkBufferCreateInfo){
        .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
        .size = buffer->desc.size_bytes,
        .usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                 (usage & SCREE_BUFFER_STORAGE ? VK_BUFFER_USAGE_STORAGE_BUFFER_BIT : 0U) |
                 (usage & SCREE_BUFFER_UNIFORM ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : 0U) |
                 (usage & SCREE_BUFFER_VERTEX ? VK_BUFFER_USAGE_VERTEX_BUFFER_BIT : 0U) |
                 (usage & SCREE_BUFFER_INDEX ? VK_BUFFER_USAGE_INDEX_BUFFER_BIT : 0U) |
                 (usage & SCREE_BUFFER_INDIRECT ? VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT : 0U),
    };
}

static ScreeResult check_size(uint64_t size_bytes, uint64_t max_bytes) {
    if (size_bytes > max_bytes)
        return FAIL(SCREE_ERROR_LIMIT, "it needs %" PRIu64 " bytes; the device allows %" PRIu64 " in one piece",
                    size_bytes, max_bytes);
    return SCREE_OK;
}

static ScreeResult image_info(const Gpu *gpu, const Texture *texture, VkImageCreateInfo *out) {
    const ScreeTextureDesc *desc = &texture->desc;
    VkImageUsageFlags target = desc->format == SCREE_FORMAT_D32 ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT
                                                                : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    *out = (VkImageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
        .flags = desc->usage & SCREE_TEXTURE_SRGB_VIEW ? VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT : 0U,
        .imageType = VK_IMAGE_TYPE_2D,
        .format = vulkan_format(desc->format),
        .extent = {desc->width, desc->height, 1},
        .mipLevels = desc->mips,
        .arrayLayers = desc->layers,
        .samples = VK_SAMPLE_COUNT_1_BIT,
        .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                 (desc->usage & SCREE_TEXTURE_SAMPLED ? VK_IMAGE_USAGE_SAMPLED_BIT : 0U) |
                 (desc->usage & SCREE_TEXTURE_STORAGE ? VK_IMAGE_USAGE_STORAGE_BIT : 0U) |
                 (desc->usage & SCREE_TEXTURE_TARGET ? target : 0U),
    };
    VkImageFormatProperties allowed;
    TRY(vulkan_check(gpu->instance.vk.GetPhysicalDeviceImageFormatProperties(gpu->adapter.handle, out->format,
                                                                             out->imageType, out->tiling, out->usage,
                                                                             out->flags, &allowed),
                     "use the format in this way"));
    if (desc->width > allowed.maxExtent.width || desc->height > allowed.maxExtent.height ||
        desc->mips > allowed.maxMipLevels || desc->layers > allowed.maxArrayLayers)
        return FAIL(SCREE_ERROR_LIMIT, "the device allows this format %u x %u texels, %u mips and %u layers",
                    allowed.maxExtent.width, allowed.maxExtent.height, allowed.maxMipLevels, allowed.maxArrayLayers);
    return check_size(format_texture_bytes(desc), MIN(allowed.maxResourceSize, gpu->adapter.max_allocation_bytes));
}

static ScreeResult needs_of(const Gpu *gpu, const VkMemoryRequirements *requirements, ScreeMemoryNeeds *out) {
    uint32_t type;
    TRY(vulkan_check(vmaFindMemoryTypeIndex(gpu->allocator, requirements->memoryTypeBits, &on_device, &type),
                     "find a memory type"));
    uint64_t granularity = gpu->adapter.granularity_bytes;
    *out =
        (ScreeMemoryNeeds){ALIGN_UP(requirements->size, granularity), MAX(requirements->alignment, granularity), type};
    return SCREE_OK;
}

static ScreeResult buffer_needs(Gpu *gpu, const Buffer *buffer, ScreeMemoryNeeds *out) {
    VkBufferCreateInfo info = vulkan_buffer_info(buffer);
    VkDeviceBufferMemoryRequirements query = {VK_STRUCTURE_TYPE_DEVICE_BUFFER_MEMORY_REQUIREMENTS, NULL, &info};
    VkMemoryRequirements2 answer = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    gpu->vk.GetDeviceBufferMemoryRequirements(gpu->device, &query, &answer);
    return needs_of(gpu, &answer.memoryRequirements, out);
}

static ScreeResult texture_needs(Gpu *gpu, const Texture *texture, ScreeMemoryNeeds *out) {
    VkImageCreateInfo info;
    TRY(image_info(gpu, texture, &info));
    VkDeviceImageMemoryRequirements query = {.sType = VK_STRUCTURE_TYPE_DEVICE_IMAGE_MEMORY_REQUIREMENTS,
                                             .pCreateInfo = &info};
    VkMemoryRequirements2 answer = {.sType = VK_STRUCTURE_TYPE_MEMORY_REQUIREMENTS_2};
    gpu->vk.GetDeviceImageMemoryRequirements(gpu->device, &query, &answer);
    return needs_of(gpu, &answer.memoryRequirements, out);
}

static ScreeResult create_heap(Gpu *gpu, Heap *heap) {
    uint32_t type = heap->desc.heap_class;
    const VkPhysicalDeviceMemoryProperties *types;
    vmaGetMemoryProperties(gpu->allocator, &types);
    if (type >= types->memoryTypeCount)
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no heap class %u", type);
    TRY(check_size(heap->desc.size_bytes, gpu->adapter.max_allocation_bytes));
    VkMemoryRequirements requirements = {heap->desc.size_bytes, 1, 1U << type};
    VmaAllocationCreateInfo memory = {.flags = VMA_ALLOCATION_CREATE_DEDICATED_MEMORY_BIT};
    VmaAllocation allocation;
    TRY(vulkan_check(vmaAllocateMemory(gpu->allocator, &requirements, &memory, &allocation, NULL), "allocate it"));
    heap->base.native.object = allocation;
    return SCREE_OK;
}

/* The host reads uncached memory many times more slowly, so readback does not insist on coherence. */
static VmaAllocationCreateInfo buffer_memory(const Buffer *buffer) {
    if (!buffer->staging && buffer->desc.usage != SCREE_BUFFER_READBACK)
        return on_device;
    return (VmaAllocationCreateInfo){
        .flags = VMA_ALLOCATION_CREATE_MAPPED_BIT,
        .requiredFlags =
            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | (buffer->staging ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : 0),
        .preferredFlags =
            buffer->prefers_device ? VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT : VK_MEMORY_PROPERTY_HOST_CACHED_BIT,
    };
}

/* Does nothing in coherent memory. */
static ScreeResult invalidate_buffer(Gpu *gpu, const Buffer *buffer) {
    return vulkan_check(vmaInvalidateAllocation(gpu->allocator, buffer->base.native.companion, 0, VK_WHOLE_SIZE),
                        "read a buffer back");
}

static ScreeResult create_buffer(Gpu *gpu, Buffer *buffer) {
    VkBufferCreateInfo info = vulkan_buffer_info(buffer);
    VmaAllocationCreateInfo memory = buffer_memory(buffer);
    VkBuffer handle;
    VmaAllocation allocation = NULL;
    VmaAllocationInfo allocated = {0};
    TRY(vulkan_check(buffer->heap ? vmaCreateAliasingBuffer2(gpu->allocator, buffer->heap->base.native.object,
                                                             buffer->desc.placement.offset_bytes, &info, &handle)
                                  : vmaCreateBuffer(gpu->allocator, &info, &memory, &handle, &allocation, &allocated),
                     "create a buffer"));
    buffer->base.native = (Native){handle, allocation};
    buffer->mapped = allocated.pMappedData;
    vulkan_name(gpu, VK_OBJECT_TYPE_BUFFER, &buffer->base);
    return SCREE_OK;
}

static ScreeResult create_texture(Gpu *gpu, Texture *texture) {
    VkImageCreateInfo info;
    VkImage handle;
    VmaAllocation allocation = NULL;
    TRY(image_info(gpu, texture, &info));
    TRY(vulkan_check(texture->heap ? vmaCreateAliasingImage2(gpu->allocator, texture->heap->base.native.object,
                                                             texture->desc.placement.offset_bytes, &info, &handle)
                                   : vmaCreateImage(gpu->allocator, &info, &on_device, &handle, &allocation, NULL),
                     "create it"));
    texture->base.native = (Native){handle, allocation};
    vulkan_name(gpu, VK_OBJECT_TYPE_IMAGE, &texture->base);
    return SCREE_OK;
}

static ScreeResult create_view(Gpu *gpu, View *view) {
    VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                  .image = view->texture->base.native.object,
                                  .viewType = view->array ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D,
                                  .format = vulkan_format(view->format),
                                  .subresourceRange = vulkan_range(view->texture, view->range)};
    VkImageView handle;
    TRY(vulkan_check(gpu->vk.CreateImageView(gpu->device, &info, NULL, &handle), "create it"));
    view->base.native.object = handle;
    vulkan_name(gpu, VK_OBJECT_TYPE_IMAGE_VIEW, &view->base);
    return SCREE_OK;
}

static ScreeResult create_sampler(Gpu *gpu, Sampler *sampler) {
    static const VkFilter filters[] = {[SCREE_FILTER_LINEAR] = VK_FILTER_LINEAR,
                                       [SCREE_FILTER_NEAREST] = VK_FILTER_NEAREST};
    static const VkSamplerAddressMode wraps[] = {[SCREE_WRAP_REPEAT] = VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                                 [SCREE_WRAP_CLAMP] = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 [SCREE_WRAP_MIRROR] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    const ScreeSamplerDesc *desc = &sampler->desc;
    float anisotropy = MIN((float)desc->anisotropy, gpu->adapter.max_anisotropy);
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = filters[desc->mag_filter],
        .minFilter = filters[desc->min_filter],
        .mipmapMode =
            desc->mip_filter == SCREE_FILTER_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = wraps[desc->wrap_u],
        .addressModeV = wraps[desc->wrap_v],
        .anisotropyEnable = anisotropy > 1,
        .maxAnisotropy = anisotropy,
        .compareEnable = desc->compare != SCREE_COMPARE_NONE,
        .compareOp = vulkan_compare(desc->compare),
        .maxLod = sampler_max_lod(desc),
    };
    VkSampler handle;
    VkResult result = ++gpu->sampler_count > gpu->adapter.max_samplers
                          ? VK_ERROR_TOO_MANY_OBJECTS
                          : gpu->vk.CreateSampler(gpu->device, &info, NULL, &handle);
    if (result != VK_SUCCESS) {
        gpu->sampler_count--;
        return vulkan_check(result, "create it");
    }
    sampler->base.native.object = handle;
    vulkan_name(gpu, VK_OBJECT_TYPE_SAMPLER, &sampler->base);
    return SCREE_OK;
}

static ScreeResult create_timer(Gpu *gpu, Timer *timer) {
    VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                  .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                  .queryCount = timer->count};
    VkQueryPool pool;
    TRY(vulkan_check(gpu->vk.CreateQueryPool(gpu->device, &info, NULL, &pool), "create a timer"));
    gpu->vk.ResetQueryPool(gpu->device, pool, 0, timer->count);
    timer->base.native.object = pool;
    return SCREE_OK;
}

/* The ticks arrive in `times_ms`, and are converted in place. The clock may wrap, and differences have a sign. */
static ScreeResult read_timer(Gpu *gpu, const Timer *timer, uint32_t count, double *times_ms) {
    VkQueryPool pool = timer->base.native.object;
    if (count)
        TRY(vulkan_check(gpu->vk.GetQueryPoolResults(gpu->device, pool, 0, count, count * sizeof(uint64_t), times_ms,
                                                     sizeof(uint64_t),
                                                     VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                         "read a timer"));
    uint64_t first = 0;
    uint32_t spare_bits = 64 - gpu->adapter.timestamp_bits;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t ticks;
        memcpy(&ticks, &times_ms[i], sizeof ticks);
        if (i == 0)
            first = ticks;
        times_ms[i] =
            (double)((int64_t)((ticks - first) << spare_bits) >> spare_bits) * gpu->adapter.timestamp_period_ns * 1e-6;
    }
    gpu->vk.ResetQueryPool(gpu->device, pool, 0, timer->count);
    return SCREE_OK;
}

const ResourceCalls vulkan_resource_calls = {
    .buffer_needs = buffer_needs,
    .texture_needs = texture_needs,
    .create_heap = create_heap,
    .create_buffer = create_buffer,
    .invalidate_buffer = invalidate_buffer,
    .create_texture = create_texture,
    .create_view = create_view,
    .create_sampler = create_sampler,
    .create_timer = create_timer,
    .read_timer = read_timer,
};
