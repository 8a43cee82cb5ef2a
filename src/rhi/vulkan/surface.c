/* Surfaces of native windows. We only pass their handles on, so we need none of the window systems' headers. */
#include "rhi/vulkan/gpu.h"

typedef void Display, *HANDLE, *HINSTANCE, *HMONITOR, *HWND, SECURITY_ATTRIBUTES;
typedef unsigned long Window, VisualID, DWORD;
typedef const wchar_t *LPCWSTR;

#include <vulkan/vulkan_metal.h>
#include <vulkan/vulkan_wayland.h>
#include <vulkan/vulkan_win32.h>
#include <vulkan/vulkan_xlib.h>

#define CREATE(function, ...)                                                                                          \
    ((PFN_##function)instance->get_function(instance->handle, #function))(instance->handle, &(__VA_ARGS__), NULL, out)

static const char *const extensions[MAX_SURFACE_EXTENSIONS] = {
    [SCREE_WINDOW_XLIB] = VK_KHR_XLIB_SURFACE_EXTENSION_NAME,
    [SCREE_WINDOW_WAYLAND] = VK_KHR_WAYLAND_SURFACE_EXTENSION_NAME,
    [SCREE_WINDOW_WIN32] = VK_KHR_WIN32_SURFACE_EXTENSION_NAME,
    [SCREE_WINDOW_METAL] = VK_EXT_METAL_SURFACE_EXTENSION_NAME,
};

uint32_t vulkan_surface_extensions(VulkanInstance *instance, const VkExtensionProperties *offered, uint32_t count,
                                   const char **names) {
    uint32_t found = 0;
    instance->window_kinds = 0;
    for (uint32_t kind = SCREE_WINDOW_XLIB; kind < COUNT_OF(extensions); kind++)
        if (vulkan_has_extension(offered, count, extensions[kind])) {
            instance->window_kinds |= 1U << kind;
            names[found++] = extensions[kind];
        }
    if (found)
        names[found++] = VK_KHR_SURFACE_EXTENSION_NAME;
    return found;
}

static VkResult create(const VulkanInstance *instance, const ScreeWindow *window, VkSurfaceKHR *out) {
    switch (window->kind) {
    case SCREE_WINDOW_XLIB:
        return CREATE(vkCreateXlibSurfaceKHR,
                      (VkXlibSurfaceCreateInfoKHR){VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                                   window->display, (Window)window->number});
    case SCREE_WINDOW_WAYLAND:
        return CREATE(vkCreateWaylandSurfaceKHR,
                      (VkWaylandSurfaceCreateInfoKHR){VK_STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                                      window->display, window->handle});
    case SCREE_WINDOW_WIN32:
        return CREATE(vkCreateWin32SurfaceKHR,
                      (VkWin32SurfaceCreateInfoKHR){VK_STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR, NULL, 0,
                                                    window->display, window->handle});
    default:
        return CREATE(
            vkCreateMetalSurfaceEXT,
            (VkMetalSurfaceCreateInfoEXT){VK_STRUCTURE_TYPE_METAL_SURFACE_CREATE_INFO_EXT, NULL, 0, window->handle});
    }
}

ScreeResult vulkan_surface_create(const VulkanInstance *instance, const ScreeWindow *window, VkSurfaceKHR *out) {
    if (!(instance->window_kinds >> window->kind & 1))
        return FAIL(SCREE_ERROR_UNSUPPORTED, "this kind of window needs %s, which Vulkan does not offer here",
                    extensions[window->kind]);
    return vulkan_check(create(instance, window, out), "make a surface of the window");
}
