/* The conformance suite, on every back end; then the front end's errors, and what is particular to the system's own
 * API. */
#include "fixture.h"

#include "support/webgpu.h"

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
        {SCREE_BACKEND_WEBGPU, "WebGPU"},
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : NULL);
#ifdef _WIN32
    watch_d3d12_states();
#endif
    bool has_webgpu = webgpu_is_present();
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(backends); i++) {
        backend = backends[i].backend;
        if (backend == SCREE_BACKEND_WEBGPU && !has_webgpu)
            continue;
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
    failed += run_shader_tests();
#ifdef _WIN32
    backend = SCREE_BACKEND_D3D12;
    failed += run_d3d12_tests();
#else
    backend = SCREE_BACKEND_VULKAN;
    failed += run_vulkan_tests();
    failed += run_vulkan_limit_tests();
    backend = SCREE_BACKEND_WEBGPU;
    if (has_webgpu)
        failed += run_webgpu_tests();
#endif
    return failed != 0;
}
