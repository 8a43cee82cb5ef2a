/* The Vulkan functions that we call. Those of an absent extension stay NULL. */
#ifndef SCREE_RHI_VULKAN_FUNCTIONS_H
#define SCREE_RHI_VULKAN_FUNCTIONS_H

#include "rhi/vulkan/vma.h"

/* clang-format off */
#define INSTANCE_FUNCTIONS(X) \
    X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties) \
    X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2) \
    X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties) \
    X(GetPhysicalDeviceImageFormatProperties) X(CreateDevice) X(GetDeviceProcAddr) X(CreateDebugUtilsMessengerEXT) \
    X(DestroyDebugUtilsMessengerEXT) X(SetDebugUtilsObjectNameEXT) X(CmdBeginDebugUtilsLabelEXT) \
    X(CmdEndDebugUtilsLabelEXT) X(DestroySurfaceKHR) X(GetPhysicalDeviceSurfaceSupportKHR) \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) X(GetPhysicalDeviceSurfaceFormatsKHR) \
    X(GetPhysicalDeviceSurfacePresentModesKHR) X(GetPhysicalDeviceFormatProperties)

#define DEVICE_FUNCTIONS(X) \
    X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit2) X(CreateSemaphore) X(DestroySemaphore) X(WaitSemaphores) \
    X(GetSemaphoreCounterValue) X(GetDeviceBufferMemoryRequirements) X(GetDeviceImageMemoryRequirements) \
    X(CreateImageView) X(DestroyImageView) X(CreateSampler) X(DestroySampler) X(CreateQueryPool) X(DestroyQueryPool) \
    X(ResetQueryPool) X(GetQueryPoolResults) X(CreateShaderModule) X(DestroyShaderModule) X(CreatePipelineCache) \
    X(DestroyPipelineCache) X(GetPipelineCacheData) X(CreatePipelineLayout) X(DestroyPipelineLayout) \
    X(CreateComputePipelines) X(CreateGraphicsPipelines) X(DestroyPipeline) X(CreateDescriptorSetLayout) \
    X(DestroyDescriptorSetLayout) X(CreateDescriptorPool) X(DestroyDescriptorPool) X(ResetDescriptorPool) \
    X(AllocateDescriptorSets) X(FreeDescriptorSets) X(UpdateDescriptorSets) X(CreateCommandPool) \
    X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) \
    X(CmdPipelineBarrier2) X(CmdCopyBuffer) X(CmdUpdateBuffer) X(CmdFillBuffer) \
    X(CmdCopyImage) X(CmdCopyImageToBuffer) \
    X(CmdCopyBufferToImage) X(CmdBindPipeline) X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch) \
    X(CmdDispatchIndirect) X(CmdBeginRendering) X(CmdEndRendering) X(CmdSetViewport) X(CmdSetScissor) \
    X(CmdBindVertexBuffers) X(CmdBindIndexBuffer) X(CmdDraw) X(CmdDrawIndexed) X(CmdDrawMeshTasksEXT) \
    X(CmdDrawIndirect) X(CmdDrawIndexedIndirect) X(CmdDrawMeshTasksIndirectEXT) X(CmdDrawIndirectCount) \
    X(CmdDrawIndexedIndirectCount) X(CmdDrawMeshTasksIndirectCountEXT) X(CmdWriteTimestamp2) \
    X(CreateSwapchainKHR) X(DestroySwapchainKHR) X(GetSwapchainImagesKHR) X(AcquireNextImageKHR) X(QueuePresentKHR) \
    X(QueueWaitIdle) X(CreateFence) X(DestroyFence) X(WaitForFences) X(ResetFences) X(GetMemoryFdKHR)
/* clang-format on */

#define DECLARE_FUNCTION(name) PFN_vk##name name;

typedef struct InstanceFunctions {
    INSTANCE_FUNCTIONS(DECLARE_FUNCTION)
} InstanceFunctions;

typedef struct DeviceFunctions {
    DEVICE_FUNCTIONS(DECLARE_FUNCTION)
} DeviceFunctions;

#endif
