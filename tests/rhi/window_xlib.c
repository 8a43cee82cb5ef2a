/* Through XCB, since Xlib's headers need a further package. The RHI gets an Xlib connection to the same server. */
#include "window.h"

#include <stdlib.h>
#include <string.h>
#include <xcb/xcb.h>

void *XOpenDisplay(const char *name); /* NOLINT(readability-identifier-naming) */
int XCloseDisplay(void *display);     /* NOLINT(readability-identifier-naming) */

static xcb_connection_t *connection;

static void wait_for_server(void) {
    free(xcb_get_input_focus_reply(connection, xcb_get_input_focus(connection), NULL));
}

bool window_open(uint32_t width, uint32_t height, ScreeWindow *out) {
    void *display = XOpenDisplay(NULL);
    if (!display)
        return false;
    connection = xcb_connect(NULL, NULL);
    xcb_window_t root = xcb_setup_roots_iterator(xcb_get_setup(connection)).data->root;
    xcb_window_t window = xcb_generate_id(connection);
    /* Without the window manager, it takes each size at once. */
    xcb_create_window(connection, XCB_COPY_FROM_PARENT, window, root, 0, 0, width, height, 0,
                      XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT, XCB_CW_OVERRIDE_REDIRECT, &(uint32_t){1});
    xcb_map_window(connection, window);
    wait_for_server();
    *out = (ScreeWindow){.kind = SCREE_WINDOW_XLIB, .display = display, .number = window};
    return true;
}

void window_close(const ScreeWindow *window) {
    xcb_disconnect(connection);
    XCloseDisplay(window->display);
}

void window_resize(const ScreeWindow *window, uint32_t width, uint32_t height) {
    xcb_configure_window(connection, window->number, XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
                         (uint32_t[]){width, height});
    wait_for_server();
}

uint32_t window_pixel(const ScreeWindow *window, uint32_t x, uint32_t y) {
    xcb_get_image_cookie_t request =
        xcb_get_image(connection, XCB_IMAGE_FORMAT_Z_PIXMAP, window->number, (int16_t)x, (int16_t)y, 1, 1, UINT32_MAX);
    xcb_get_image_reply_t *image = xcb_get_image_reply(connection, request, NULL);
    uint32_t color = 0;
    if (image)
        memcpy(&color, xcb_get_image_data(image), sizeof color);
    free(image);
    return color & 0xFFFFFF;
}
