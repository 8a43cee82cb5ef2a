/* One vkCmdPipelineBarrier2 for each batch. Only a change of layout gets an image barrier; all else folds into one
 * global barrier, which is what drivers make of it anyway. */
#include "rhi/vulkan/gpu.h"

#define GRAPHICS_SHADERS                                                                                               \
    (VK_PIPELINE_STAGE_2_VERTEX_SHADER_BIT | VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_EXT |                                 \
     VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT)
#define DEPTH_TESTS (VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT)

typedef struct Scope {
    VkPipelineStageFlags2 stages;
    VkAccessFlags2 reads, writes;
    VkImageLayout layout;
} Scope;

static Scope shader_scope(ScreeAccess bit, VkPipelineStageFlags2 stages) {
    if (bit & (SCREE_ACCESS_COMPUTE_SAMPLE | SCREE_ACCESS_GRAPHICS_SAMPLE))
        return (Scope){stages, VK_ACCESS_2_SHADER_SAMPLED_READ_BIT, 0, VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
    bool writes = bit & (SCREE_ACCESS_COMPUTE_WRITE | SCREE_ACCESS_GRAPHICS_WRITE);
    return (Scope){stages, VK_ACCESS_2_SHADER_STORAGE_READ_BIT, writes ? VK_ACCESS_2_SHADER_STORAGE_WRITE_BIT : 0,
                   VK_IMAGE_LAYOUT_GENERAL};
}

static Scope scope_of_bit(ScreeAccess bit) {
    switch (bit) {
    case SCREE_ACCESS_INDIRECT:
        return (Scope){VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT, .reads = VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT};
    case SCREE_ACCESS_INDEX:
        return (Scope){VK_PIPELINE_STAGE_2_INDEX_INPUT_BIT, .reads = VK_ACCESS_2_INDEX_READ_BIT};
    case SCREE_ACCESS_VERTEX:
        return (Scope){VK_PIPELINE_STAGE_2_VERTEX_ATTRIBUTE_INPUT_BIT, .reads = VK_ACCESS_2_VERTEX_ATTRIBUTE_READ_BIT};
    case SCREE_ACCESS_UNIFORM:
        return (Scope){VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT | GRAPHICS_SHADERS,
                       .reads = VK_ACCESS_2_UNIFORM_READ_BIT};
    case SCREE_ACCESS_COMPUTE_SAMPLE:
    case SCREE_ACCESS_COMPUTE_READ:
    case SCREE_ACCESS_COMPUTE_WRITE:
        return shader_scope(bit, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    case SCREE_ACCESS_COLOR_TARGET:
        return (Scope){VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT, VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT,
                       VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};
    case SCREE_ACCESS_DEPTH_TARGET:
        return (Scope){DEPTH_TESTS, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT,
                       VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT, VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL};
    case SCREE_ACCESS_DEPTH_READ:
        return (Scope){DEPTH_TESTS, VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT, 0,
                       VK_IMAGE_LAYOUT_READ_ONLY_OPTIMAL};
    case SCREE_ACCESS_COPY_READ:
        return (Scope){VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, VK_ACCESS_2_TRANSFER_READ_BIT, 0,
                       VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL};
    case SCREE_ACCESS_COPY_WRITE:
        return (Scope){VK_PIPELINE_STAGE_2_ALL_TRANSFER_BIT, 0, VK_ACCESS_2_TRANSFER_WRITE_BIT,
                       VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL};
    case SCREE_ACCESS_HOST_READ:
        return (Scope){VK_PIPELINE_STAGE_2_HOST_BIT, .reads = VK_ACCESS_2_HOST_READ_BIT};
    case SCREE_ACCESS_PRESENT:
        return (Scope){VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, .layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
    default:
        return shader_scope(bit, GRAPHICS_SHADERS);
    }
}

static Scope scope_of(const Gpu *gpu, ScreeAccess access) {
    Scope all = {0};
    for (; access; access &= access - 1) {
        Scope one = scope_of_bit(access & -access);
        all = (Scope){all.stages | one.stages, all.reads | one.reads, all.writes | one.writes, one.layout};
    }
    if (!(gpu->adapter.info.capabilities & SCREE_CAN_MESH_SHADERS))
        all.stages &= ~VK_PIPELINE_STAGE_2_MESH_SHADER_BIT_EXT;
    return all;
}

void vulkan_barriers(Recorder *recorder, const Barrier *barriers, uint32_t count) {
    VkImageMemoryBarrier2 images[BARRIER_BATCH];
    VkMemoryBarrier2 global = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2};
    VkDependencyInfo info = {
        .sType = VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .pMemoryBarriers = &global, .pImageMemoryBarriers = images};
    for (const Barrier *barrier = barriers; barrier < barriers + count; barrier++) {
        Scope before = scope_of(recorder->gpu, barrier->before), after = scope_of(recorder->gpu, barrier->after);
        VkImageLayout old_layout = barrier->discard ? VK_IMAGE_LAYOUT_UNDEFINED : before.layout;
        bool changes_layout = barrier->texture && old_layout != after.layout;
        if (changes_layout)
            images[info.imageMemoryBarrierCount++] = (VkImageMemoryBarrier2){
                .sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
                .srcStageMask = before.stages,
                .srcAccessMask = before.writes,
                .dstStageMask = after.stages,
                .dstAccessMask = after.reads | after.writes,
                .oldLayout = old_layout,
                .newLayout = after.layout,
                .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                .image = barrier->texture->base.native.object,
                .subresourceRange = vulkan_range(barrier->texture, barrier->range),
            };
        /* An image barrier does not cover what another resource wrote to the same memory. */
        if (barrier->before && (!changes_layout || (barrier->discard && barrier->texture->heap))) {
            info.memoryBarrierCount = 1;
            global.srcStageMask |= before.stages;
            global.srcAccessMask |= before.writes;
            global.dstStageMask |= after.stages;
            global.dstAccessMask |= after.reads | after.writes;
        }
    }
    if (info.memoryBarrierCount || info.imageMemoryBarrierCount)
        recorder->vk->CmdPipelineBarrier2(recorder->buffer, &info);
}
