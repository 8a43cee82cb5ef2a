#include "window.h"

/* clang-format off */
bool window_open(uint32_t width, uint32_t height, ScreeWindow *out) { return false; }
void window_close(const ScreeWindow *window) {}
void window_resize(const ScreeWindow *window, uint32_t width, uint32_t height) {}
uint32_t window_pixel(const ScreeWindow *window, uint32_t x, uint32_t y) { return 0; }
/* clang-format on */
