/* <scree/cuda.h> on the first device: a real GPU, or with MOCK_CUDA set the mocks, which can also show what CUDA is
 * asked to do. Skipped on any other device. */
#include "base/library.h"
#include "base/memory.h"
#include "support/test.h"

#include <scree/scree.h>

enum {
    WIDTH = 24,
    HEIGHT = 16,
    CAMERAS = 3,
    DEPTH_BYTES = CAMERAS * WIDTH * HEIGHT * sizeof(float),
};

typedef struct Setup {
    ScreeDevice *device;
    ScreeScene *scene;
    ScreeRenderer *renderer;
    ScreeBatch *batch;
    ScreeCuda *cuda;
} Setup;

static Setup setup;

static void close_all(void) {
    scree_batch_destroy(setup.batch);
    scree_renderer_destroy(setup.renderer);
    scree_cuda_destroy(setup.cuda);
    scree_device_destroy(setup.device);
    scree_scene_destroy(setup.scene);
    setup = (Setup){0};
}

/* A wall at z = 0. */
static void open_all(void) {
    static const float WALL[] = {-99, -99, 0, 99, -99, 0, 0, 99, 0};
    ScreeAsset *asset;
    assert_ok(scree_device_create(&(ScreeDeviceDesc){.validate = true}, &setup.device));
    if (!getenv("MOCK_CUDA") && scree_device_info(setup.device)->vendor_id != 0x10DE) {
        assert_fails(scree_cuda_create(setup.device, &setup.cuda), SCREE_ERROR_UNSUPPORTED, "not one of NVIDIA's");
        close_all();
        print_message("there is no NVIDIA GPU\n");
        skip();
    }
    assert_ok(scree_cuda_create(setup.device, &setup.cuda));
    assert_ok(scree_scene_create(&setup.scene));
    assert_ok(scree_asset_from_mesh(&(ScreeMeshDesc){3, 1, WALL}, NULL, NULL, &asset));
    assert_ok(scree_model_add(setup.scene, &(ScreeModelDesc){.asset = asset}, NULL));
    scree_asset_destroy(asset);
    assert_ok(scree_renderer_create(&(ScreeRendererDesc){setup.device, setup.scene}, &setup.renderer));
    assert_ok(scree_batch_create(setup.renderer, &(ScreeBatchDesc){.depth = true, .max_bytes = DEPTH_BYTES - 1},
                                 &setup.batch));
}

static LibraryFunction mock_function(const char *name) {
    LibraryFunction function;
    if (!getenv("MOCK_CUDA")) {
        print_message("it needs the mock of CUDA\n");
        skip();
    }
    assert_ok(library_function("libcuda.so.1", name, &function));
    return function;
}

/* From `distance`, and from each unit farther. */
static const ScreeCudaMemory *draw_wall_into(uint64_t size_bytes, double distance) {
    const ScreeCudaMemory *memory;
    ScreeCamera cameras[CAMERAS];
    for (int i = 0; i < CAMERAS; i++)
        cameras[i] = (ScreeCamera){.eye = {0, 0, distance + i}};
    assert_ok(scree_cuda_allocate(setup.cuda, size_bytes, &memory));
    assert_int_equal(memory->address % 256, 0);
    assert_ok(scree_batch_draw(setup.batch, &(ScreeFrameDesc){.width = WIDTH, .height = HEIGHT}, cameras, CAMERAS,
                               &(ScreeBatchTargets){.depth.cuda = memory}));
    return memory;
}

static const ScreeCudaMemory *draw_wall(double distance) {
    return draw_wall_into(DEPTH_BYTES, distance);
}

static void assert_depths(const float *depths, double distance) {
    for (int camera = 0; camera < CAMERAS; camera++)
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            assert_float_equal(*depths++, distance + camera, 1e-3);
}

static void assert_wall(const ScreeCudaMemory *memory, double distance) {
    float depths[DEPTH_BYTES / sizeof(float)];
    assert_ok(scree_cuda_read(memory, 0, sizeof depths, depths));
    assert_depths(depths, distance);
}

static void images_outlive_later_ones_and_the_device(void **state) {
    open_all();
    const ScreeCudaMemory *near = draw_wall(2), *far = draw_wall(7), *clone;
    for (int i = 0; i < 3; i++)
        scree_cuda_release(draw_wall(20));
    close_all();
    assert_wall(near, 2);
    scree_cuda_release(near);
    assert_ok(scree_cuda_clone(far, 0, DEPTH_BYTES, &clone));
    assert_fails(scree_cuda_read(far, 4, DEPTH_BYTES, NULL), SCREE_ERROR_ARGUMENT, "pass the end");
    scree_cuda_release(far);
    assert_wall(clone, 7);
    scree_cuda_release(clone);
}

