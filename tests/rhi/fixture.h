/* A validating device for one test, with a frame and a command list open. */
#ifndef SCREE_TESTS_RHI_FIXTURE_H
#define SCREE_TESTS_RHI_FIXTURE_H

#include "support/test.h"

#include "base/memory.h"

#include <scree/rhi.h>

#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U
#define BLUE 0xFFFF0000U

extern ScreeBackend backend;
extern ScreeDevice *device;
extern ScreeCommands *commands;

/* Each runs one file's tests on `backend`, and gives the number that failed. */
int run_compute_tests(void);
int run_copy_tests(void);
int run_d3d12_tests(void);
int run_error_tests(void);
int run_frame_tests(void);
int run_graphics_tests(void);
int run_shader_tests(void);
int run_swapchain_tests(void);
int run_table_tests(void);
int run_vulkan_limit_tests(void);
int run_vulkan_tests(void);
int run_webgpu_tests(void);

/* Checks every later submission of the Direct3D 12 back end. */
void watch_d3d12_states(void);

int fixture_setup(void **state);
int fixture_teardown(void **state);
#define GPU_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)

/* Replaces the device. */
void reopen(ScreeDeviceDesc desc);

#define NEED(capability) skip_without((capability), #capability)
void skip_without(ScreeCapabilities capability, const char *name);

/* Submits the list, and opens the next frame and list. `fence` may be NULL. */
ScreeResult next_frame(ScreeFence *fence);

ScreeBuffer new_buffer(uint64_t size_bytes, ScreeBufferUsage usage);
/* A buffer that is ready for `access`. */
ScreeBuffer filled_buffer(const void *bytes, uint64_t size_bytes, ScreeBufferUsage usage, ScreeAccess access);
ScreeTexture new_texture(ScreeTextureDesc desc, ScreeAccess access);
ScreeTextureView mip_view(ScreeTexture texture, uint32_t mip);
ScreePipeline new_compute(ScreeShader shader);
/* These destroy the pipeline again, if it could be made. */
ScreeResult try_compute(ScreeShader shader, ScreeConstants constants);
ScreeResult try_graphics(ScreeGraphicsPipelineDesc desc);
void buffer_barrier(ScreeBuffer buffer, ScreeAccess before, ScreeAccess after);
void texture_barrier(ScreeTexture texture, ScreeAccess before, ScreeAccess after);

/* These run what was recorded and, on a back end that draws, compare the contents. They leave it in COPY_READ. */
void expect_words(ScreeBuffer buffer, ScreeAccess before, const uint32_t *words, size_t count);
void expect_texels(ScreeTextureRegion region, ScreeAccess before, const uint32_t *texels, size_t count);
/* Of a readback buffer whose fence is done. */
void expect_read(ScreeBuffer readback, size_t offset_bytes, const uint32_t *words, size_t count);

#define CONSTANTS(...)                                                                                                 \
    (ScreeConstants) {                                                                                                 \
        COUNT_OF(((uint32_t[]){__VA_ARGS__})), {                                                                       \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }
#define NO_CONSTANTS (ScreeConstants){0}
#define WORDS(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))

#endif
