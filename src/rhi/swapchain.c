/* Swapchains. An image has a texture handle only between acquire and present. */
#include "rhi/device.h"

struct ScreeSwapchain {
    ScreeDevice *device;
    const SwapchainCalls *calls;
    Surface *surface;
    ScreeFormat format;
    ScreeSwapchainMode mode; /* zero while the surface needs configuring */
    ScreeTexture image;
};

static ScreeResult check_window(const ScreeWindow *window) {
    if (window->kind < SCREE_WINDOW_XLIB || window->kind > SCREE_WINDOW_METAL)
        return FAIL(SCREE_ERROR_ARGUMENT, "unknown kind of window %u", (unsigned)window->kind);
    if (window->kind == SCREE_WINDOW_XLIB ? !window->number : !window->handle)
        return FAIL(SCREE_ERROR_ARGUMENT, "no window was given");
    if (window->kind != SCREE_WINDOW_METAL && !window->display)
        return FAIL(SCREE_ERROR_ARGUMENT, "the window's display was not given");
    return SCREE_OK;
}

static ScreeResult check_between_frames(const ScreeDevice *device) {
    if (device->in_frame)
        return FAIL(SCREE_ERROR_ARGUMENT, "a swapchain is used between frames, and this one has not ended");
    return device_check_alive(device);
}

ScreeResult scree_swapchain_create(ScreeDevice *device, const ScreeWindow *window, ScreeSwapchain **out) {
    *out = NULL;
    TRY(device_require(device, SCREE_CAN_PRESENT));
    TRY(check_window(window));
    ScreeSwapchain *swapchain;
    TRY(ALLOCATE(swapchain, 1));
    *swapchain = (ScreeSwapchain){.device = device, .calls = device->backend->swapchains};
    ScreeResult result =
        ON_GPU(device, swapchain->calls->create(device->gpu, window, &swapchain->format, &swapchain->surface));
    if (result == SCREE_OK)
        *out = swapchain;
    else
        scree_swapchain_destroy(swapchain);
    return result;
}

static ScreeResult release_image(ScreeSwapchain *swapchain) {
    ScreeTexture image = swapchain->image;
    swapchain->image = (ScreeTexture){0};
    return object_destroy(swapchain->device, OBJECT_TEXTURE, image.slot, image.generation);
}

void scree_swapchain_destroy(ScreeSwapchain *swapchain) {
    if (!swapchain || device_is_inherited(swapchain->device))
        return;
    release_image(swapchain);
    scree_device_wait_idle(swapchain->device);
    if (swapchain->surface)
        swapchain->calls->destroy(swapchain->surface);
    free(swapchain);
}

ScreeFormat scree_swapchain_format(const ScreeSwapchain *swapchain) {
    return swapchain->format;
}

static ScreeResult configure(ScreeSwapchain *swapchain, const ScreeSwapchainMode *mode) {
    const ScreeSwapchainMode *old = &swapchain->mode;
    if (mode->width == old->width && mode->height == old->height && mode->image_count == old->image_count &&
        mode->no_vsync == old->no_vsync)
        return SCREE_OK;
    swapchain->mode = (ScreeSwapchainMode){0};
    TRY(scree_device_wait_idle(swapchain->device));
    TRY(ON_GPU(swapchain->device, swapchain->calls->configure(swapchain->surface, mode)));
    swapchain->mode = *mode;
    return SCREE_OK;
}

static ScreeResult try_acquire(ScreeSwapchain *swapchain, const ScreeSwapchainMode *mode, Acquired *out) {
    Texture image = {.base = object_named("swapchain image"),
                     .desc = {.width = mode->width,
                              .height = mode->height,
                              .layers = 1,
                              .mips = 1,
                              .format = swapchain->format,
                              .usage = SCREE_TEXTURE_TARGET},
                     .of_swapchain = true};
    TRY(configure(swapchain, mode));
    TRY(ON_GPU(swapchain->device, swapchain->calls->acquire(swapchain->surface, &image, out)));
    if (*out == ACQUIRED_OUT_OF_DATE)
        swapchain->mode = (ScreeSwapchainMode){0};
    if (*out != ACQUIRED_IMAGE)
        return SCREE_OK;
    ScreeResult result = object_add(swapchain->device, OBJECT_TEXTURE, &image.base);
    if (result == SCREE_OK)
        swapchain->image = HANDLE_OF(ScreeTexture, &image);
    else
        swapchain->mode = (ScreeSwapchainMode){0}; /* configuring takes the lost image back */
    return result;
}

ScreeResult scree_swapchain_acquire(ScreeSwapchain *swapchain, const ScreeSwapchainMode *mode, ScreeTexture *out) {
    *out = (ScreeTexture){0};
    TRY(CHECK_RESERVED(mode));
    ScreeSwapchainMode wanted = *mode;
    wanted.image_count = mode->image_count ? mode->image_count : 3;
    uint32_t largest = swapchain->device->info.limits.max_texture_size;
    TRY(check_between_frames(swapchain->device));
    if (IS_SET(swapchain->image))
        return FAIL(SCREE_ERROR_ARGUMENT, "the last image was not presented");
    if (wanted.image_count != 2 && wanted.image_count != 3)
        return FAIL(SCREE_ERROR_ARGUMENT, "a swapchain has 2 or 3 images, not %u", wanted.image_count);
    if (MAX(mode->width, mode->height) > largest)
        return FAIL(SCREE_ERROR_LIMIT, "the window is %u x %u; the device allows %u a side", mode->width, mode->height,
                    largest);
    if (!mode->width || !mode->height)
        return SCREE_OK;
    Acquired acquired;
    TRY(try_acquire(swapchain, &wanted, &acquired));
    if (acquired == ACQUIRED_OUT_OF_DATE)
        TRY(try_acquire(swapchain, &wanted, &acquired));
    *out = swapchain->image;
    return SCREE_OK;
}

ScreeResult scree_swapchain_present(ScreeSwapchain *swapchain) {
    TRY(check_between_frames(swapchain->device));
    if (!IS_SET(swapchain->image))
        return FAIL(SCREE_ERROR_ARGUMENT, "no image was acquired");
    ScreeResult result = ON_GPU(swapchain->device, swapchain->calls->present(swapchain->surface));
    TRY(release_image(swapchain));
    TRY(result);
    return device_check_validation(swapchain->device);
}
