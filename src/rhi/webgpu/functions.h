/* The functions of wgpu-native that we call, found at run time. */
#ifndef SCREE_RHI_WEBGPU_FUNCTIONS_H
#define SCREE_RHI_WEBGPU_FUNCTIONS_H

#include <wgpu.h>

/* clang-format off */
#define WEBGPU_FUNCTIONS(X) \
    X(GetVersion) X(CreateInstance) X(InstanceEnumerateAdapters) X(InstanceRelease) \
    X(AdapterGetInfo) X(AdapterInfoFreeMembers) X(AdapterGetLimits) X(AdapterHasFeature) X(AdapterRequestDevice) \
    X(AdapterRelease) \
    X(InstanceCreateSurface) X(SurfaceGetCapabilities) X(SurfaceCapabilitiesFreeMembers) X(SurfaceConfigure) \
    X(SurfaceGetCurrentTexture) X(SurfacePresent) X(SurfaceRelease) \
    X(DeviceGetQueue) X(DevicePoll) X(DeviceRelease) \
    X(QueueSubmitForIndex) X(QueueOnSubmittedWorkDone) X(QueueWriteBuffer) X(QueueGetTimestampPeriod) X(QueueRelease) \
    X(DeviceCreateBuffer) X(BufferGetMappedRange) X(BufferGetConstMappedRange) X(BufferGetSize) X(BufferMapAsync) \
    X(BufferUnmap) X(BufferRelease) \
    X(DeviceCreateTexture) X(TextureCreateView) X(TextureRelease) X(TextureViewRelease) \
    X(DeviceCreateSampler) X(SamplerRelease) X(DeviceCreateQuerySet) X(QuerySetRelease) \
    X(DeviceCreateShaderModule) X(ShaderModuleRelease) X(DeviceCreatePipelineLayout) X(PipelineLayoutRelease) \
    X(DeviceCreateBindGroupLayout) X(BindGroupLayoutRelease) X(DeviceCreateBindGroup) X(BindGroupRelease) \
    X(DeviceCreateComputePipeline) X(ComputePipelineRelease) X(DeviceCreateRenderPipeline) X(RenderPipelineRelease) \
    X(DeviceCreateCommandEncoder) X(CommandEncoderFinish) X(CommandEncoderRelease) X(CommandBufferRelease) \
    X(CommandEncoderClearBuffer) X(CommandEncoderCopyBufferToBuffer) X(CommandEncoderCopyBufferToTexture) \
    X(CommandEncoderCopyTextureToBuffer) X(CommandEncoderCopyTextureToTexture) X(CommandEncoderResolveQuerySet) \
    X(CommandEncoderBeginComputePass) X(ComputePassEncoderEnd) X(ComputePassEncoderRelease) \
    X(ComputePassEncoderSetPipeline) X(ComputePassEncoderSetBindGroup) X(ComputePassEncoderSetPushConstants) \
    X(ComputePassEncoderDispatchWorkgroups) X(ComputePassEncoderDispatchWorkgroupsIndirect) \
    X(CommandEncoderBeginRenderPass) X(RenderPassEncoderEnd) X(RenderPassEncoderRelease) \
    X(RenderPassEncoderSetPipeline) X(RenderPassEncoderSetBindGroup) X(RenderPassEncoderSetPushConstants) \
    X(RenderPassEncoderSetViewport) X(RenderPassEncoderSetScissorRect) X(RenderPassEncoderSetVertexBuffer) \
    X(RenderPassEncoderSetIndexBuffer) X(RenderPassEncoderDraw) X(RenderPassEncoderDrawIndexed) \
    X(RenderPassEncoderMultiDrawIndirect) X(RenderPassEncoderMultiDrawIndexedIndirect) \
    X(RenderPassEncoderMultiDrawIndirectCount) X(RenderPassEncoderMultiDrawIndexedIndirectCount)
/* clang-format on */

typedef struct WebFunctions {
#define DECLARE(name) __typeof__(wgpu##name) *name; /* NOLINT(bugprone-macro-parentheses) */
    WEBGPU_FUNCTIONS(DECLARE)
#undef DECLARE
} WebFunctions;

#endif
