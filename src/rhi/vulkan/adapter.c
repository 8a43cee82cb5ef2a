/* What a physical device can do, and opening it with those features. */
#define VK_ENABLE_BETA_EXTENSIONS /* for the portability subset */
#include "rhi/vulkan/gpu.h"

#include <stdio.h>

enum {
    MAX_QUEUE_FAMILIES = 16,
    MIN_BESIDE_TABLE = 16, /* descriptors of each kind that the table must leave to a pipeline's sets */
};

typedef struct Features {
    VkPhysicalDeviceFeatures2 v10;
    VkPhysicalDeviceVulkan11Features v11;
    VkPhysicalDeviceVulkan12Features v12;
    VkPhysicalDeviceVulkan13Features v13;
    VkPhysicalDeviceMeshShaderFeaturesEXT mesh;
    VkPhysicalDevicePortabilitySubsetFeaturesKHR portability;
} Features;

typedef struct Properties {
    VkPhysicalDeviceProperties2 v10;
    VkPhysicalDeviceVulkan11Properties v11;
    VkPhysicalDeviceVulkan12Properties v12;
    VkPhysicalDeviceVulkan13Properties v13;
    VkPhysicalDeviceMeshShaderPropertiesEXT mesh;
} Properties;

/* Both lists are enabled where present. Robust buffer access is in neither, since it slows every load. */
/* clang-format off */
#define PLAIN_FEATURES(X) \
    X(v10.features.multiDrawIndirect) X(v10.features.drawIndirectFirstInstance) X(v10.features.fullDrawIndexUint32) \
    X(v10.features.samplerAnisotropy) X(v10.features.shaderStorageImageExtendedFormats) \
    X(v10.features.fragmentStoresAndAtomics) X(v10.features.vertexPipelineStoresAndAtomics) \
    X(v12.timelineSemaphore) X(v12.hostQueryReset) X(v12.drawIndirectCount) X(v12.scalarBlockLayout) \
    X(v12.shaderSharedInt64Atomics) X(v12.shaderSubgroupExtendedTypes) X(v12.subgroupBroadcastDynamicId) \
    X(v12.descriptorBindingPartiallyBound) X(v12.descriptorBindingUpdateUnusedWhilePending) \
    X(v12.descriptorBindingSampledImageUpdateAfterBind) X(v12.descriptorBindingStorageImageUpdateAfterBind) \
    X(v12.descriptorBindingStorageBufferUpdateAfterBind) \
    X(v13.dynamicRendering) X(v13.synchronization2) X(v13.maintenance4) X(v13.shaderTerminateInvocation) \
    X(portability.mutableComparisonSamplers) X(portability.vertexAttributeAccessBeyondStride)

/* Each with the SPIR-V capability that it allows. */
#define SHADER_FEATURES(X) \
    X(v10.features.geometryShader, Geometry) /* for gl_PrimitiveID in fragment shaders */ \
    X(v10.features.shaderClipDistance, ClipDistance) \
    X(v10.features.shaderFloat64, Float64) \
    X(v10.features.shaderInt16, Int16) \
    X(v10.features.shaderInt64, Int64) \
    X(v10.features.shaderImageGatherExtended, ImageGatherExtended) \
    X(v10.features.shaderStorageImageReadWithoutFormat, StorageImageReadWithoutFormat) \
    X(v10.features.shaderStorageImageWriteWithoutFormat, StorageImageWriteWithoutFormat) \
    X(v10.features.shaderSampledImageArrayDynamicIndexing, SampledImageArrayDynamicIndexing) \
    X(v10.features.shaderStorageImageArrayDynamicIndexing, StorageImageArrayDynamicIndexing) \
    X(v10.features.shaderStorageBufferArrayDynamicIndexing, StorageBufferArrayDynamicIndexing) \
    X(v10.features.shaderUniformBufferArrayDynamicIndexing, UniformBufferArrayDynamicIndexing) \
    X(v11.shaderDrawParameters, DrawParameters) \
    X(v12.shaderFloat16, Float16) \
    X(v12.shaderBufferInt64Atomics, Int64Atomics) \
    X(v12.runtimeDescriptorArray, RuntimeDescriptorArray) \
    X(v12.shaderSampledImageArrayNonUniformIndexing, SampledImageArrayNonUniformIndexing) \
    X(v12.shaderStorageImageArrayNonUniformIndexing, StorageImageArrayNonUniformIndexing) \
    X(v12.shaderStorageBufferArrayNonUniformIndexing, StorageBufferArrayNonUniformIndexing) \
    X(v13.shaderDemoteToHelperInvocation, DemoteToHelperInvocation) \
    X(mesh.meshShader, MeshShadingEXT)
