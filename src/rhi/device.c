#include "rhi/adapters.h"
#include "rhi/table.h"
#include "rhi/validation.h"

#include <stdio.h>

static const char *const capability_names[] = {
    "64-bit atomics",         "subgroup operations", "mesh shaders",     "indirect draw counts",          "timestamps",
    "fragment shader stores", "placed resources",    "a resource table", "storage in the resource table", "swapchains",
};

static ScreeResult find_backend(ScreeBackend backend, const Backend **out) {
    static const Backend *const backends[] = {
#ifdef _WIN32
        [SCREE_BACKEND_DEFAULT] = &d3d12_backend,
        [SCREE_BACKEND_D3D12] = &d3d12_backend,
#else
        [SCREE_BACKEND_DEFAULT] = &vulkan_backend,
        [SCREE_BACKEND_VULKAN] = &vulkan_backend,
        [SCREE_BACKEND_D3D12] = NULL,
#endif
        [SCREE_BACKEND_NULL] = &null_backend,
#ifdef SCREE_HAS_WEBGPU
        [SCREE_BACKEND_WEBGPU] = &webgpu_backend,
#else
        [SCREE_BACKEND_WEBGPU] = NULL,
#endif
    };
    if ((size_t)backend >= COUNT_OF(backends))
        return FAIL(SCREE_ERROR_ARGUMENT, "there is no back end %u", (unsigned)backend);
    if (!backends[backend] && backend == SCREE_BACKEND_D3D12)
        return FAIL(SCREE_ERROR_UNSUPPORTED, "Direct3D 12 exists only on Windows");
    *out = backends[backend];
    return *out ? SCREE_OK : FAIL(SCREE_ERROR_UNSUPPORTED, "this build of Scree was made without that back end");
}

ScreeResult scree_device_list(ScreeBackend backend, ScreeDeviceInfo *infos, uint32_t capacity, uint32_t *count) {
    const Backend *found;
    *count = 0;
    TRY(find_backend(backend, &found));
    return found->list(infos, capacity, count);
}

ScreeResult device_require(const ScreeDevice *device, ScreeCapabilities needed) {
    ScreeCapabilities missing = needed & ~device->info.capabilities;
    if (!missing)
        return SCREE_OK;
    if (missing >> COUNT_OF(capability_names))
        return FAIL(SCREE_ERROR_ARGUMENT, "unknown capabilities 0x%x", missing);
    error_set("%s lacks", device->info.name);
    for (uint32_t bit = 0; missing >> bit; bit++)
        if (missing >> bit & 1)
            error_set("%s %s%s", scree_error_message(), capability_names[bit], missing >> bit > 1 ? "," : "");
    return SCREE_ERROR_UNSUPPORTED;
}

static void keep_validation_message(void *user, const char *message) {
    ScreeDevice *device = user;
    log_warning(&device->logger, "validation: %s", message);
    lock_acquire(device->message_lock);
    if (!device->message[0])
        snprintf(device->message, sizeof device->message, "%s", message);
    lock_release(device->message_lock);
}

ScreeResult device_check_validation(ScreeDevice *device) {
    lock_acquire(device->message_lock);
    ScreeResult result = device->message[0] ? FAIL(SCREE_ERROR_DEVICE, "validation: %s", device->message) : SCREE_OK;
    device->message[0] = '\0';
    lock_release(device->message_lock);
    return result;
}

/* A machine that simply has no GPU gets a reason, but no warning. */
static void report_findings(ScreeDevice *device, uint32_t index, const Findings *findings) {
    bool is_software = device->info.kind == SCREE_DEVICE_SOFTWARE;
    bool is_last_resort = is_software && index == 0 && findings->problems[0];
    const char *reason = index                           ? "it was chosen over the first device"
                         : is_last_resort                ? findings->problems
                         : adapters_user_lists_drivers() ? "no driver in VK_DRIVER_FILES or VK_ICD_FILENAMES has a GPU"
                                                         : "no driver for a GPU was found";
    if (is_software)
        snprintf(device->software_reason, sizeof device->software_reason, "%s", reason);
    if (is_last_resort)
        log_warning(&device->logger, "drawing in software: %s", reason);
    if (findings->warning[0] && !strstr(device->software_reason, findings->warning))
        log_warning(&device->logger, "%s", findings->warning);
}

