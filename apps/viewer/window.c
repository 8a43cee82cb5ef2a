#include "window.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static bool find_native(Window *window) {
    SDL_PropertiesID all = SDL_GetWindowProperties(window->sdl);
    const char *driver = SDL_GetCurrentVideoDriver();
    if (strcmp(driver, "x11") == 0) {
        window->native = (ScreeWindow){
            .kind = SCREE_WINDOW_XLIB,
            .display = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_X11_DISPLAY_POINTER, NULL),
            .number = (uint64_t)SDL_GetNumberProperty(all, SDL_PROP_WINDOW_X11_WINDOW_NUMBER, 0),
        };
    } else if (strcmp(driver, "wayland") == 0) {
        window->native = (ScreeWindow){
            .kind = SCREE_WINDOW_WAYLAND,
            .display = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WAYLAND_DISPLAY_POINTER, NULL),
            .handle = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WAYLAND_SURFACE_POINTER, NULL),
        };
    } else if (strcmp(driver, "windows") == 0) {
        window->native = (ScreeWindow){
            .kind = SCREE_WINDOW_WIN32,
            .display = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WIN32_INSTANCE_POINTER, NULL),
            .handle = SDL_GetPointerProperty(all, SDL_PROP_WINDOW_WIN32_HWND_POINTER, NULL),
        };
    } else if (strcmp(driver, "cocoa") == 0) {
        window->metal_view = SDL_Metal_CreateView(window->sdl);
        window->native = (ScreeWindow){.kind = SCREE_WINDOW_METAL, .handle = SDL_Metal_GetLayer(window->metal_view)};
    } else {
        return SDL_SetError("the display does not answer"); /* SDL has fallen back to drawing nowhere */
    }
    return true;
}

static bool create(const uint32_t size[2], Window *window) {
    SDL_DisplayID display = SDL_GetPrimaryDisplay();
    const SDL_DisplayMode *mode = SDL_GetDesktopDisplayMode(display);
    SDL_Rect usable;
    if (!mode || !SDL_GetDisplayUsableBounds(display, &usable))
        return false;
    double scale = fmin(1.0 / mode->pixel_density, 0.85 * fmin((double)usable.w / size[0], (double)usable.h / size[1]));
    SDL_PropertiesID properties = SDL_CreateProperties();
    SDL_SetStringProperty(properties, SDL_PROP_WINDOW_CREATE_TITLE_STRING, "Scree");
    SDL_SetNumberProperty(properties, SDL_PROP_WINDOW_CREATE_WIDTH_NUMBER, lround(fmax(size[0] * scale, 1)));
    SDL_SetNumberProperty(properties, SDL_PROP_WINDOW_CREATE_HEIGHT_NUMBER, lround(fmax(size[1] * scale, 1)));
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_RESIZABLE_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_HIGH_PIXEL_DENSITY_BOOLEAN, true);
    SDL_SetBooleanProperty(properties, SDL_PROP_WINDOW_CREATE_EXTERNAL_GRAPHICS_CONTEXT_BOOLEAN, true);
    window->sdl = SDL_CreateWindowWithProperties(properties);
    SDL_DestroyProperties(properties);
    return window->sdl != NULL;
}

bool window_create(const uint32_t size[2], Window *window, WindowError *window_error) {
    SDL_SetAppMetadata("Scree", SCREE_VERSION, NULL);
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1"); /* Ctrl-C acts as in every other command */
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* X11 comes first, as some Vulkan drivers are built without Wayland, whose library complains if tried in vain. */
    const char *wayland = SDL_getenv("WAYLAND_DISPLAY");
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, wayland && *wayland ? "x11,wayland,dummy" : "windows,cocoa,x11,dummy");
    if (SDL_Init(SDL_INIT_VIDEO) && create(size, window) && find_native(window))
        return true;
    snprintf(window_error->text, sizeof window_error->text, "%s", SDL_GetError());
    return false;
}

/* SDL_Quit is not called: it would unload Xlib, whose global allocations would then leak. */
void window_destroy(Window *window) {
    if (window->metal_view)
        SDL_Metal_DestroyView(window->metal_view);
    SDL_DestroyWindow(window->sdl);
}

void window_size(const Window *window, uint32_t *width, uint32_t *height) {
    int across = 0, down = 0;
    if (!(SDL_GetWindowFlags(window->sdl) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN | SDL_WINDOW_OCCLUDED)))
        SDL_GetWindowSizeInPixels(window->sdl, &across, &down);
    *width = (uint32_t)across;
    *height = (uint32_t)down;
}

void window_set_name(const Window *window, const char *name) {
    char title[300];
    snprintf(title, sizeof title, "%s - Scree", name);
    SDL_SetWindowTitle(window->sdl, title);
}