/* clang-format on */

static void chain_features(Features *features, bool mesh, bool portability) {
    void *last = portability ? &features->portability : NULL;
    *features = (Features){
        .v10 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, .pNext = &features->v11},
        .v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, .pNext = &features->v12},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .pNext = &features->v13},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES, .pNext = mesh ? &features->mesh : last},
        .mesh = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT, .pNext = last},
        .portability = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PORTABILITY_SUBSET_FEATURES_KHR},
    };
}

static void chain_properties(Properties *all, bool mesh) {
    *all = (Properties){
        .v10 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, .pNext = &all->v11},
        .v11 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES, .pNext = &all->v12},
        .v12 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES, .pNext = &all->v13},
        .v13 = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES, .pNext = mesh ? &all->mesh : NULL},
        .mesh = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_PROPERTIES_EXT},
    };
}

static ScreeResult find_extensions(const VulkanInstance *instance, Adapter *adapter, bool *mesh) {
    uint32_t count = 0;
    VkExtensionProperties *extensions;
    TRY(vulkan_list_extensions(instance, adapter->handle, &extensions, &count));
    *mesh = vulkan_has_extension(extensions, count, VK_EXT_MESH_SHADER_EXTENSION_NAME);
    adapter->portability_subset = vulkan_has_extension(extensions, count, VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME);
    adapter->can_present =
        instance->window_kinds && vulkan_has_extension(extensions, count, VK_KHR_SWAPCHAIN_EXTENSION_NAME);
    adapter->can_export = vulkan_has_extension(extensions, count, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME);
    free(extensions);
    return SCREE_OK;
}

static bool find_queue(const VulkanInstance *instance, Adapter *adapter) {
    const VkQueueFlags needed = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
    VkQueueFamilyProperties families[MAX_QUEUE_FAMILIES];
    uint32_t count = MAX_QUEUE_FAMILIES;
    instance->vk.GetPhysicalDeviceQueueFamilyProperties(adapter->handle, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & needed) == needed) {
            adapter->queue_family = i;
            adapter->timestamp_bits = families[i].timestampValidBits;
            return true;
        }
    return false;
}

/* Every binding is visible to every stage, so the per-stage and per-pipeline limits both count all of a pipeline's
 * sets. With the bindless table, the update-after-bind limits apply too. */