static ScreeResult open_gpu(ScreeDevice *device, const ScreeDeviceDesc *desc) {
    Findings findings = {0};
    GpuDesc gpu_desc = {.index = desc->index, .disabled = desc->disabled, .findings = &findings};
    if (desc->validate)
        gpu_desc.validation = (Validation){keep_validation_message, device};
    MappedFile cache = {0};
    if (desc->pipeline_cache_path && file_map(desc->pipeline_cache_path, &cache) == SCREE_OK)
        gpu_desc.pipeline_cache = pipeline_cache_open(&cache, &device->cache_checksum);
    ScreeResult result = device->backend->open(&gpu_desc, &device->info, &device->gpu);
    file_unmap(&cache);
    if (result == SCREE_OK)
        report_findings(device, desc->index, &findings);
    return result;
}

static ScreeResult init_device(ScreeDevice *device, const ScreeDeviceDesc *desc) {
    device->process = process_id();
    TRY(CHECK_RESERVED(desc));
    device->logger = desc->logger;
    device->validates = desc->validate;
    device->frames_in_flight = desc->frames_in_flight ? desc->frames_in_flight : 2;
    if (device->frames_in_flight > SCREE_MAX_FRAMES_IN_FLIGHT)
        return FAIL(SCREE_ERROR_LIMIT, "%u frames in flight; the most is %d", device->frames_in_flight,
                    SCREE_MAX_FRAMES_IN_FLIGHT);
    objects_init(device);
    TRY(find_backend(desc->backend, &device->backend));
    TRY(lock_create(&device->lock));
    TRY(lock_create(&device->table_lock));
    TRY(lock_create(&device->message_lock));
    TRY(open_gpu(device, desc));
    TRY(device_require(device, desc->required));
    if (desc->pipeline_cache_path) {
        size_t bytes = strlen(desc->pipeline_cache_path) + 1;
        TRY(ALLOCATE(device->cache_path, bytes));
        memcpy(device->cache_path, desc->pipeline_cache_path, bytes);
    }
    return SCREE_OK;
}

ScreeResult scree_device_create(const ScreeDeviceDesc *desc, ScreeDevice **out) {
    TRY(ALLOCATE(*out, 1));
    ScreeResult result = init_device(*out, desc);
    if (result != SCREE_OK) {
        scree_device_destroy(*out);
        *out = NULL;
    }
    return result;
}

static void close_gpu(ScreeDevice *device) {
    if (device->submitted)
        device_note_loss(device, device->backend->wait(device->gpu, device->submitted));
    if (device->cache_path && !device->lost && pipeline_cache_save(device) != SCREE_OK)
        log_warning(&device->logger, "%s: pipelines were not kept: %s", device->cache_path, scree_error_message());
    for (DeviceFrame *frame = device->frames; frame < device->frames + COUNT_OF(device->frames); frame++) {
        for (size_t i = 0; i < frame->lists.count; i++)
            commands_destroy(frame->lists.items[i]);
        free((void *)frame->lists.items);
    }
    objects_destroy_all(device);
    device->backend->close(device->gpu);
}

void scree_device_destroy(ScreeDevice *device) {
    if (!device || device_is_inherited(device))
        return;
    if (device->gpu)
        close_gpu(device);
    free(device->table);
    free(device->staging.items);
    free((void *)device->submission.items);
    free(device->cache_path);
    lock_destroy(device->message_lock);
    lock_destroy(device->lock);
    lock_destroy(device->table_lock);
    free(device);
}

bool device_validates(const ScreeDevice *device) {
    return device->validates;
}

const ScreeDeviceInfo *scree_device_info(const ScreeDevice *device) {
    return &device->info;
}

const char *scree_device_software_reason(const ScreeDevice *device) {
    return device->software_reason[0] ? device->software_reason : NULL;
}
