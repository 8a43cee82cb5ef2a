/* Buffers whose memory another API can import, through an opaque file descriptor. */
#include "rhi/vulkan/gpu.h"

enum {
    ALIGNMENT_BYTES = 256 /* what CUDA's own allocations have */
};

static const VkExternalMemoryHandleTypeFlagBits HANDLE_TYPE = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

static bool can_export(const Gpu *gpu) {
    return gpu->adapter.can_export;
}

static ScreeResult create_pool(Gpu *gpu, const VkBufferCreateInfo *example) {
    static const VmaAllocationCreateInfo on_device = {.requiredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT};
    gpu->export_info = (VkExportMemoryAllocateInfo){VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, NULL, HANDLE_TYPE};
    VmaPoolCreateInfo info = {.minAllocationAlignment = ALIGNMENT_BYTES, .pMemoryAllocateNext = &gpu->export_info};
    TRY(vulkan_check(vmaFindMemoryTypeIndexForBufferInfo(gpu->allocator, example, &on_device, &info.memoryTypeIndex),
                     "find a memory type"));
    return vulkan_check(vmaCreatePool(gpu->allocator, &info, &gpu->export_pool), "create a pool of memory");
}

static ScreeResult create_buffer(Gpu *gpu, Buffer *buffer, ExportedBuffer *out) {
    VkExternalMemoryBufferCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, NULL,
                                                 HANDLE_TYPE};
    VkBufferCreateInfo info = vulkan_buffer_info(buffer);
    info.pNext = &external;
    if (!gpu->export_pool)
        TRY(create_pool(gpu, &info));
    VkBuffer handle;
    VmaAllocation allocation;
    TRY(vulkan_check(vmaCreateBuffer(gpu->allocator, &info, &(VmaAllocationCreateInfo){.pool = gpu->export_pool},
                                     &handle, &allocation, NULL),
                     "create a buffer"));
    buffer->base.native = (Native){handle, allocation};
    vulkan_name(gpu, VK_OBJECT_TYPE_BUFFER, &buffer->base);
    VmaAllocationInfo2 place;
    vmaGetAllocationInfo2(gpu->allocator, allocation, &place);
    *out = (ExportedBuffer){.allocation = place.allocationInfo.deviceMemory,
                            .allocation_bytes = place.blockSize,
                            .offset_bytes = place.allocationInfo.offset,
                            .is_dedicated = place.dedicatedMemory};
    return SCREE_OK;
}

static ScreeResult export_allocation(Gpu *gpu, void *allocation, int *descriptor) {
    VkMemoryGetFdInfoKHR info = {VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, allocation, HANDLE_TYPE};
    return vulkan_check(gpu->vk.GetMemoryFdKHR(gpu->device, &info, descriptor), "export memory");
}

const ExportCalls vulkan_export_calls = {
    .is_possible = can_export,
    .create_buffer = create_buffer,
    .export_allocation = export_allocation,
};
