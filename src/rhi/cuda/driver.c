#include "rhi/cuda/driver.h"

#include "base/library.h"
#include "base/maths.h"
#include "base/memory.h"
#include "rhi/survey.h"

#include <scree/cuda.h>

#include <string.h>

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NOT_INITIALIZED = 3,
};

ScreeResult cuda_check(const CudaDriver *driver, int result, const char *doing) {
    if (!result)
        return SCREE_OK;
    const char *text = NULL;
    driver->describe_error(result, &text);
    return FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? SCREE_ERROR_MEMORY : SCREE_ERROR_DEVICE,
                "CUDA could not %s: %s (%d)", doing, text ? text : "unknown error", result);
}

ScreeResult cuda_driver_load(CudaDriver *out) {
    LibraryFunction function;
#define LOAD(field, name)                                                                                              \
    TRY(library_function("libcuda.so.1", name, &function));                                                            \
    out->field = (__typeof__(out->field))function;
    LOAD(init, "cuInit")
    LOAD(describe_error, "cuGetErrorString")
    LOAD(count_devices, "cuDeviceGetCount")
    LOAD(get_device, "cuDeviceGet")
    LOAD(get_uuid, "cuDeviceGetUuid_v2")
    LOAD(retain_context, "cuDevicePrimaryCtxRetain")
    LOAD(release_context, "cuDevicePrimaryCtxRelease_v2")
    LOAD(push_context, "cuCtxPushCurrent_v2")
    LOAD(pop_context, "cuCtxPopCurrent_v2")
    LOAD(synchronize, "cuCtxSynchronize")
    LOAD(import_memory, "cuImportExternalMemory")
    LOAD(map_memory, "cuExternalMemoryGetMappedBuffer")
    LOAD(destroy_memory, "cuDestroyExternalMemory")
    LOAD(allocate, "cuMemAlloc_v2")
    LOAD(free, "cuMemFree_v2")
    LOAD(copy, "cuMemcpyDtoD_v2")
    LOAD(copy_to_host, "cuMemcpyDtoH_v2")
#undef LOAD
    int result = out->init(0);
    if (result == CUDA_ERROR_NOT_INITIALIZED)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "CUDA does not start, as in a process that was forked after it had");
    return cuda_check(out, result, "start") == SCREE_OK ? SCREE_OK : SCREE_ERROR_UNSUPPORTED;
}

static ScreeResult identify(const CudaDriver *driver, int ordinal, int *device, uint8_t uuid[16]) {
    TRY(cuda_check(driver, driver->get_device(device, ordinal), "find a GPU"));
    return cuda_check(driver, driver->get_uuid(uuid, *device), "identify a GPU");
}

ScreeResult cuda_find_gpu(const CudaDriver *driver, const uint8_t uuid[16], uint32_t *ordinal, int *device) {
    int count = 0;
    TRY(cuda_check(driver, driver->count_devices(&count), "count its GPUs"));
    for (int i = 0; i < count; i++) {
        uint8_t found[16];
        TRY(identify(driver, i, device, found));
        *ordinal = (uint32_t)i;
        if (memcmp(found, uuid, sizeof found) == 0)
            return SCREE_OK;
    }
    return FAIL(SCREE_ERROR_UNSUPPORTED, "it is not among CUDA's %d GPUs", count);
}

static ScreeResult find_listed(ScreeBackend backend, const uint8_t uuid[16], ScreeDeviceInfo *infos, uint32_t *index) {
    uint32_t count;
    TRY(scree_device_list(backend, infos, MAX_ADAPTERS, &count));
    for (uint32_t i = 0; i < MIN(count, (uint32_t)MAX_ADAPTERS); i++)
        if (memcmp(infos[i].uuid, uuid, sizeof infos[i].uuid) == 0) {
            *index = i;
            return SCREE_OK;
        }
    return FAIL(SCREE_ERROR_UNSUPPORTED, "no device has its UUID, so its graphics driver may be missing");
}

ScreeResult scree_cuda_find_device(ScreeBackend backend, uint32_t ordinal, uint32_t *index) {
    *index = 0;
    CudaDriver driver;
    int count = 0, device;
    uint8_t uuid[16];
    TRY(cuda_driver_load(&driver));
    TRY(cuda_check(&driver, driver.count_devices(&count), "count its GPUs"));
    if (ordinal >= (uint32_t)count)
        return FAIL(SCREE_ERROR_ARGUMENT, "CUDA has no GPU %u; it has %d", ordinal, count);
    TRY(identify(&driver, (int)ordinal, &device, uuid));
    ScreeDeviceInfo *infos;
    TRY(ALLOCATE(infos, MAX_ADAPTERS));
    ScreeResult result = find_listed(backend, uuid, infos, index);
    free(infos);
    if (result != SCREE_OK)
        error_prefix("CUDA's GPU %u", ordinal);
    return result;
}
