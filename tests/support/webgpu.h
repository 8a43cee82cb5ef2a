/* wgpu-native is optional, when building and again when running. */
#ifndef SCREE_TESTS_WEBGPU_H
#define SCREE_TESTS_WEBGPU_H

#include "support/test.h"

#include <scree/rhi.h>

/* If not, says why. Any other failure is left for the tests to find. */
static inline bool webgpu_is_present(void) {
    uint32_t count;
    if (scree_device_list(SCREE_BACKEND_WEBGPU, NULL, 0, &count) != SCREE_ERROR_UNSUPPORTED ||
        strstr(scree_error_message(), "no usable"))
        return true;
    print_message("WebGPU is skipped: %s\n", scree_error_message());
    return false;
}

#endif
