/* Root signatures and pipeline states. */
#include "rhi/d3d12/gpu.h"

#include <string.h>

typedef struct RootBuilder {
    D3D12_ROOT_PARAMETER parameters[3 + 2 * ALL_SETS];
    SetRanges sets[ALL_SETS];
    uint32_t count;
} RootBuilder;

/* What creating a pipeline leaves to be freed. */
typedef struct Stages {
    Bytecode first, fragment;
} Stages;

ScreeResult d3d_create_root(const Gpu *gpu, const D3D12_ROOT_PARAMETER *parameters, uint32_t count,
                            PipelineState *out) {
    D3D12_ROOT_SIGNATURE_DESC desc = {count, parameters,
                                      .Flags = D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT};
    ID3DBlob *blob;
    TRY(d3d_check(gpu->serialize_root(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, NULL), "lay out its resources"));
    HRESULT code =
        ID3D12Device_CreateRootSignature(gpu->device, 0, ID3D10Blob_GetBufferPointer(blob),
                                         ID3D10Blob_GetBufferSize(blob), &IID_ID3D12RootSignature, (void **)&out->root);
    RELEASE(blob);
    return d3d_check(code, "lay out its resources");
}

static uint32_t add_parameter(RootBuilder *builder, D3D12_ROOT_PARAMETER parameter) {
    builder->parameters[builder->count++] = parameter;
    return builder->count;
}

static uint32_t add_constants(RootBuilder *builder, uint32_t space, uint32_t words) {
    return add_parameter(
        builder, (D3D12_ROOT_PARAMETER){D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, space, words}});
}

static uint32_t add_table(RootBuilder *builder, const D3D12_DESCRIPTOR_RANGE *ranges, uint32_t count) {
    D3D12_ROOT_PARAMETER table = {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE, .DescriptorTable = {count, ranges}};
    return count ? add_parameter(builder, table) : 0;
}

static ScreeResult lay_out(const Gpu *gpu, const Pipeline *pipeline, const char *first_hlsl, PipelineState *out) {
    RootBuilder builder = {0};
    if (pipeline->push_bytes)
        out->push = add_constants(&builder, PUSH_SPACE, SCREE_MAX_PUSH_BYTES / 4);
    if (strstr(first_hlsl, "scree_launch")) {
        out->launch = add_constants(&builder, LAUNCH_SPACE, 4);
        out->arguments = add_parameter(
            &builder, (D3D12_ROOT_PARAMETER){D3D12_ROOT_PARAMETER_TYPE_SRV, .Descriptor = {0, LAUNCH_SPACE}});
    }
    for (uint32_t i = 0; i < ALL_SETS; i++) {
        SetRanges *set = &builder.sets[i];
        if (pipeline->layouts[i])
            d3d_describe_set(gpu, pipeline->layouts[i], i, set);
        out->views[i] = add_table(&builder, set->ranges[0], set->counts[0]);
        out->samplers[i] = add_table(&builder, set->ranges[1], set->counts[1]);
    }
    return d3d_create_root(gpu, builder.parameters, builder.count, out);
}

static ScreeResult compile_stage(Gpu *gpu, ScreeShader shader, const char *profile, const Pipeline *pipeline,
                                 const ScreeConstants *constants, Bytecode *out) {
    if (!shader.hlsl)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "Direct3D 12 needs its shaders' HLSL, which scree_add_shader embeds");
    return d3d_compile(gpu, shader.hlsl, profile, pipeline, constants, out);
}

ScreeResult d3d_create_compute_state(const Gpu *gpu, const Bytecode *code, PipelineState *out) {
    D3D12_COMPUTE_PIPELINE_STATE_DESC desc = {out->root, .CS = {code->items, code->count}};
    out->is_compute = true;
    return d3d_check(
        ID3D12Device_CreateComputePipelineState(gpu->device, &desc, &IID_ID3D12PipelineState, (void **)&out->state),
        "create it");
}

void d3d_release_pipeline(const PipelineState *pipeline) {
    RELEASE(pipeline->state);
    RELEASE(pipeline->root);
}

static ScreeResult finish(Pipeline *pipeline, PipelineState *native, const Stages *stages, ScreeResult result) {
    free(stages->first.items);
    free(stages->fragment.items);
    if (result == SCREE_OK) {
        pipeline->base.native.object = native;
        return SCREE_OK;
    }
    d3d_release_pipeline(native);
    free(native);
    return result;
}

static ScreeResult build_compute(Gpu *gpu, const Pipeline *pipeline, const ScreeComputePipelineDesc *desc,
                                 Stages *stages, PipelineState *out) {
    TRY(compile_stage(gpu, desc->shader, "cs_5_1", pipeline, &desc->constants, &stages->first));
    TRY(lay_out(gpu, pipeline, desc->shader.hlsl, out));
    return d3d_create_compute_state(gpu, &stages->first, out);
}

static ScreeResult create_compute(Gpu *gpu, Pipeline *pipeline, const ScreeComputePipelineDesc *desc) {
    PipelineState *native;
    Stages stages = {0};
    TRY(ALLOCATE(native, 1));
    return finish(pipeline, native, &stages, build_compute(gpu, pipeline, desc, &stages, native));
}