#define MAX_OF(properties, Kind)                                                                                       \
    MIN((properties)->v10.properties.limits.maxPerStageDescriptor##Kind,                                               \
        (properties)->v10.properties.limits.maxDescriptorSet##Kind)
#define MAX_WITH_TABLE_OF(properties, Kind)                                                                            \
    MIN((properties)->v12.maxPerStageDescriptorUpdateAfterBind##Kind,                                                  \
        (properties)->v12.maxDescriptorSetUpdateAfterBind##Kind)
#define FOR_EACH_KIND(LIMIT_OF, properties)                                                                            \
    {[BINDING_UNIFORM_BUFFER] = LIMIT_OF(properties, UniformBuffers),                                                  \
     [BINDING_STORAGE_BUFFER] = LIMIT_OF(properties, StorageBuffers),                                                  \
     [BINDING_SAMPLED_TEXTURE] = LIMIT_OF(properties, SampledImages),                                                  \
     [BINDING_STORAGE_TEXTURE] = LIMIT_OF(properties, StorageImages),                                                  \
     [BINDING_SAMPLER] = LIMIT_OF(properties, Samplers)}

/* Whether a table with these capabilities fits. If so, lowers the limits to what it leaves. */
static bool reserve_table_limits(const Properties *properties, ScreeCapabilities can, PipelineLimits *limits) {
    int64_t remaining[BINDING_KIND_COUNT] = FOR_EACH_KIND(MAX_WITH_TABLE_OF, properties);
    int64_t resources = MIN(properties->v12.maxPerStageUpdateAfterBindResources,
                            properties->v12.maxUpdateAfterBindDescriptorsInAllPools);
    for (const TableBinding *binding = table_bindings; binding < table_bindings + TABLE_BINDING_COUNT; binding++) {
        if (binding->needs & ~can)
            continue;
        remaining[binding->kind] -= binding->count;
        resources -= binding->count;
        if (remaining[binding->kind] < MIN_BESIDE_TABLE || resources < SCREE_MAX_SET_RESOURCES)
            return false;
    }
    for (BindingKind kind = 0; kind < BINDING_KIND_COUNT; kind++)
        limits->of_kind[kind] = (uint32_t)MIN(limits->of_kind[kind], remaining[kind]);
    limits->resources = (uint32_t)MIN(limits->resources, resources);
    return true;
}

static ScreeCapabilities table_capabilities(const Features *has, const Properties *properties, PipelineLimits *limits) {
    const VkPhysicalDeviceVulkan12Features *v12 = &has->v12;
    if (!v12->runtimeDescriptorArray || !v12->descriptorBindingPartiallyBound ||
        !v12->descriptorBindingUpdateUnusedWhilePending || !v12->shaderSampledImageArrayNonUniformIndexing ||
        !v12->descriptorBindingSampledImageUpdateAfterBind ||
        !reserve_table_limits(properties, SCREE_CAN_TABLE, limits))
        return 0;
    const ScreeCapabilities both = SCREE_CAN_TABLE | SCREE_CAN_TABLE_STORAGE;
    bool storage =
        v12->shaderStorageImageArrayNonUniformIndexing && v12->descriptorBindingStorageImageUpdateAfterBind &&
        v12->shaderStorageBufferArrayNonUniformIndexing && v12->descriptorBindingStorageBufferUpdateAfterBind &&
        has->v10.features.shaderStorageImageReadWithoutFormat && has->v10.features.shaderStorageImageWriteWithoutFormat;
    return storage && reserve_table_limits(properties, both, limits) ? both : SCREE_CAN_TABLE;
}

static void allow(PipelineLimits *limits, SpvCapability capability, bool allowed) {
    if (allowed)
        limits->spirv_capabilities[limits->spirv_capability_count++] = capability;
}

static void find_spirv_capabilities(const Features *has, VkSubgroupFeatureFlags operations, PipelineLimits *limits) {
    static const SpvCapability always[] = {SpvCapabilityMatrix,
                                           SpvCapabilityShader,
                                           SpvCapabilityImageQuery,
                                           SpvCapabilityDerivativeControl,
                                           SpvCapabilityStorageImageExtendedFormats,
                                           SpvCapabilityShaderNonUniform};
    for (size_t i = 0; i < COUNT_OF(always); i++)
        allow(limits, always[i], true);
    /* Vulkan's bits for them come in the same order. */
    for (SpvCapability next = SpvCapabilityGroupNonUniform; next <= SpvCapabilityGroupNonUniformQuad; next++)
        allow(limits, next, operations >> (next - SpvCapabilityGroupNonUniform) & 1);
#define ALLOW(feature, capability) allow(limits, SpvCapability##capability, has->feature);
    SHADER_FEATURES(ALLOW)
#undef ALLOW
}

static PipelineLimits pipeline_limits_of(const Features *has, const Properties *properties) {
    const VkPhysicalDeviceLimits *given = &properties->v10.properties.limits;
    PipelineLimits limits = {
        .of_kind = FOR_EACH_KIND(MAX_OF, properties),
        .resources = given->maxPerStageResources,
        .color_targets = given->maxColorAttachments,
        .mesh = {.group_threads = properties->mesh.maxMeshWorkGroupInvocations,
                 .shared_bytes = properties->mesh.maxMeshSharedMemorySize,
                 .mesh_vertices = properties->mesh.maxMeshOutputVertices,
                 .mesh_primitives = properties->mesh.maxMeshOutputPrimitives},
        .vertex_stores = has->v10.features.vertexPipelineStoresAndAtomics,
        .subgroup_stages = properties->v11.subgroupSupportedStages,
    };
    memcpy(limits.group_size, given->maxComputeWorkGroupSize, sizeof limits.group_size);
    memcpy(limits.mesh.group_size, properties->mesh.maxMeshWorkGroupSize, sizeof limits.mesh.group_size);
    find_spirv_capabilities(has, properties->v11.subgroupSupportedOperations, &limits);
    return limits;
}

static ScreeCapabilities capabilities_of(const Adapter *adapter, const Features *has, const Properties *properties) {
    const VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_BASIC_BIT | VK_SUBGROUP_FEATURE_VOTE_BIT |
                                              VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT |
                                              VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
    ScreeCapabilities can = SCREE_CAN_PLACE_RESOURCES;
    if (has->v10.features.shaderInt64 && has->v12.shaderBufferInt64Atomics)
        can |= SCREE_CAN_ATOMICS_64;
    if ((properties->v11.subgroupSupportedOperations & operations) == operations)
        can |= SCREE_CAN_SUBGROUPS;
    if (has->mesh.meshShader)
        can |= SCREE_CAN_MESH_SHADERS;
    if (has->v12.drawIndirectCount)
        can |= SCREE_CAN_INDIRECT_COUNT;
    if (adapter->timestamp_bits)
        can |= SCREE_CAN_TIMESTAMPS;
    if (has->v10.features.fragmentStoresAndAtomics)
        can |= SCREE_CAN_FRAGMENT_STORES;
    if (adapter->can_present)
        can |= SCREE_CAN_PRESENT;
    return can;
}

static uint32_t min_of_three(const uint32_t values[3]) {
    return MIN(values[0], MIN(values[1], values[2]));
}

static ScreeLimits limits_of(const Properties *properties) {
    const VkPhysicalDeviceLimits *limits = &properties->v10.properties.limits;
    return (ScreeLimits){
        .max_buffer_bytes = MIN(properties->v13.maxBufferSize, properties->v11.maxMemoryAllocationSize),
        .max_storage_binding_bytes = limits->maxStorageBufferRange,
        .max_uniform_binding_bytes = limits->maxUniformBufferRange,
        .binding_alignment_bytes =
            (uint32_t)MAX(limits->minStorageBufferOffsetAlignment, limits->minUniformBufferOffsetAlignment),
        .max_texture_size = min_of_three(
            (uint32_t[]){limits->maxImageDimension2D, limits->maxFramebufferWidth, limits->maxFramebufferHeight}),
        .max_texture_layers = limits->maxImageArrayLayers,
        .max_dispatch_groups = min_of_three(limits->maxComputeWorkGroupCount),
        .max_mesh_groups = min_of_three(properties->mesh.maxMeshWorkGroupCount),
        .max_mesh_groups_total = properties->mesh.maxMeshWorkGroupTotalCount,
        .max_group_threads = limits->maxComputeWorkGroupInvocations,
        .max_shared_bytes = limits->maxComputeSharedMemorySize,
        .subgroup_size = properties->v11.subgroupSize,
        .subpixel_bits = limits->subPixelPrecisionBits,
    };
}

static ScreeDeviceKind kind_of(VkPhysicalDeviceType type) {
    switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU:
        return SCREE_DEVICE_DISCRETE;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU:
        return SCREE_DEVICE_INTEGRATED;
    case VK_PHYSICAL_DEVICE_TYPE_CPU:
        return SCREE_DEVICE_SOFTWARE;
    default:
        return SCREE_DEVICE_OTHER;
    }
}

ScreeResult vulkan_adapter_describe(const VulkanInstance *instance, VkPhysicalDevice handle,
                                    const GpuIdentity *identity, Adapter *out) {
    VkPhysicalDeviceProperties basic;
    instance->vk.GetPhysicalDeviceProperties(handle, &basic);
    if (basic.apiVersion < VK_API_VERSION_1_3)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "the driver of %s has Vulkan 1.%u, and 1.3 is needed", basic.deviceName,
                    VK_API_VERSION_MINOR(basic.apiVersion));
    *out = (Adapter){
        .handle = handle,
        .info = {.backend = SCREE_BACKEND_VULKAN, .kind = kind_of(basic.deviceType), .vendor_id = basic.vendorID},
        .timestamp_period_ns = basic.limits.timestampPeriod,
        .max_anisotropy = basic.limits.maxSamplerAnisotropy,
        .granularity_bytes = basic.limits.bufferImageGranularity,
        .max_samplers = basic.limits.maxSamplerAllocationCount,
        .max_indirect_draws = basic.limits.maxDrawIndirectCount,
    };
    bool mesh;
    Features features;
    Properties properties;
    TRY(find_extensions(instance, out, &mesh));
    chain_features(&features, mesh, out->portability_subset);
    chain_properties(&properties, mesh);
    instance->vk.GetPhysicalDeviceFeatures2(handle, &features.v10);
    instance->vk.GetPhysicalDeviceProperties2(handle, &properties.v10);
    if (!find_queue(instance, out) || !features.v10.features.multiDrawIndirect ||
        !features.v10.features.drawIndirectFirstInstance)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "%s lacks a graphics queue or full indirect draws", basic.deviceName);

    ScreeDeviceInfo *info = &out->info;
    snprintf(info->name, sizeof info->name, "%s", basic.deviceName);
    snprintf(info->driver, sizeof info->driver, "%.60s %.190s", properties.v12.driverName, properties.v12.driverInfo);
    out->max_allocation_bytes = properties.v11.maxMemoryAllocationSize;
    out->pipeline_limits = pipeline_limits_of(&features, &properties);
    info->capabilities = capabilities_of(out, &features, &properties) |
                         table_capabilities(&features, &properties, &out->pipeline_limits);
    info->limits = limits_of(&properties);
    info->limits.memory_bytes = identity->memory_bytes;
    gpu_describe(identity, info);
    return SCREE_OK;
}

