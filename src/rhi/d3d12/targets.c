/* Render passes. Direct3D 12 reads a target's descriptor while recording, so each pass overwrites the last one's. */
#include "rhi/d3d12/gpu.h"

static void write_color(const Recorder *recorder, const TextureView *view, D3D12_CPU_DESCRIPTOR_HANDLE to) {
    D3D12_RENDER_TARGET_VIEW_DESC desc = {view->format, D3D12_RTV_DIMENSION_TEXTURE2DARRAY,
                                          .Texture2DArray = {view->range.first_mip, view->range.first_layer, 1, 0}};
    ID3D12Device_CreateRenderTargetView(recorder->gpu->device, view->resource, &desc, to);
}

static void write_depth(const Recorder *recorder, const TextureView *view, bool read_only) {
    D3D12_DEPTH_STENCIL_VIEW_DESC desc = {DXGI_FORMAT_D32_FLOAT, D3D12_DSV_DIMENSION_TEXTURE2DARRAY,
                                          read_only ? D3D12_DSV_FLAG_READ_ONLY_DEPTH : D3D12_DSV_FLAG_NONE,
                                          .Texture2DArray = {view->range.first_mip, view->range.first_layer, 1}};
    ID3D12Device_CreateDepthStencilView(recorder->gpu->device, view->resource, &desc, recorder->depth.cpu);
}

static bool is_cleared(const RenderPass *pass, const ScreeTarget *target) {
    return target->load == SCREE_LOAD_CLEAR && !target->read_only && !pass->desc->resumes;
}

void d3d_begin_render_pass(Recorder *recorder, const RenderPass *pass) {
    const ScreeRenderPassDesc *desc = pass->desc;
    D3D12_RECT area = {0, 0, (LONG)pass->width, (LONG)pass->height};
    for (uint32_t i = 0; i < pass->formats.color_count; i++) {
        D3D12_CPU_DESCRIPTOR_HANDLE handle = d3d_cpu_handle(&recorder->colors, i);
        write_color(recorder, pass->colors[i]->base.native.object, handle);
        if (is_cleared(pass, &desc->colors[i]))
            ID3D12GraphicsCommandList_ClearRenderTargetView(recorder->list, handle, desc->colors[i].clear, 1, &area);
    }
    if (pass->depth)
        write_depth(recorder, pass->depth->base.native.object, desc->depth.read_only);
    if (pass->depth && is_cleared(pass, &desc->depth))
        ID3D12GraphicsCommandList_ClearDepthStencilView(recorder->list, recorder->depth.cpu, D3D12_CLEAR_FLAG_DEPTH,
                                                        desc->depth.clear[0], 0, 1, &area);
    ID3D12GraphicsCommandList_OMSetRenderTargets(recorder->list, pass->formats.color_count, &recorder->colors.cpu, TRUE,
                                                 pass->depth ? &recorder->depth.cpu : NULL);
}