static D3D12_RENDER_TARGET_BLEND_DESC describe_blend(ScreeBlend blend) {
    D3D12_BLEND behind = blend == SCREE_BLEND_ADD ? D3D12_BLEND_ONE : D3D12_BLEND_INV_SRC_ALPHA;
    return (D3D12_RENDER_TARGET_BLEND_DESC){.BlendEnable = blend != SCREE_BLEND_NONE,
                                            .SrcBlend =
                                                blend == SCREE_BLEND_ALPHA ? D3D12_BLEND_SRC_ALPHA : D3D12_BLEND_ONE,
                                            .DestBlend = behind,
                                            .BlendOp = D3D12_BLEND_OP_ADD,
                                            .SrcBlendAlpha = D3D12_BLEND_ONE,
                                            .DestBlendAlpha = behind,
                                            .BlendOpAlpha = D3D12_BLEND_OP_ADD,
                                            .LogicOp = D3D12_LOGIC_OP_NOOP,
                                            .RenderTargetWriteMask = D3D12_COLOR_WRITE_ENABLE_ALL};
}

static D3D12_INPUT_LAYOUT_DESC describe_inputs(const Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc,
                                               D3D12_INPUT_ELEMENT_DESC *elements) {
    uint32_t count = 0;
    for (uint32_t location = 0; location < SCREE_MAX_VERTEX_ATTRIBUTES; location++) {
        const ScreeVertexAttribute *attribute = &desc->attributes[location];
        if (!(pipeline->attribute_mask >> location & 1))
            continue;
        bool per_instance = desc->vertex_buffers[attribute->buffer].per_instance;
        elements[count++] =
            (D3D12_INPUT_ELEMENT_DESC){.SemanticName = "TEXCOORD",
                                       .SemanticIndex = location,
                                       .Format = d3d_format(attribute->format),
                                       .InputSlot = attribute->buffer,
                                       .AlignedByteOffset = attribute->offset_bytes,
                                       .InputSlotClass = per_instance ? D3D12_INPUT_CLASSIFICATION_PER_INSTANCE_DATA
                                                                      : D3D12_INPUT_CLASSIFICATION_PER_VERTEX_DATA,
                                       .InstanceDataStepRate = per_instance};
    }
    return (D3D12_INPUT_LAYOUT_DESC){elements, count};
}

static ScreeResult build_graphics(Gpu *gpu, const Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc,
                                  Stages *stages, PipelineState *out) {
    static const D3D12_CULL_MODE cull_modes[] = {[SCREE_CULL_NONE] = D3D12_CULL_MODE_NONE,
                                                 [SCREE_CULL_BACK] = D3D12_CULL_MODE_BACK,
                                                 [SCREE_CULL_FRONT] = D3D12_CULL_MODE_FRONT};
    TRY(compile_stage(gpu, desc->vertex, "vs_5_1", pipeline, &desc->constants, &stages->first));
    if (desc->fragment.spirv)
        TRY(compile_stage(gpu, desc->fragment, "ps_5_1", pipeline, &desc->constants, &stages->fragment));
    TRY(lay_out(gpu, pipeline, desc->vertex.hlsl, out));
    D3D12_INPUT_ELEMENT_DESC elements[SCREE_MAX_VERTEX_ATTRIBUTES];
    D3D12_GRAPHICS_PIPELINE_STATE_DESC state = {
        .pRootSignature = out->root,
        .VS = {stages->first.items, stages->first.count},
        .PS = {stages->fragment.items, stages->fragment.count},
        .BlendState.RenderTarget[0] = describe_blend(desc->blend),
        .SampleMask = UINT_MAX,
        .RasterizerState = {D3D12_FILL_MODE_SOLID, cull_modes[desc->cull], .FrontCounterClockwise = !desc->clockwise,
                            .DepthClipEnable = TRUE},
        .DepthStencilState = {.DepthEnable = desc->depth_compare || desc->depth_write,
                              .DepthWriteMask =
                                  desc->depth_write ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
                              .DepthFunc = d3d_comparison(desc->depth_compare)},
        .InputLayout = describe_inputs(pipeline, desc, elements),
        .PrimitiveTopologyType = D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
        .NumRenderTargets = pipeline->formats.color_count,
        .DSVFormat = d3d_format(desc->depth_format),
        .SampleDesc.Count = 1,
    };
    for (uint32_t i = 0; i < pipeline->formats.color_count; i++)
        state.RTVFormats[i] = d3d_format(desc->color_formats[i]);
    for (uint32_t i = 0; i < SCREE_MAX_VERTEX_BUFFERS; i++)
        out->strides_bytes[i] = desc->vertex_buffers[i].stride_bytes;
    return d3d_check(
        ID3D12Device_CreateGraphicsPipelineState(gpu->device, &state, &IID_ID3D12PipelineState, (void **)&out->state),
        "create it");
}

static ScreeResult create_graphics(Gpu *gpu, Pipeline *pipeline, const ScreeGraphicsPipelineDesc *desc) {
    PipelineState *native;
    Stages stages = {0};
    TRY(ALLOCATE(native, 1));
    return finish(pipeline, native, &stages, build_graphics(gpu, pipeline, desc, &stages, native));
}

const PipelineCalls d3d_pipeline_calls = {
    .create_compute = create_compute,
    .create_graphics = create_graphics,
    .save_cache = d3d_save_cache,
};
