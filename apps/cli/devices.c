#include "commands.h"
#include "formats.h"

static const char *const backend_names[] = {[SCREE_BACKEND_VULKAN] = "vulkan",
                                            [SCREE_BACKEND_NULL] = "null",
                                            [SCREE_BACKEND_WEBGPU] = "webgpu",
                                            [SCREE_BACKEND_D3D12] = "d3d12"};

static const char *const kind_names[] = {
    [SCREE_DEVICE_OTHER] = "other",
    [SCREE_DEVICE_DISCRETE] = "discrete",
    [SCREE_DEVICE_INTEGRATED] = "integrated",
    [SCREE_DEVICE_SOFTWARE] = "software",
};

static json_t *device_to_json(uint32_t index, const ScreeDeviceInfo *info) {
    ScreeCapabilities can = info->capabilities;
    /* clang-format off */
    return json_pack("{sI ss ss ss ss sI sI s{sb sb sb sb sb sb sb}}",
                     "index", (json_int_t)index,
                     "name", info->name,
                     "kind", kind_names[info->kind],
                     "backend", backend_names[info->backend],
                     "driver", info->driver,
                     "memory_bytes", (json_int_t)info->limits.memory_bytes,
                     "max_size", (json_int_t)info->limits.max_texture_size,
                     "capabilities",
                         "atomics_64", (can & SCREE_CAN_ATOMICS_64) != 0,
                         "subgroups", (can & SCREE_CAN_SUBGROUPS) != 0,
                         "mesh_shaders", (can & SCREE_CAN_MESH_SHADERS) != 0,
                         "indirect_count", (can & SCREE_CAN_INDIRECT_COUNT) != 0,
                         "timestamps", (can & SCREE_CAN_TIMESTAMPS) != 0,
                         "fragment_stores", (can & SCREE_CAN_FRAGMENT_STORES) != 0,
                         "placed_resources", (can & SCREE_CAN_PLACE_RESOURCES) != 0);
    /* clang-format on */
}

static void print_devices(json_t *devices) {
    for (size_t i = 0; i < json_array_size(devices); i++) {
        if (i)
            putchar('\n');
        print_fields(json_array_get(devices, i));
    }
}

Status command_devices(const Options *options) {
    ScreeDeviceInfo infos[64];
    uint32_t count = 0;
    TRY(check(scree_device_list((ScreeBackend)options->backend, infos, COUNT_OF(infos), &count), NULL));
    json_t *devices = json_array();
    for (uint32_t i = 0; i < count && i < COUNT_OF(infos); i++) {
        if (json_array_append_new(devices, device_to_json(i, &infos[i])) != 0) {
            json_decref(devices);
            return FAIL("out of memory");
        }
    }
    return print_result(devices, options->json, print_devices);
}
