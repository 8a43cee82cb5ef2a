/* Vulkan at its cheapest: recording calls go straight to the driver, and constants go to the vertex stage alone. */
#include "contender.h"

#include <string.h>
#include <vulkan/vulkan.h>

#include "draw_frag.shader.h"
#include "draw_vert.shader.h"

#define CHECK(call) ((call) >= VK_SUCCESS ? (void)0 : give_up("Vulkan", #call))
#define DRIVER_FUNCTION(name) PFN_##name name = (PFN_##name)vkGetDeviceProcAddr(device, #name)

enum {
    BUFFERS = MATERIALS + 2 * MESHES,
    MAX_DEVICES = 32
};

static const VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;

static VkInstance instance;
static VkDevice device;
static VkCommandPool command_pool;
static VkCommandBuffer list;
static VkDeviceMemory memories[BUFFERS + 1];
static VkImage image;
static VkImageView target;
static VkDescriptorSetLayout set_layout;
static VkDescriptorPool set_pool;
static VkPipelineLayout pipeline_layout;
static VkPipeline pipelines[PIPELINES];
static VkDescriptorSet materials[MATERIALS];
static VkBuffer buffers[BUFFERS];
static VkBuffer *const vertices = buffers + MATERIALS, *const indices = buffers + MATERIALS + MESHES;

static VkPhysicalDevice find_adapter(const char *name) {
    VkPhysicalDevice adapters[MAX_DEVICES];
    uint32_t count = MAX_DEVICES;
    CHECK(vkEnumeratePhysicalDevices(instance, &count, adapters));
    for (uint32_t i = 0; i < count; i++) {
        VkPhysicalDeviceProperties properties;
        vkGetPhysicalDeviceProperties(adapters[i], &properties);
        if (strcmp(properties.deviceName, name) == 0)
            return adapters[i];
    }
    give_up("Vulkan's loader does not list", name);
}

/* Drivers put their graphics queues first. */
static void make_device(const char *name, bool validate) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo instance_info = {VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application,
                                          .enabledLayerCount = validate,
                                          .ppEnabledLayerNames = &(const char *){"VK_LAYER_KHRONOS_validation"}};
    CHECK(vkCreateInstance(&instance_info, NULL, &instance));
    VkPhysicalDeviceVulkan13Features features = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
                                                 .dynamicRendering = VK_TRUE};
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue};
    CHECK(vkCreateDevice(find_adapter(name), &info, NULL, &device));

    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT};
    CHECK(vkCreateCommandPool(device, &pool, NULL, &command_pool));
    VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = command_pool,
                                       .commandBufferCount = 1};
    CHECK(vkAllocateCommandBuffers(device, &one, &list));
}

static VkDeviceMemory allocate(VkMemoryRequirements needs, size_t number) {
    VkMemoryAllocateInfo info = {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, NULL, needs.size,
                                 (uint32_t)__builtin_ctz(needs.memoryTypeBits)};
    CHECK(vkAllocateMemory(device, &info, NULL, &memories[number]));
    return memories[number];
}

static void make_resources(void) {
    VkMemoryRequirements needs;
    for (size_t i = 0; i < BUFFERS; i++) {
        VkBufferCreateInfo info = {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = BUFFER_BYTES,
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT |
                                            VK_BUFFER_USAGE_INDEX_BUFFER_BIT};
        CHECK(vkCreateBuffer(device, &info, NULL, &buffers[i]));
        vkGetBufferMemoryRequirements(device, buffers[i], &needs);
        CHECK(vkBindBufferMemory(device, buffers[i], allocate(needs, i), 0));
    }
    VkImageCreateInfo canvas = {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = format,
                                .extent = {TARGET_SIDE, TARGET_SIDE, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT};
    CHECK(vkCreateImage(device, &canvas, NULL, &image));
    vkGetImageMemoryRequirements(device, image, &needs);
    CHECK(vkBindImageMemory(device, image, allocate(needs, BUFFERS), 0));
    VkImageViewCreateInfo view = {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .image = image,
                                  .viewType = VK_IMAGE_VIEW_TYPE_2D, .format = format,
                                  .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
    CHECK(vkCreateImageView(device, &view, NULL, &target));
}

static void make_materials(void) {
    const VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    VkDescriptorSetLayoutBinding binding = {0, type, 1, VK_SHADER_STAGE_FRAGMENT_BIT, NULL};
    VkDescriptorSetLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, 1,
                                              &binding};
    CHECK(vkCreateDescriptorSetLayout(device, &layout, NULL, &set_layout));
    VkDescriptorPoolCreateInfo pool = {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, NULL, 0, MATERIALS, 1,
                                       &(VkDescriptorPoolSize){type, MATERIALS}};
    CHECK(vkCreateDescriptorPool(device, &pool, NULL, &set_pool));
    for (int i = 0; i < MATERIALS; i++) {
        VkDescriptorSetAllocateInfo one = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, NULL, set_pool, 1,
                                           &set_layout};
        CHECK(vkAllocateDescriptorSets(device, &one, &materials[i]));
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = materials[i],
                                      .descriptorCount = 1, .descriptorType = type,
                                      .pBufferInfo = &(VkDescriptorBufferInfo){buffers[i], 0, BUFFER_BYTES}};
        vkUpdateDescriptorSets(device, 1, &write, 0, NULL);
    }
}

static VkPipelineShaderStageCreateInfo make_stage(ScreeShader shader, VkShaderStageFlagBits kind) {
    VkShaderModuleCreateInfo code = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, shader.spirv_bytes,
                                     shader.spirv};
    VkPipelineShaderStageCreateInfo stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = kind,
                                             .pName = "main"};
    CHECK(vkCreateShaderModule(device, &code, NULL, &stage.module));
    return stage;
}

