/* Swapchains, in DXGI's flip model. */
#include "rhi/d3d12/gpu.h"

struct Surface {
    Gpu *gpu;
    HWND window;
    IDXGISwapChain3 *chain;
    bool no_vsync;
};

static ScreeResult create(Gpu *gpu, const ScreeWindow *window, ScreeFormat *format, Surface **out) {
    if (window->kind != SCREE_WINDOW_WIN32)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "Direct3D 12 can only present to a Win32 window");
    TRY(ALLOCATE(*out, 1));
    **out = (Surface){.gpu = gpu, .window = window->handle};
    *format = SCREE_FORMAT_BGRA8;
    return SCREE_OK;
}

/* Presenting is work on the queue that no submission's fence covers. */
static void wait_for_presents(const Surface *surface) {
    const Gpu *gpu = surface->gpu;
    ID3D12Fence *fence;
    if (FAILED(ID3D12Device_CreateFence(gpu->device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence, (void **)&fence)))
        return;
    if (SUCCEEDED(ID3D12CommandQueue_Signal(gpu->queue, fence, 1)))
        ID3D12Fence_SetEventOnCompletion(fence, 1, NULL);
    RELEASE(fence);
}

static void destroy(Surface *surface) {
    wait_for_presents(surface);
    RELEASE(surface->chain);
    free(surface);
}

static ScreeResult create_chain(Surface *surface, const ScreeSwapchainMode *mode) {
    const Gpu *gpu = surface->gpu;
    DXGI_SWAP_CHAIN_DESC1 desc = {.Width = mode->width,
                                  .Height = mode->height,
                                  .Format = d3d_format(SCREE_FORMAT_BGRA8),
                                  .SampleDesc.Count = 1,
                                  .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                  .BufferCount = mode->image_count,
                                  .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    IDXGISwapChain1 *chain;
    TRY(d3d_check(IDXGIFactory4_CreateSwapChainForHwnd(gpu->factory, (IUnknown *)gpu->queue, surface->window, &desc,
                                                       NULL, NULL, &chain),
                  "create a swapchain"));
    HRESULT code = IDXGISwapChain1_QueryInterface(chain, &IID_IDXGISwapChain3, (void **)&surface->chain);
    RELEASE(chain);
    IDXGIFactory4_MakeWindowAssociation(gpu->factory, surface->window, DXGI_MWA_NO_ALT_ENTER); /* it is the caller's */
    return d3d_check(code, "create a swapchain");
}

static ScreeResult configure(Surface *surface, const ScreeSwapchainMode *mode) {
    surface->no_vsync = mode->no_vsync;
    if (!surface->chain)
        return create_chain(surface, mode);
    wait_for_presents(surface);
    return d3d_check(IDXGISwapChain3_ResizeBuffers(surface->chain, mode->image_count, mode->width, mode->height,
                                                   DXGI_FORMAT_UNKNOWN, 0),
                     "resize the swapchain");
}

/* DXGI stretches images to the window, so they are never out of date. */
static ScreeResult acquire(Surface *surface, Texture *image, Acquired *out) {
    UINT index = IDXGISwapChain3_GetCurrentBackBufferIndex(surface->chain);
    TRY(d3d_check(IDXGISwapChain3_GetBuffer(surface->chain, index, &IID_ID3D12Resource, &image->base.native.object),
                  "acquire an image"));
    *out = ACQUIRED_IMAGE;
    return d3d_track_states(image);
}

static ScreeResult present(Surface *surface) {
    return d3d_check(IDXGISwapChain3_Present(surface->chain, !surface->no_vsync, 0), "present");
}

const SwapchainCalls d3d_swapchain_calls = {
    .create = create,
    .destroy = destroy,
    .configure = configure,
    .acquire = acquire,
    .present = present,
};
