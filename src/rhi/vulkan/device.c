/* The device, its one queue, and the timeline semaphore behind fences. */
#include "rhi/vulkan/gpu.h"

ScreeResult vulkan_check(VkResult result, const char *doing) {
    if (result >= VK_SUCCESS)
        return SCREE_OK;
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
        return FAIL(SCREE_ERROR_MEMORY, "Vulkan could not %s: out of memory", doing);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
    case VK_ERROR_OUT_OF_POOL_MEMORY:
    case VK_ERROR_FRAGMENTATION:
        return FAIL(SCREE_ERROR_MEMORY, "Vulkan could not %s: out of GPU memory", doing);
    case VK_ERROR_DEVICE_LOST:
        return FAIL(SCREE_ERROR_DEVICE_LOST, "Vulkan could not %s: the device was lost", doing);
    case VK_ERROR_TOO_MANY_OBJECTS:
        return FAIL(SCREE_ERROR_LIMIT, "Vulkan could not %s: the device allows no more such objects", doing);
    case VK_ERROR_SURFACE_LOST_KHR:
        return FAIL(SCREE_ERROR_DEVICE, "Vulkan could not %s: the window is gone", doing);
    case VK_ERROR_NATIVE_WINDOW_IN_USE_KHR:
        return FAIL(SCREE_ERROR_ARGUMENT, "Vulkan could not %s: something else draws to the window", doing);
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
    case VK_ERROR_EXTENSION_NOT_PRESENT:
    case VK_ERROR_FEATURE_NOT_PRESENT:
        return FAIL(SCREE_ERROR_UNSUPPORTED, "Vulkan could not %s: the device does not support it", doing);
    default:
        return FAIL(SCREE_ERROR_DEVICE, "Vulkan could not %s: VkResult %d", doing, (int)result);
    }
}

void vulkan_name(const Gpu *gpu, VkObjectType type, const Object *object) {
    VkDebugUtilsObjectNameInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL, type,
                                          (uintptr_t)object->native.object, object->name};
    if (gpu->instance.debug_utils)
        gpu->instance.vk.SetDebugUtilsObjectNameEXT(gpu->device, &info);
}

static ScreeResult list(ScreeDeviceInfo *infos, uint32_t capacity, uint32_t *count) {
    VulkanInstance *instance;
    TRY(ALLOCATE(instance, 1));
    ScreeResult result = vulkan_instance_open(instance, (Validation){0}, true);
    if (result == SCREE_OK)
        *count = instance->adapter_count;
    for (uint32_t i = 0; i < MIN(capacity, *count); i++)
        infos[i] = instance->adapters[i].info;
    vulkan_instance_close(instance);
    free(instance);
    return result;
}

static ScreeResult create_allocator(Gpu *gpu) {
    VmaVulkanFunctions functions = {.vkGetInstanceProcAddr = gpu->instance.get_function,
                                    .vkGetDeviceProcAddr = gpu->instance.vk.GetDeviceProcAddr};
    VmaAllocatorCreateInfo info = {.physicalDevice = gpu->adapter.handle,
                                   .device = gpu->device,
                                   .pVulkanFunctions = &functions,
                                   .instance = gpu->instance.handle,
                                   .vulkanApiVersion = VK_API_VERSION_1_3};
    return vulkan_check(vmaCreateAllocator(&info, &gpu->allocator), "create an allocator");
}

static ScreeResult create_timeline(Gpu *gpu) {
    VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                      .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
    VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
    return vulkan_check(gpu->vk.CreateSemaphore(gpu->device, &info, NULL, &gpu->timeline), "create a semaphore");
}

static ScreeResult open_gpu(const GpuDesc *desc, ScreeDeviceInfo *info, Gpu **out) {
    TRY(ALLOCATE(*out, 1));
    Gpu *gpu = *out;
    TRY(vulkan_instance_open(&gpu->instance, desc->validation, desc->index > 0));
    TRY(adapters_check_index(desc->index, gpu->instance.adapter_count));
    *desc->findings = gpu->instance.survey.findings;
    gpu->adapter = gpu->instance.adapters[desc->index];
    gpu->adapter.info.capabilities &= ~desc->disabled;
    *info = gpu->adapter.info;
    VkDevice device;
    TRY(vulkan_adapter_open(&gpu->instance, &gpu->adapter, &device));
    gpu->device = device;
#define LOAD(name) gpu->vk.name = (PFN_vk##name)gpu->instance.vk.GetDeviceProcAddr(device, "vk" #name);
    DEVICE_FUNCTIONS(LOAD)
#undef LOAD
    gpu->vk.GetDeviceQueue(device, gpu->adapter.queue_family, 0, &gpu->queue);
    gpu->pools.flags = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT;
    TRY(create_allocator(gpu));
    TRY(create_timeline(gpu));
    return vulkan_pipelines_init(gpu, desc->pipeline_cache);
}

