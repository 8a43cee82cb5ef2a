/* Descriptor sets. The companion of each is its pool. */
#include "rhi/vulkan/gpu.h"

enum {
    POOL_SETS = 256,
    POOL_DESCRIPTORS = 2048, /* of each kind */
};

static const VkDescriptorType descriptor_types[BINDING_KIND_COUNT] = {
    [BINDING_UNIFORM_BUFFER] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    [BINDING_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    [BINDING_SAMPLED_TEXTURE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    [BINDING_STORAGE_TEXTURE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    [BINDING_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
};

typedef union DescriptorInfo {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
} DescriptorInfo;

static ScreeResult create_layout(Gpu *gpu, SetLayout *layout) {
    VkDescriptorSetLayoutBinding bindings[SCREE_MAX_BINDINGS];
    VkDescriptorSetLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            .pBindings = bindings};
    for (uint32_t i = 0; i < SCREE_MAX_BINDINGS; i++)
        if (layout->bindings[i].count)
            bindings[info.bindingCount++] = (VkDescriptorSetLayoutBinding){
                i, descriptor_types[layout->bindings[i].kind], layout->bindings[i].count, VK_SHADER_STAGE_ALL, NULL};
    VkDescriptorSetLayout handle;
    TRY(vulkan_check(gpu->vk.CreateDescriptorSetLayout(gpu->device, &info, NULL, &handle), "create a set layout"));
    layout->base.native.object = handle;
    return SCREE_OK;
}

static ScreeResult add_pool(const Gpu *gpu, DescriptorPools *pools) {
    VkDescriptorPoolSize sizes[BINDING_KIND_COUNT - 1];
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++)
        sizes[i] = (VkDescriptorPoolSize){descriptor_types[i + 1], POOL_DESCRIPTORS};
    VkDescriptorPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, pools->flags, POOL_SETS, COUNT_OF(sizes), sizes};
    TRY(ARRAY_RESERVE(pools->all, pools->all.count + 1));
    TRY(vulkan_check(gpu->vk.CreateDescriptorPool(gpu->device, &info, NULL, &pools->all.items[pools->all.count]),
                     "create a descriptor pool"));
    pools->current = pools->all.count++;
    return SCREE_OK;
}

void vulkan_pools_reset(const Gpu *gpu, DescriptorPools *pools) {
    for (size_t i = 0; i < pools->all.count; i++)
        gpu->vk.ResetDescriptorPool(gpu->device, pools->all.items[i], 0);
    pools->current = 0;
}

void vulkan_pools_destroy(const Gpu *gpu, DescriptorPools *pools) {
    for (size_t i = 0; i < pools->all.count; i++)
        gpu->vk.DestroyDescriptorPool(gpu->device, pools->all.items[i], NULL);
    free((void *)pools->all.items);
}

static VkResult allocate_from(const Gpu *gpu, VkDescriptorPool pool, VkDescriptorSetLayout layout, Native *out) {
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, pool, 1, &layout};
    VkDescriptorSet set = NULL;
    VkResult result = gpu->vk.AllocateDescriptorSets(gpu->device, &info, &set);
    *out = (Native){set, pool};
    return result;
}

static ScreeResult allocate(const Gpu *gpu, DescriptorPools *pools, VkDescriptorSetLayout layout, Native *out) {
    for (size_t tried = 0; tried < pools->all.count; tried++) {
        VkResult result = allocate_from(gpu, pools->all.items[pools->current], layout, out);
        if (result != VK_ERROR_OUT_OF_POOL_MEMORY && result != VK_ERROR_FRAGMENTED_POOL)
            return vulkan_check(result, "allocate a set");
        pools->current = (pools->current + 1) % pools->all.count;
    }
    TRY(add_pool(gpu, pools));
    return vulkan_check(allocate_from(gpu, pools->all.items[pools->current], layout, out), "allocate a set");
}

