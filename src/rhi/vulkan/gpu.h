/* What the files of the Vulkan back end share. */
#ifndef SCREE_RHI_VULKAN_GPU_H
#define SCREE_RHI_VULKAN_GPU_H

#include "base/maths.h"
#include "base/memory.h"
#include "rhi/format.h"
#include "rhi/spirv.h"
#include "rhi/survey.h"
#include "rhi/vulkan/functions.h"

#include <string.h>

_Static_assert(VK_USE_64_BIT_PTR_DEFINES, "a Native holds Vulkan's handles as pointers");

enum {
    MAX_SURFACE_EXTENSIONS = 5,
    MAX_SPIRV_CAPABILITIES = 48,
};

/* Limits on a pipeline beyond ScreeLimits. Drivers do not check them. */
typedef struct PipelineLimits {
    uint32_t of_kind[BINDING_KIND_COUNT], resources; /* in its sets together, beside the table */
    uint32_t color_targets;
    uint32_t group_size[3];
    ShaderNeeds mesh;
    bool vertex_stores;
    VkShaderStageFlags subgroup_stages;
    SpvCapability spirv_capabilities[MAX_SPIRV_CAPABILITIES];
    uint32_t spirv_capability_count;
} PipelineLimits;

/* A physical device that we can use. */
typedef struct Adapter {
    VkPhysicalDevice handle;
    ScreeDeviceInfo info;
    uint32_t queue_family, timestamp_bits;
    float timestamp_period_ns, max_anisotropy;
    uint64_t granularity_bytes; /* between buffers and textures in one heap */
    uint64_t max_allocation_bytes;
    uint32_t max_samplers, max_indirect_draws;
    PipelineLimits pipeline_limits;
    bool portability_subset, can_present, can_export;
} Adapter;

typedef struct VulkanInstance {
    PFN_vkGetInstanceProcAddr get_function;
    VkInstance handle;
    InstanceFunctions vk;
    Validation validation;
    VkDebugUtilsMessengerEXT messenger;
    bool debug_utils;
    uint32_t window_kinds;          /* a bit for each ScreeWindowKind that it can make a surface of */
    Adapter adapters[MAX_ADAPTERS]; /* best first */
    uint32_t adapter_count;
    Survey survey;
} VulkanInstance;

/* Pools are added as they fill up. */
typedef struct DescriptorPools {
    Array(VkDescriptorPool) all;
    size_t current;
    VkDescriptorPoolCreateFlags flags;
} DescriptorPools;

struct Gpu {
    DeviceFunctions vk;
    VkDevice device;
    VkQueue queue;
    VkSemaphore timeline;
    VmaAllocator allocator;
    VmaPool export_pool;                    /* NULL until it is first needed */
    VkExportMemoryAllocateInfo export_info; /* which that pool points at */
    VkPipelineCache cache;
    VkDescriptorSetLayout empty_set_layout;
    DescriptorPools pools;
    VkDescriptorSetLayout table_layout;
    VkDescriptorPool table_pool;
    _Atomic uint32_t sampler_count;
    Array(VkCommandBufferSubmitInfo) submission;
    Adapter adapter;
    VulkanInstance instance;
};

struct Recorder {
    const DeviceFunctions *vk;
    VkCommandBuffer buffer;
    VkPipelineLayout layout; /* these two are the current pipeline's */
    VkShaderStageFlags push_stages;
    Gpu *gpu;
    VkCommandPool pool;
    DescriptorPools pools;
    bool has_too_many_draws; /* in one indirect call */
};

/* Only the stages that need push constants: NVIDIA's driver spends time on each. */
static inline VkShaderStageFlags vulkan_push_stages(const Pipeline *pipeline) {
    static const VkShaderStageFlags first[] = {[PIPELINE_COMPUTE] = VK_SHADER_STAGE_COMPUTE_BIT,
                                               [PIPELINE_VERTEX] = VK_SHADER_STAGE_VERTEX_BIT,
                                               [PIPELINE_MESH] = VK_SHADER_STAGE_MESH_BIT_EXT};
    return first[pipeline->kind] | (pipeline->fragment_has_push ? VK_SHADER_STAGE_FRAGMENT_BIT : 0);
}

extern const ResourceCalls vulkan_resource_calls;
extern const PipelineCalls vulkan_pipeline_calls;
extern const SetCalls vulkan_set_calls;
extern const CommandCalls vulkan_command_calls;
extern const SwapchainCalls vulkan_swapchain_calls;
extern const ExportCalls vulkan_export_calls;

/* `doing` finishes the sentence "Vulkan could not ...". */
ScreeResult vulkan_check(VkResult result, const char *doing);
void vulkan_name(const Gpu *gpu, VkObjectType type, const Object *object);

/* Finds at least one adapter. Unless `want_all`, it may leave out those that come after the best. The instance must be
 * closed even after a failure, and must not move. */
ScreeResult vulkan_instance_open(VulkanInstance *instance, Validation validation, bool want_all);
void vulkan_instance_close(VulkanInstance *instance);
bool vulkan_has_extension(const VkExtensionProperties *extensions, uint32_t count, const char *name);

/* The list is for free(). */
ScreeResult vulkan_list_extensions(const VulkanInstance *instance, VkPhysicalDevice handle, VkExtensionProperties **out,
                                   uint32_t *count);
ScreeResult vulkan_identify(const VulkanInstance *instance, VkPhysicalDevice handle, GpuIdentity *out);

/* Fails with SCREE_ERROR_UNSUPPORTED for a device that we cannot use. */
ScreeResult vulkan_adapter_describe(const VulkanInstance *instance, VkPhysicalDevice handle,
                                    const GpuIdentity *identity, Adapter *out);
ScreeResult vulkan_adapter_open(const VulkanInstance *instance, const Adapter *adapter, VkDevice *out);

/* Writes the names of the offered surface extensions, returns their count, and sets the instance's window_kinds. */
uint32_t vulkan_surface_extensions(VulkanInstance *instance, const VkExtensionProperties *offered, uint32_t count,
                                   const char **names);
ScreeResult vulkan_surface_create(const VulkanInstance *instance, const ScreeWindow *window, VkSurfaceKHR *out);

VkBufferCreateInfo vulkan_buffer_info(const Buffer *buffer);
VkFormat vulkan_format(ScreeFormat format);
VkCompareOp vulkan_compare(ScreeCompare compare);
VkImageSubresourceRange vulkan_range(const Texture *texture, ScreeTextureRange range);

/* These refuse what the device does not offer. */
ScreeResult vulkan_check_pipeline(const Adapter *adapter, const Pipeline *pipeline);
ScreeResult vulkan_check_shader(const Adapter *adapter, VkShaderStageFlagBits stage, ScreeShader shader);
ScreeResult vulkan_check_target(const Gpu *gpu, ScreeFormat format, bool blended);

ScreeResult vulkan_pipelines_init(Gpu *gpu, Bytes cache);
void vulkan_pools_reset(const Gpu *gpu, DescriptorPools *pools);
void vulkan_pools_destroy(const Gpu *gpu, DescriptorPools *pools);
void vulkan_barriers(Recorder *recorder, const Barrier *barriers, uint32_t count);

#endif
