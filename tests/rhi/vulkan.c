/* Validation, finding drivers, and the pipeline cache. */
#include "fixture.h"

#include "base/file.h"

#include "add_comp.shader.h"

static void ignore_warning(void *user, const char *message) {
}

static void a_missing_barrier_after_a_dispatch_fails_the_submission(void **state) {
    reopen((ScreeDeviceDesc){.logger.warn = ignore_warning});
    ScreeBuffer terms = filled_buffer((uint32_t[4]){0}, 16, SCREE_BUFFER_UNIFORM, SCREE_ACCESS_UNIFORM);
    ScreeBuffer values = new_buffer(16, SCREE_BUFFER_STORAGE);
    scree_cmd_set_pipeline(commands, new_compute(add_comp));
    scree_cmd_bind(commands, 0, &(ScreeBinding){.buffer = values}, 1);
    scree_cmd_bind(commands, 2, &(ScreeBinding){.binding = 5, .buffer = terms}, 1);
    scree_cmd_push(commands, (uint32_t[2]){0}, 8);
    scree_cmd_dispatch(commands, 1, 1, 1);
    scree_cmd_copy_buffer(commands, new_buffer(16, 0), 0, values, 0, 16);
    assert_fails(next_frame(NULL), SCREE_ERROR_DEVICE, "SYNC-HAZARD");
    assert_non_null(strstr(scree_error_message(), "numbers"));
    assert_ok(next_frame(NULL));
}

static void a_missing_barrier_between_submissions_fails_the_second(void **state) {
    reopen((ScreeDeviceDesc){.logger.warn = ignore_warning});
    ScreeBuffer buffer = new_buffer(16, 0);
    scree_cmd_fill_buffer(commands, buffer, 0, 0, 1);
    assert_ok(next_frame(NULL));
    scree_cmd_fill_buffer(commands, buffer, 0, 0, 2);
    assert_fails(next_frame(NULL), SCREE_ERROR_DEVICE, "SYNC-HAZARD");
}

/* Creates a validating device while a variable names an empty folder. */
static ScreeResult create_without(const char *variable) {
    const char *value = getenv(variable);
    char *old = value ? strdup(value) : NULL;
    setenv(variable, scratch_path("").text, 1);
    ScreeDevice *other;
    ScreeResult result = scree_device_create(&(ScreeDeviceDesc){.backend = backend, .validate = true}, &other);
    scree_device_destroy(other);
    if (old)
        setenv(variable, old, 1);
    else
        unsetenv(variable);
    free(old);
    return result;
}

static void a_missing_driver_or_layer_is_named(void **state) {
    assert_fails(create_without("VK_DRIVER_FILES"), SCREE_ERROR_UNSUPPORTED, "libEGL");
    assert_fails(create_without("VK_LAYER_PATH"), SCREE_ERROR_UNSUPPORTED, "VK_LAYER_KHRONOS_validation");
}

static size_t run_with_cache(const char *path, uint8_t *bytes, size_t capacity) {
    reopen((ScreeDeviceDesc){.pipeline_cache_path = path});
    new_compute(add_comp);
    scree_device_destroy(device);
    device = NULL;
    MappedFile file;
    assert_ok(file_map(path, &file));
    size_t size = file.size;
    assert_true(size > 32 && size <= capacity);
    memcpy(bytes, file.bytes, size);
    file_unmap(&file);
    return size;
}

static void a_damaged_pipeline_cache_is_replaced(void **state) {
    static uint8_t sound[1 << 20], again[1 << 20];
    TestPath path = scratch_path("pipelines");
    size_t size = run_with_cache(path.text, sound, sizeof sound);
    const size_t cuts[] = {size, size - 1, 3, 0};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        sound[32] ^= 1;
        scratch_file("pipelines", sound, cuts[i]);
        sound[32] ^= 1;
        assert_int_equal(run_with_cache(path.text, again, sizeof again), size);
        assert_memory_equal(again, sound, size);
    }
}

int run_vulkan_tests(void) {
    const struct CMUnitTest vulkan[] = {
        GPU_TEST(a_missing_barrier_after_a_dispatch_fails_the_submission),
        GPU_TEST(a_missing_barrier_between_submissions_fails_the_second),
        GPU_TEST(a_missing_driver_or_layer_is_named),
        GPU_TEST(a_damaged_pipeline_cache_is_replaced),
    };
    return cmocka_run_group_tests(vulkan, NULL, NULL);
}
