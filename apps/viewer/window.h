/* The window, and its native handles for the RHI. */
#ifndef SCREE_VIEWER_WINDOW_H
#define SCREE_VIEWER_WINDOW_H

#include "../cli/view.h"

#include <scree/rhi.h>

#include <SDL3/SDL.h>

typedef struct Window {
    SDL_Window *sdl;
    SDL_MetalView metal_view;
    ScreeWindow native;
} Window;

/* `size` is in pixels, and shrinks to fit the display. Close the window even if this fails. */
bool window_create(const uint32_t size[2], Window *window, WindowError *window_error);
void window_destroy(Window *window);

/* In pixels; zero while nothing of it can be seen. */
void window_size(const Window *window, uint32_t *width, uint32_t *height);

void window_set_name(const Window *window, const char *name);

#endif