static void make_pipelines(void) {
    VkPushConstantRange constants = {VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof((Draw){0}.transform)};
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, 1, &set_layout, 1, &constants};
    CHECK(vkCreatePipelineLayout(device, &layout, NULL, &pipeline_layout));
    VkPipelineShaderStageCreateInfo stages[] = {make_stage(draw_vert, VK_SHADER_STAGE_VERTEX_BIT),
                                                make_stage(draw_frag, VK_SHADER_STAGE_FRAGMENT_BIT)};
    VkPipelineRenderingCreateInfo targets = {VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                             .colorAttachmentCount = 1, .pColorAttachmentFormats = &format};
    VkPipelineVertexInputStateCreateInfo input = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        NULL,
        0,
        1,
        &(VkVertexInputBindingDescription){.stride = VERTEX_BYTES},
        1,
        &(VkVertexInputAttributeDescription){.format = VK_FORMAT_R32G32B32_SFLOAT}};
    VkPipelineInputAssemblyStateCreateInfo assembly = {VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                       .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    VkPipelineViewportStateCreateInfo viewport = {VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                  .viewportCount = 1, .scissorCount = 1};
    VkPipelineRasterizationStateCreateInfo raster = {VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                     .lineWidth = 1};
    VkPipelineMultisampleStateCreateInfo samples = {VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    VkPipelineColorBlendStateCreateInfo blend = {
        VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, .attachmentCount = 1,
        .pAttachments = &(VkPipelineColorBlendAttachmentState){.colorWriteMask = 0xF}};
    VkPipelineDynamicStateCreateInfo dynamic = {
        VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, NULL, 0, 2,
        (VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};
    VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                         .pNext = &targets,
                                         .stageCount = 2,
                                         .pStages = stages,
                                         .pVertexInputState = &input,
                                         .pInputAssemblyState = &assembly,
                                         .pViewportState = &viewport,
                                         .pRasterizationState = &raster,
                                         .pMultisampleState = &samples,
                                         .pColorBlendState = &blend,
                                         .pDynamicState = &dynamic,
                                         .layout = pipeline_layout};
    for (int i = 0; i < PIPELINES; i++) {
        raster.cullMode = i & 1 ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE;
        raster.frontFace = i & 2 ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
        CHECK(vkCreateGraphicsPipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipelines[i]));
    }
    for (int i = 0; i < 2; i++)
        vkDestroyShaderModule(device, stages[i].module, NULL);
}

static void open_device(const char *device_name, bool validate) {
    make_device(device_name, validate);
    make_resources();
    make_materials();
    make_pipelines();
}

static void begin(void) {
    VkCommandBufferBeginInfo once = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    CHECK(vkResetCommandPool(device, command_pool, 0));
    CHECK(vkBeginCommandBuffer(list, &once));
    VkRenderingAttachmentInfo color = {VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO, .imageView = target,
                                       .imageLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR};
    VkRenderingInfo pass = {VK_STRUCTURE_TYPE_RENDERING_INFO, .renderArea.extent = {TARGET_SIDE, TARGET_SIDE},
                            .layerCount = 1, .colorAttachmentCount = 1, .pColorAttachments = &color};
    vkCmdBeginRendering(list, &pass);
    vkCmdSetViewport(list, 0, 1, &(VkViewport){0, 0, TARGET_SIDE, TARGET_SIDE, 0, 1});
    vkCmdSetScissor(list, 0, 1, &pass.renderArea);
}

static void record(const Draw *draws, size_t count) {
    DRIVER_FUNCTION(vkCmdBindPipeline);
    DRIVER_FUNCTION(vkCmdBindDescriptorSets);
    DRIVER_FUNCTION(vkCmdBindVertexBuffers);
    DRIVER_FUNCTION(vkCmdBindIndexBuffer);
    DRIVER_FUNCTION(vkCmdPushConstants);
    DRIVER_FUNCTION(vkCmdDrawIndexed);
    VkCommandBuffer commands = list;
    VkPipelineLayout layout = pipeline_layout;
    for (const Draw *draw = draws; draw < draws + count; draw++) {
        if (draw->pipeline != KEEP)
            vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipelines[draw->pipeline]);
        if (draw->material != KEEP)
            vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &materials[draw->material],
                                    0, NULL);
        if (draw->mesh != KEEP) {
            vkCmdBindVertexBuffers(commands, 0, 1, &vertices[draw->mesh], &(VkDeviceSize){0});
            vkCmdBindIndexBuffer(commands, indices[draw->mesh], 0, VK_INDEX_TYPE_UINT16);
        }
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof draw->transform, draw->transform);
        vkCmdDrawIndexed(commands, INDEX_COUNT, 1, 0, 0, 0);
    }
}

static void end(void) {
    vkCmdEndRendering(list);
    CHECK(vkEndCommandBuffer(list));
}

static void close_device(void) {
    vkDestroyCommandPool(device, command_pool, NULL);
    for (int i = 0; i < PIPELINES; i++)
        vkDestroyPipeline(device, pipelines[i], NULL);
    vkDestroyPipelineLayout(device, pipeline_layout, NULL);
    vkDestroyDescriptorPool(device, set_pool, NULL);
    vkDestroyDescriptorSetLayout(device, set_layout, NULL);
    vkDestroyImageView(device, target, NULL);
    vkDestroyImage(device, image, NULL);
    for (int i = 0; i < BUFFERS; i++)
        vkDestroyBuffer(device, buffers[i], NULL);
    for (int i = 0; i <= BUFFERS; i++)
        vkFreeMemory(device, memories[i], NULL);
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

const Contender vulkan_contender = {"Vulkan", open_device, begin, record, end, close_device};
