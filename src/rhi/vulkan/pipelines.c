/* Pipelines. The companion of each is its layout. */
#include "rhi/vulkan/gpu.h"

typedef struct Stages {
    VkPipelineShaderStageCreateInfo infos[3]; /* vertex, mesh and fragment, of which the front end allows two */
    uint32_t count;
    VkSpecializationInfo specialization;
    VkSpecializationMapEntry entries[SCREE_MAX_CONSTANTS];
} Stages;

typedef struct VertexInput {
    VkPipelineVertexInputStateCreateInfo info;
    VkVertexInputBindingDescription buffers[SCREE_MAX_VERTEX_BUFFERS];
    VkVertexInputAttributeDescription attributes[SCREE_MAX_VERTEX_ATTRIBUTES];
} VertexInput;

/* The driver itself ignores a cache from another device or version. */
ScreeResult vulkan_pipelines_init(Gpu *gpu, Bytes cache) {
    VkPipelineCacheCreateInfo info = {VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, NULL, 0, cache.size, cache.start};
    TRY(vulkan_check(gpu->vk.CreatePipelineCache(gpu->device, &info, NULL, &gpu->cache), "create a pipeline cache"));
    SetLayout empty = {0};
    TRY(vulkan_set_calls.create_layout(gpu, &empty));
    gpu->empty_set_layout = empty.base.native.object;
    return SCREE_OK;
}

static ScreeResult save_cache(Gpu *gpu, void **bytes, size_t *size) {
    TRY(vulkan_check(gpu->vk.GetPipelineCacheData(gpu->device, gpu->cache, size, NULL), "measure its cache"));
    *bytes = memory_allocate(*size, 1);
    if (!*bytes)
        return SCREE_ERROR_MEMORY;
    return vulkan_check(gpu->vk.GetPipelineCacheData(gpu->device, gpu->cache, size, *bytes), "read its cache");
}

static ScreeResult begin_pipeline(const Gpu *gpu, Pipeline *pipeline, const ScreeConstants *constants, Stages *stages) {
    TRY(vulkan_check_pipeline(&gpu->adapter, pipeline));
    const uint32_t value_bytes = sizeof constants->values[0];
    for (uint32_t i = 0; i < constants->count; i++)
        stages->entries[i] = (VkSpecializationMapEntry){i, i * value_bytes, value_bytes};
    stages->specialization = (VkSpecializationInfo){constants->count, stages->entries,
                                                    (size_t)constants->count * value_bytes, constants->values};
    VkDescriptorSetLayout sets[ALL_SETS];
    for (uint32_t i = 0; i < ALL_SETS; i++)
        sets[i] = pipeline->layouts[i] ? pipeline->layouts[i]->base.native.object : gpu->empty_set_layout;
    VkPushConstantRange push = {vulkan_push_stages(pipeline), 0, SCREE_MAX_PUSH_BYTES};
    VkPipelineLayoutCreateInfo info = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, NULL, 0, ALL_SETS, sets, 1, &push};
    VkPipelineLayout layout;
    TRY(vulkan_check(gpu->vk.CreatePipelineLayout(gpu->device, &info, NULL, &layout), "create a pipeline layout"));
    pipeline->base.native.companion = layout;
    return SCREE_OK;
}

static ScreeResult end_pipeline(const Gpu *gpu, const Pipeline *pipeline, const Stages *stages, ScreeResult result) {
    for (uint32_t i = 0; i < stages->count; i++)
        gpu->vk.DestroyShaderModule(gpu->device, stages->infos[i].module, NULL);
    if (result == SCREE_OK)
        vulkan_name(gpu, VK_OBJECT_TYPE_PIPELINE, &pipeline->base);
    else
        gpu->vk.DestroyPipelineLayout(gpu->device, pipeline->base.native.companion, NULL);
    return result;
}

static ScreeResult add_stage(const Gpu *gpu, Stages *stages, VkShaderStageFlagBits stage, ScreeShader shader) {
    if (!shader.spirv)
        return SCREE_OK;
    TRY(vulkan_check_shader(&gpu->adapter, stage, shader));
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, shader.spirv_bytes,
                                     shader.spirv};
    VkShaderModule module;
    TRY(vulkan_check(gpu->vk.CreateShaderModule(gpu->device, &info, NULL, &module), "load a shader"));
    stages->infos[stages->count++] = (VkPipelineShaderStageCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, NULL, 0, stage, module, "main", &stages->specialization};
    return SCREE_OK;
}

static ScreeResult compile_compute(const Gpu *gpu, Pipeline *pipeline, const ScreeComputePipelineDesc *desc,
                                   Stages *stages) {
    TRY(begin_pipeline(gpu, pipeline, &desc->constants, stages));
    TRY(add_stage(gpu, stages, VK_SHADER_STAGE_COMPUTE_BIT, desc->shader));
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stages->infos[0],
                                        .layout = pipeline->base.native.companion};
    VkPipeline handle;
    TRY(vulkan_check(gpu->vk.CreateComputePipelines(gpu->device, gpu->cache, 1, &info, NULL, &handle), "compile it"));
    pipeline->base.native.object = handle;
    return SCREE_OK;
}

static ScreeResult create_compute(Gpu *gpu, Pipeline *pipeline, const ScreeComputePipelineDesc *desc) {
    Stages stages = {0};
    return end_pipeline(gpu, pipeline, &stages, compile_compute(gpu, pipeline, desc, &stages));
}

