/* One window for the swapchain's tests. Each window system has a file of its own. */
#ifndef SCREE_TESTS_RHI_WINDOW_H
#define SCREE_TESTS_RHI_WINDOW_H

#include <scree/rhi.h>

/* False if there is no display. */
bool window_open(uint32_t width, uint32_t height, ScreeWindow *out);
void window_close(const ScreeWindow *window);
void window_resize(const ScreeWindow *window, uint32_t width, uint32_t height);
/* What the window system shows there, as 0xRRGGBB. */
uint32_t window_pixel(const ScreeWindow *window, uint32_t x, uint32_t y);

#endif