static void close_gpu(Gpu *gpu) {
    if (gpu->device) {
        vulkan_pools_destroy(gpu, &gpu->pools);
        gpu->vk.DestroyDescriptorPool(gpu->device, gpu->table_pool, NULL);
        gpu->vk.DestroyDescriptorSetLayout(gpu->device, gpu->table_layout, NULL);
        gpu->vk.DestroyDescriptorSetLayout(gpu->device, gpu->empty_set_layout, NULL);
        gpu->vk.DestroyPipelineCache(gpu->device, gpu->cache, NULL);
        gpu->vk.DestroySemaphore(gpu->device, gpu->timeline, NULL);
        if (gpu->export_pool)
            vmaDestroyPool(gpu->allocator, gpu->export_pool);
        vmaDestroyAllocator(gpu->allocator);
        gpu->vk.DestroyDevice(gpu->device, NULL);
    }
    vulkan_instance_close(&gpu->instance);
    free(gpu->submission.items);
    free(gpu);
}

static void destroy_object(Gpu *gpu, ObjectKind kind, Native native) {
    switch (kind) {
    case OBJECT_SET:
        gpu->vk.FreeDescriptorSets(gpu->device, native.companion, 1, &(VkDescriptorSet){native.object});
        break;
    case OBJECT_PIPELINE:
        gpu->vk.DestroyPipeline(gpu->device, native.object, NULL);
        gpu->vk.DestroyPipelineLayout(gpu->device, native.companion, NULL);
        break;
    case OBJECT_SET_LAYOUT:
        gpu->vk.DestroyDescriptorSetLayout(gpu->device, native.object, NULL);
        break;
    case OBJECT_TIMER:
        gpu->vk.DestroyQueryPool(gpu->device, native.object, NULL);
        break;
    case OBJECT_SAMPLER:
        gpu->vk.DestroySampler(gpu->device, native.object, NULL);
        gpu->sampler_count--;
        break;
    case OBJECT_VIEW:
        gpu->vk.DestroyImageView(gpu->device, native.object, NULL);
        break;
    case OBJECT_TEXTURE:
        if (native.companion != gpu) /* which marks a swapchain's image */
            vmaDestroyImage(gpu->allocator, native.object, native.companion);
        break;
    case OBJECT_BUFFER:
        vmaDestroyBuffer(gpu->allocator, native.object, native.companion);
        break;
    case OBJECT_HEAP:
        vmaFreeMemory(gpu->allocator, native.object);
        break;
    case OBJECT_KIND_COUNT:
        break;
    }
}

static ScreeResult submit(Gpu *gpu, Recorder *const *recorders, uint32_t count, uint64_t fence) {
    TRY(ARRAY_RESERVE(gpu->submission, count));
    for (uint32_t i = 0; i < count; i++)
        gpu->submission.items[i] = (VkCommandBufferSubmitInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_SUBMIT_INFO,
                                                               .commandBuffer = recorders[i]->buffer};
    VkSemaphoreSubmitInfo signal = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SUBMIT_INFO,
                                    .semaphore = gpu->timeline,
                                    .value = fence,
                                    .stageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT};
    VkSubmitInfo2 info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO_2,
                          .commandBufferInfoCount = count,
                          .pCommandBufferInfos = gpu->submission.items,
                          .signalSemaphoreInfoCount = 1,
                          .pSignalSemaphoreInfos = &signal};
    return vulkan_check(gpu->vk.QueueSubmit2(gpu->queue, 1, &info, NULL), "submit commands");
}

static ScreeResult last_done(Gpu *gpu, uint64_t *fence) {
    return vulkan_check(gpu->vk.GetSemaphoreCounterValue(gpu->device, gpu->timeline, fence),
                        "ask for the GPU's progress");
}

static ScreeResult wait_for(Gpu *gpu, uint64_t fence) {
    VkSemaphoreWaitInfo info = {VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO, NULL, 0, 1, &gpu->timeline, &fence};
    return vulkan_check(gpu->vk.WaitSemaphores(gpu->device, &info, UINT64_MAX), "wait for the GPU");
}

const Backend vulkan_backend = {
    .list = list,
    .open = open_gpu,
    .close = close_gpu,
    .destroy_object = destroy_object,
    .submit = submit,
    .last_done = last_done,
    .wait = wait_for,
    .resources = &vulkan_resource_calls,
    .pipelines = &vulkan_pipeline_calls,
    .sets = &vulkan_set_calls,
    .commands = &vulkan_command_calls,
    .swapchains = &vulkan_swapchain_calls,
    .exports = &vulkan_export_calls,
};
