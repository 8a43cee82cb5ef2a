#include "commands.h"
#include "formats.h"

#include <stdio.h>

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

/* In the usual groups of 8, 4, 4, 4 and 12 digits, or empty if it is all zero. */
static void format_uuid(const uint8_t uuid[16], char text[40]) {
    bool is_known = false;
    char *end = text;
    for (int i = 0; i < 16; i++) {
        end += snprintf(end, 4, "%s%02x", i == 4 || i == 6 || i == 8 || i == 10 ? "-" : "", uuid[i]);
        is_known |= uuid[i] != 0;
    }
    if (!is_known)
        text[0] = '\0';
}

static void report_device(Report *report, uint32_t index, const ScreeDeviceInfo *info) {
    ScreeCapabilities can = info->capabilities;
    char uuid[40];
    format_uuid(info->uuid, uuid);
    report_begin_object(report, NULL);
    report_integer(report, "index", index);
    report_text(report, "name", info->name);
    report_text(report, "kind", kind_names[info->kind]);
    report_text(report, "backend", backend_names[info->backend]);
    report_text(report, "driver", info->driver);
    report_text(report, "uuid", uuid);
    report_text(report, "pci_address", info->pci_address);
    report_integer(report, "memory_bytes", info->limits.memory_bytes);
    report_integer(report, "max_size", info->limits.max_texture_size);
    report_begin_object(report, "capabilities");
    report_flag(report, "atomics_64", can & SCREE_CAN_ATOMICS_64);
    report_flag(report, "subgroups", can & SCREE_CAN_SUBGROUPS);
    report_flag(report, "mesh_shaders", can & SCREE_CAN_MESH_SHADERS);
    report_flag(report, "indirect_count", can & SCREE_CAN_INDIRECT_COUNT);
    report_flag(report, "timestamps", can & SCREE_CAN_TIMESTAMPS);
    report_flag(report, "fragment_stores", can & SCREE_CAN_FRAGMENT_STORES);
    report_flag(report, "placed_resources", can & SCREE_CAN_PLACE_RESOURCES);
    report_end_object(report);
    report_end_object(report);
}

Status command_devices(const Options *options) {
    ScreeDeviceInfo infos[64];
    uint32_t count = 0;
    TRY(check(scree_device_list((ScreeBackend)options->backend, infos, COUNT_OF(infos), &count), NULL));
    Report *report = report_create();
    report_begin_list(report, NULL);
    for (uint32_t i = 0; i < count && i < COUNT_OF(infos); i++)
        report_device(report, i, &infos[i]);
    report_end_list(report);
    return print_result(report, options->json);
}