static void describe_vertices(const Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc, VertexInput *out) {
    out->info =
        (VkPipelineVertexInputStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                               .pVertexBindingDescriptions = out->buffers,
                                               .pVertexAttributeDescriptions = out->attributes};
    for (uint32_t i = 0; i < SCREE_MAX_VERTEX_BUFFERS; i++)
        if (pipeline->vertex_buffer_mask >> i & 1)
            out->buffers[out->info.vertexBindingDescriptionCount++] = (VkVertexInputBindingDescription){
                i, desc->vertex_buffers[i].stride_bytes,
                desc->vertex_buffers[i].per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX};
    for (uint32_t i = 0; i < SCREE_MAX_VERTEX_ATTRIBUTES; i++)
        if (pipeline->attribute_mask >> i & 1)
            out->attributes[out->info.vertexAttributeDescriptionCount++] = (VkVertexInputAttributeDescription){
                i, desc->attributes[i].buffer, vulkan_format(desc->attributes[i].format),
                desc->attributes[i].offset_bytes};
}

static VkPipelineColorBlendAttachmentState blend_state(ScreeBlend blend) {
    VkBlendFactor kept = blend == SCREE_BLEND_ADD ? VK_BLEND_FACTOR_ONE : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != SCREE_BLEND_NONE,
        .srcColorBlendFactor = blend == SCREE_BLEND_ALPHA ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
        .dstColorBlendFactor = kept,
        .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
        .dstAlphaBlendFactor = kept,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static VkPipelineRasterizationStateCreateInfo raster_state(const ScreeGraphicsPipelineDesc *desc) {
    static const VkCullModeFlags culls[] = {[SCREE_CULL_NONE] = VK_CULL_MODE_NONE,
                                            [SCREE_CULL_BACK] = VK_CULL_MODE_BACK_BIT,
                                            [SCREE_CULL_FRONT] = VK_CULL_MODE_FRONT_BIT};
    return (VkPipelineRasterizationStateCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = culls[desc->cull],
        .frontFace = desc->clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .lineWidth = 1,
    };
}

static const VkPipelineInputAssemblyStateCreateInfo triangles = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
    .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
static const VkPipelineViewportStateCreateInfo one_viewport = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
static const VkPipelineMultisampleStateCreateInfo one_sample = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
static const VkPipelineDynamicStateCreateInfo dynamic_rects = {
    .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
    .dynamicStateCount = 2,
    .pDynamicStates = (const VkDynamicState[]){VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}};

static ScreeResult compile_graphics(const Gpu *gpu, Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc,
                                    Stages *stages) {
    TRY(begin_pipeline(gpu, pipeline, &desc->constants, stages));
    TRY(add_stage(gpu, stages, VK_SHADER_STAGE_VERTEX_BIT, desc->vertex));
    TRY(add_stage(gpu, stages, VK_SHADER_STAGE_MESH_BIT_EXT, desc->mesh));
    TRY(add_stage(gpu, stages, VK_SHADER_STAGE_FRAGMENT_BIT, desc->fragment));

    uint32_t color_count = pipeline->formats.color_count;
    VkFormat formats[SCREE_MAX_COLOR_TARGETS];
    VkPipelineColorBlendAttachmentState blends[SCREE_MAX_COLOR_TARGETS];
    for (uint32_t i = 0; i < color_count; i++) {
        TRY(vulkan_check_target(gpu, desc->color_formats[i], desc->blend != SCREE_BLEND_NONE));
        formats[i] = vulkan_format(desc->color_formats[i]);
        blends[i] = desc->fragment.spirv ? blend_state(desc->blend) : (VkPipelineColorBlendAttachmentState){0};
    }
    if (desc->depth_format)
        TRY(vulkan_check_target(gpu, desc->depth_format, false));
    VertexInput vertices;
    describe_vertices(pipeline, desc, &vertices);
    VkPipelineRasterizationStateCreateInfo raster = raster_state(desc);
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .pNext = &(VkPipelineRenderingCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                  .colorAttachmentCount = color_count,
                                                  .pColorAttachmentFormats = formats,
                                                  .depthAttachmentFormat = vulkan_format(desc->depth_format)},
        .stageCount = stages->count,
        .pStages = stages->infos,
        .pVertexInputState = &vertices.info,
        .pInputAssemblyState = &triangles,
        .pViewportState = &one_viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &one_sample,
        .pDepthStencilState = &(
            VkPipelineDepthStencilStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                   .depthTestEnable = desc->depth_compare || desc->depth_write,
                                                   .depthWriteEnable = desc->depth_write,
                                                   .depthCompareOp = vulkan_compare(desc->depth_compare)},
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                   .attachmentCount = color_count,
                                                   .pAttachments = blends},
        .pDynamicState = &dynamic_rects,
        .layout = pipeline->base.native.companion,
    };
    VkPipeline handle;
    TRY(vulkan_check(gpu->vk.CreateGraphicsPipelines(gpu->device, gpu->cache, 1, &info, NULL, &handle), "compile it"));
    pipeline->base.native.object = handle;
    return SCREE_OK;
}

static ScreeResult create_graphics(Gpu *gpu, Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc) {
    Stages stages = {0};
    return end_pipeline(gpu, pipeline, &stages, compile_graphics(gpu, pipeline, desc, &stages));
}

const PipelineCalls vulkan_pipeline_calls = {
    .create_compute = create_compute,
    .create_graphics = create_graphics,
    .save_cache = save_cache,
};
