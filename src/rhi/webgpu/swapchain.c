/* Swapchains. wgpu aborts on a configuration that a surface does not offer, so we ask first. */
#include "rhi/webgpu/gpu.h"

struct Surface {
    Gpu *gpu;
    WGPUSurface handle;
    WGPUTextureFormat format;
    WGPUPresentMode fastest_mode;
    WGPUTexture image; /* ours, not the texture's: releasing it late would discard the next one */
    bool suboptimal;
};

static WGPUSurface surface_of(const Gpu *gpu, const ScreeWindow *window) {
    WGPUSurfaceSourceXlibWindow xlib = {{.sType = WGPUSType_SurfaceSourceXlibWindow}, window->display, window->number};
    WGPUSurfaceSourceWaylandSurface wayland = {
        {.sType = WGPUSType_SurfaceSourceWaylandSurface}, window->display, window->handle};
    WGPUSurfaceSourceWindowsHWND win32 = {
        {.sType = WGPUSType_SurfaceSourceWindowsHWND}, window->display, window->handle};
    WGPUSurfaceSourceMetalLayer metal = {{.sType = WGPUSType_SurfaceSourceMetalLayer}, window->handle};
    const WGPUChainedStruct *sources[] = {[SCREE_WINDOW_XLIB] = &xlib.chain,
                                          [SCREE_WINDOW_WAYLAND] = &wayland.chain,
                                          [SCREE_WINDOW_WIN32] = &win32.chain,
                                          [SCREE_WINDOW_METAL] = &metal.chain};
    return gpu->wgpu->InstanceCreateSurface(gpu->instance.handle,
                                            &(WGPUSurfaceDescriptor){.nextInChain = sources[window->kind]});
}

static bool is_of_this_system(ScreeWindowKind kind) {
#if defined(_WIN32)
    return kind == SCREE_WINDOW_WIN32;
#elif defined(__APPLE__)
    return kind == SCREE_WINDOW_METAL;
#else
    return kind == SCREE_WINDOW_XLIB || kind == SCREE_WINDOW_WAYLAND;
#endif
}

static ScreeResult create(Gpu *gpu, const ScreeWindow *window, ScreeFormat *format, Surface **out) {
    if (!is_of_this_system(window->kind))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "WebGPU cannot draw to that kind of window on this system");
    TRY(ALLOCATE(*out, 1));
    Surface *surface = *out;
    *surface = (Surface){.gpu = gpu, .handle = surface_of(gpu, window), .fastest_mode = WGPUPresentMode_Fifo};
    WGPUSurfaceCapabilities offered = {0};
    gpu->wgpu->SurfaceGetCapabilities(surface->handle, gpu->adapter, &offered);
    for (size_t i = 0; i < offered.formatCount && !surface->format; i++)
        if (offered.formats[i] == WGPUTextureFormat_BGRA8Unorm || offered.formats[i] == WGPUTextureFormat_RGBA8Unorm)
            surface->format = offered.formats[i];
    for (size_t i = 0; i < offered.presentModeCount && surface->fastest_mode != WGPUPresentMode_Immediate; i++)
        if (offered.presentModes[i] == WGPUPresentMode_Immediate || offered.presentModes[i] == WGPUPresentMode_Mailbox)
            surface->fastest_mode = offered.presentModes[i];
    gpu->wgpu->SurfaceCapabilitiesFreeMembers(offered);
    *format = surface->format == WGPUTextureFormat_BGRA8Unorm ? SCREE_FORMAT_BGRA8 : SCREE_FORMAT_RGBA8;
    return surface->format ? SCREE_OK : FAIL(SCREE_ERROR_UNSUPPORTED, "the device cannot draw to this window");
}

static void destroy(Surface *surface) {
    RELEASE(surface->gpu->wgpu, Texture, surface->image);
    surface->gpu->wgpu->SurfaceRelease(surface->handle);
    free(surface);
}

static ScreeResult configure(Surface *surface, const ScreeSwapchainMode *mode) {
    RELEASE(surface->gpu->wgpu, Texture, surface->image);
    WGPUSurfaceConfigurationExtras extras = {.chain.sType = (WGPUSType)WGPUSType_SurfaceConfigurationExtras,
                                             .desiredMaximumFrameLatency = mode->image_count - 1};
    WGPUSurfaceConfiguration configuration = {
        .nextInChain = &extras.chain,
        .device = surface->gpu->device,
        .format = surface->format,
        .usage = WGPUTextureUsage_RenderAttachment,
        .width = mode->width,
        .height = mode->height,
        .alphaMode = WGPUCompositeAlphaMode_Auto,
        .presentMode = mode->no_vsync ? surface->fastest_mode : WGPUPresentMode_Fifo,
    };
    surface->gpu->wgpu->SurfaceConfigure(surface->handle, &configuration);
    surface->suboptimal = false;
    return webgpu_check(surface->gpu);
}

static ScreeResult acquire(Surface *surface, Texture *image, Acquired *out) {
    *out = ACQUIRED_OUT_OF_DATE;
    if (surface->suboptimal)
        return SCREE_OK;
    RELEASE(surface->gpu->wgpu, Texture, surface->image);
    WGPUSurfaceTexture current = {0};
    surface->gpu->wgpu->SurfaceGetCurrentTexture(surface->handle, &current);
    surface->image = current.texture;
    surface->suboptimal = current.status == WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal;
    if (surface->suboptimal || current.status == WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal) {
        image->base.native = (Native){.object = current.texture, .companion = surface};
        *out = ACQUIRED_IMAGE;
    } else if (current.status == WGPUSurfaceGetCurrentTextureStatus_Timeout) {
        *out = ACQUIRED_NOTHING;
    } else if (current.status == WGPUSurfaceGetCurrentTextureStatus_OutOfMemory) {
        return FAIL(SCREE_ERROR_MEMORY, "WebGPU has no memory for an image of the window");
    } else if (current.status == WGPUSurfaceGetCurrentTextureStatus_DeviceLost) {
        surface->gpu->lost = true;
    } else if (current.status != WGPUSurfaceGetCurrentTextureStatus_Outdated) {
        TRY(webgpu_check(surface->gpu));
        return FAIL(SCREE_ERROR_DEVICE, "WebGPU lost the window");
    }
    return webgpu_check(surface->gpu);
}

static ScreeResult present(Surface *surface) {
    surface->gpu->wgpu->SurfacePresent(surface->handle);
    RELEASE(surface->gpu->wgpu, Texture, surface->image);
    return webgpu_check(surface->gpu);
}

const SwapchainCalls webgpu_swapchain_calls = {create, destroy, configure, acquire, present};
