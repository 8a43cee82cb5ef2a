/* What the window shows: the last picture, with the overlay on it. Both are kept, so either can change alone. */
#ifndef SCREE_VIEWER_SCREEN_H
#define SCREE_VIEWER_SCREEN_H

#include "overlay.h"

#include <scree/rhi.h>

typedef struct Layer {
    ScreeTexture texture; /* between calls, it is ready for SCREE_ACCESS_GRAPHICS_SAMPLE */
    uint32_t width, height;
} Layer;

typedef struct Screen {
    ScreeDevice *device;
    ScreeSwapchain *swapchain;
    ScreeTexture first_image; /* acquired to try the device, and not yet drawn */
    ScreePipeline pipeline;
    Layer picture, overlay;
} Screen;

/* Close it even if this fails. Closing frees the window; the rest goes with the device. */
ScreeResult screen_open(ScreeDevice *device, const ScreeWindow *window, Screen *screen);
void screen_close(Screen *screen);
ScreeResult screen_acquire(Screen *screen, const ScreeSwapchainMode *mode, ScreeTexture *out);

/* Draws the swapchain's `image` inside the device's current frame. Without a new `picture` (ready to be copied) or a
 * new `overlay`, it uses the last. The first call needs an overlay. */
Status screen_draw(Screen *screen, ScreeTexture image, ScreeTexture picture, const SDL_Surface *overlay);

/* Writes the picture alone into the first free name of scree-001.png and its like. Reports its failure. */
Status screenshot_save(const Screen *screen, char *name, size_t name_bytes);

#endif
