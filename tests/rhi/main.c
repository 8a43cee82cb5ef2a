/* The conformance suite, on every back end; then the front end's errors, and what is particular to the system's own
 * API. */
#include "fixture.h"

int main(int argc, char **argv) {
    static const struct {
        ScreeBackend backend;
        const char *name;
    } backends[] = {
        {SCREE_BACKEND_NULL, "null"},
#ifdef _WIN32
        {SCREE_BACKEND_D3D12, "Direct3D 12"},
#else
        {SCREE_BACKEND_VULKAN, "Vulkan"},
#endif
#ifdef SCREE_HAS_WEBGPU
        {SCREE_BACKEND_WEBGPU, "WebGPU"},
#endif
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        backend = backends[i].backend;
        print_message("Conformance of the %s back end\n", backends[i].name);
        failed += run_copy_tests();
        failed += run_compute_tests();
        failed += run_graphics_tests();
        failed += run_frame_tests();
        failed += run_table_tests();
        failed += run_swapchain_tests();
    }
    backend = SCREE_BACKEND_NULL;
    failed += run_error_tests();
#ifdef _WIN32
    backend = SCREE_BACKEND_D3D12;
    failed += run_d3d12_tests();
#else
    backend = SCREE_BACKEND_VULKAN;
    failed += run_vulkan_tests();
#endif
#ifdef SCREE_HAS_WEBGPU
    backend = SCREE_BACKEND_WEBGPU;
    failed += run_webgpu_tests();
#endif
    return failed != 0;
}