ScreeResult vulkan_adapter_open(const VulkanInstance *instance, const Adapter *adapter, VkDevice *out) {
    bool mesh = adapter->info.capabilities & SCREE_CAN_MESH_SHADERS;
    Features present, enabled;
    chain_features(&present, mesh, adapter->portability_subset);
    chain_features(&enabled, mesh, adapter->portability_subset);
    instance->vk.GetPhysicalDeviceFeatures2(adapter->handle, &present.v10);
#define ENABLE(feature) enabled.feature = present.feature;
#define ENABLE_FOR_SHADERS(feature, capability) ENABLE(feature)
    PLAIN_FEATURES(ENABLE)
    SHADER_FEATURES(ENABLE_FOR_SHADERS)
#undef ENABLE_FOR_SHADERS
#undef ENABLE

    const char *extensions[4];
    VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                     .queueFamilyIndex = adapter->queue_family,
                                     .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &enabled.v10,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .ppEnabledExtensionNames = extensions};
    if (mesh)
        extensions[info.enabledExtensionCount++] = VK_EXT_MESH_SHADER_EXTENSION_NAME;
    if (adapter->info.capabilities & SCREE_CAN_PRESENT)
        extensions[info.enabledExtensionCount++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    if (adapter->can_export)
        extensions[info.enabledExtensionCount++] = VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME;
    if (adapter->portability_subset)
        extensions[info.enabledExtensionCount++] = VK_KHR_PORTABILITY_SUBSET_EXTENSION_NAME;
    return vulkan_check(instance->vk.CreateDevice(adapter->handle, &info, NULL, out), "open the device");
}