/* The batch's own array holds two of the three images. */
static void memory_too_large_for_a_buffer_is_filled_in_parts(void **state) {
    open_all();
    const ScreeLimits *limits = &scree_device_info(setup.device)->limits;
    if (limits->max_buffer_bytes > limits->memory_bytes / 4 * 3) {
        close_all();
        print_message("the device has too little memory\n");
        skip();
    }
    const ScreeCudaMemory *memory = draw_wall_into(limits->max_buffer_bytes + 1, 5);
    assert_int_equal(memory->buffer.generation, 0);
    assert_wall(memory, 5);
    close_all();
    open_all();
    assert_fails(
        scree_batch_draw(setup.batch, &(ScreeFrameDesc){0}, NULL, 0, &(ScreeBatchTargets){.depth.cuda = memory}),
        SCREE_ERROR_ARGUMENT, "not this device's");
    scree_cuda_release(memory);
    close_all();
}

static void the_gpu_is_found_by_its_ordinal(void **state) {
    open_all();
    const ScreeCudaMemory *memory = draw_wall(2);
    uint32_t index = 9;
    assert_ok(scree_cuda_find_device(SCREE_BACKEND_VULKAN, memory->ordinal, &index));
    assert_int_equal(index, 0);
    assert_fails(scree_cuda_find_device(SCREE_BACKEND_VULKAN, 99, &index), SCREE_ERROR_ARGUMENT, "no GPU 99");
    if (getenv("MOCK_CUDA")) { /* whose first GPU has no Vulkan driver */
        assert_int_equal(memory->ordinal, 1);
        assert_fails(scree_cuda_find_device(SCREE_BACKEND_VULKAN, 0, &index), SCREE_ERROR_UNSUPPORTED, "UUID");
    }
    scree_cuda_release(memory);
    assert_fails(scree_cuda_allocate(setup.cuda, UINT64_MAX, &memory), SCREE_ERROR_MEMORY, "more than the memory");
    close_all();
}

static void queued_work_ends_before_memory_is_reused_or_freed(void **state) {
    void (*queue_copy)(void *, uint64_t, size_t) = (__typeof__(queue_copy))mock_function("mock_cuda_queue_copy");
    float copied[DEPTH_BYTES / sizeof(float)];
    open_all();
    const ScreeCudaMemory *memory = draw_wall(2);
    uint64_t address = memory->address;
    queue_copy(copied, address, sizeof copied);
    scree_cuda_release(memory);
    memory = draw_wall(7);
    assert_int_equal(memory->address, address);
    close_all();
    assert_depths(copied, 2);

    queue_copy(copied, address, sizeof copied);
    scree_cuda_release(memory);
    assert_depths(copied, 7);
}

static void nothing_is_left_and_small_blocks_share_an_import(void **state) {
    int (*live_objects)(void) = (__typeof__(live_objects))mock_function("mock_cuda_live_objects");
    const int CONTEXT = 1, IMPORT = 2;
    static const ScreeCudaMemory *held[500];
    open_all();
    for (size_t i = 0; i < COUNT_OF(held); i++)
        assert_ok(scree_cuda_allocate(setup.cuda, 1 + 7 * i, &held[i]));
    assert_int_equal(live_objects(), CONTEXT + IMPORT);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        scree_cuda_release(held[i]);
    assert_ok(scree_cuda_trim(setup.cuda));
    assert_int_equal(live_objects(), CONTEXT);

    assert_ok(scree_cuda_allocate(setup.cuda, 200 << 20, &held[0]));
    for (int i = 0; i < 100; i++) { /* the large block lies unused, and goes */
        scree_cuda_release(held[0]);
        assert_ok(scree_cuda_allocate(setup.cuda, 1000, &held[0]));
    }
    assert_int_equal(live_objects(), CONTEXT + IMPORT);
    close_all();
    scree_cuda_release(held[0]);
    assert_int_equal(live_objects(), 0);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_outlive_later_ones_and_the_device),
        cmocka_unit_test(memory_too_large_for_a_buffer_is_filled_in_parts),
        cmocka_unit_test(the_gpu_is_found_by_its_ordinal),
        cmocka_unit_test(queued_work_ends_before_memory_is_reused_or_freed),
        cmocka_unit_test(nothing_is_left_and_small_blocks_share_an_import),
    };
    return RUN_TESTS(argc, argv, tests, NULL, NULL);
}