/* Points `write`, whose place is already set, at `info`. */
static void describe(BindingKind kind, const BoundResource *resource, DescriptorInfo *info,
                     VkWriteDescriptorSet *write) {
    write->sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
    write->descriptorCount = 1;
    write->descriptorType = descriptor_types[kind];
    write->pBufferInfo = &info->buffer;
    write->pImageInfo = &info->image;
    if (kind == BINDING_SAMPLER)
        info->image = (VkDescriptorImageInfo){.sampler = resource->native};
    else if (kind == BINDING_SAMPLED_TEXTURE)
        info->image = (VkDescriptorImageInfo){NULL, resource->native, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
    else if (kind == BINDING_STORAGE_TEXTURE)
        info->image = (VkDescriptorImageInfo){NULL, resource->native, VK_IMAGE_LAYOUT_GENERAL};
    else
        info->buffer = (VkDescriptorBufferInfo){resource->native, resource->offset_bytes, resource->size_bytes};
}

static ScreeResult create_in(const Gpu *gpu, DescriptorPools *pools, const SetLayout *layout,
                             const BoundResource *resources, Native *out) {
    TRY(allocate(gpu, pools, layout->base.native.object, out));
    DescriptorInfo infos[SCREE_MAX_SET_RESOURCES];
    VkWriteDescriptorSet writes[SCREE_MAX_SET_RESOURCES];
    uint32_t at = 0;
    for (uint32_t binding = 0; binding < SCREE_MAX_BINDINGS; binding++)
        for (uint32_t element = 0; element < layout->bindings[binding].count; element++, at++) {
            writes[at] =
                (VkWriteDescriptorSet){.dstSet = out->object, .dstBinding = binding, .dstArrayElement = element};
            describe(layout->bindings[binding].kind, &resources[at], &infos[at], &writes[at]);
        }
    gpu->vk.UpdateDescriptorSets(gpu->device, at, writes, 0, NULL);
    return SCREE_OK;
}

static ScreeResult create_set(Gpu *gpu, Set *set, const BoundResource *resources) {
    TRY(create_in(gpu, &gpu->pools, set->layout, resources, &set->base.native));
    vulkan_name(gpu, VK_OBJECT_TYPE_DESCRIPTOR_SET, &set->base);
    return SCREE_OK;
}

static ScreeResult create_transient(Recorder *recorder, const SetLayout *layout, const BoundResource *resources,
                                    void **out) {
    Native native;
    TRY(create_in(recorder->gpu, &recorder->pools, layout, resources, &native));
    *out = native.object;
    return SCREE_OK;
}

static ScreeResult create_table(Gpu *gpu, SetLayout *layout, void **set) {
    VkDescriptorSetLayoutBinding bindings[TABLE_BINDING_COUNT];
    VkDescriptorBindingFlags flags[TABLE_BINDING_COUNT];
    VkDescriptorPoolSize sizes[TABLE_BINDING_COUNT];
    uint32_t count = 0;
    for (; count < TABLE_BINDING_COUNT && !(table_bindings[count].needs & ~gpu->adapter.info.capabilities); count++) {
        sizes[count] =
            (VkDescriptorPoolSize){descriptor_types[table_bindings[count].kind], table_bindings[count].count};
        bindings[count] = (VkDescriptorSetLayoutBinding){count, sizes[count].type, sizes[count].descriptorCount,
                                                         VK_SHADER_STAGE_ALL, NULL};
        flags[count] = count == TABLE_WORDS
                           ? 0
                           : VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT | VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT |
                                 VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT;
    }
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags_info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, count, flags};
    VkDescriptorSetLayoutCreateInfo layout_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags_info,
                                                   VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT, count,
                                                   bindings};
    VkDescriptorPoolCreateInfo pool_info = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            NULL,
                                            VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                            1,
                                            count,
                                            sizes};
    /* An attempt that failed may have left these two. */
    if (!gpu->table_layout)
        TRY(vulkan_check(gpu->vk.CreateDescriptorSetLayout(gpu->device, &layout_info, NULL, &gpu->table_layout),
                         "create the table"));
    if (!gpu->table_pool)
        TRY(vulkan_check(gpu->vk.CreateDescriptorPool(gpu->device, &pool_info, NULL, &gpu->table_pool),
                         "create the table"));
    Native native;
    TRY(vulkan_check(allocate_from(gpu, gpu->table_pool, gpu->table_layout, &native), "create the table"));
    layout->base.native.object = gpu->table_layout;
    *set = native.object;
    return SCREE_OK;
}

static void write_table(Gpu *gpu, void *set, uint32_t binding, uint32_t element, const BoundResource *resource) {
    DescriptorInfo info;
    VkWriteDescriptorSet write = {.dstSet = set, .dstBinding = binding, .dstArrayElement = element};
    describe(table_bindings[binding].kind, resource, &info, &write);
    gpu->vk.UpdateDescriptorSets(gpu->device, 1, &write, 0, NULL);
}

const SetCalls vulkan_set_calls = {
    .create_layout = create_layout,
    .create = create_set,
    .create_transient = create_transient,
    .create_table = create_table,
    .write_table = write_table,
};
