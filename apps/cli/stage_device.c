/* Opens a stage's device, and opens it again when it is lost. */
#include "cache.h"
#include "stage.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DEVICES = 64,
    MAX_SETBACKS = 4,
    RESET_SECONDS = 3, /* that a driver may need before it opens a device again */
};

static const char software_remark[] = "drawing in software";

/* stage_report_device makes that remark, with the reason. */
static void warn_unless_of_software(void *user, const char *message) {
    (void)user;
    ScreeLogger console = console_logger();
    if (strncmp(message, software_remark, strlen(software_remark)) != 0)
        console.warn(console.user, message);
}

static uint32_t index_in(const Options *options) {
    return options->device == ANY_DEVICE ? 0 : options->device;
}

static ScreeResult create_device(const Options *options, uint32_t index, Stage *stage) {
    char pipelines[PATH_BYTES + 32];
    snprintf(pipelines, sizeof pipelines, "%s/scree-pipelines.bin", stage->cache_folder);
    ScreeDeviceDesc device = {
        .backend = (ScreeBackend)options->backend,
        .index = index,
        .required = (options->raster == SCREE_RASTER_MESH ? SCREE_CAN_MESH_SHADERS : 0) |
                    (options->tier == TIER_FULL ? SCREE_FULL_TIER : 0),
        .disabled = options->tier == TIER_PORTABLE ? SCREE_FULL_TIER : 0,
        .validate = options->validate,
        .logger = {.warn = warn_unless_of_software},
        .pipeline_cache_path = *stage->cache_folder ? pipelines : NULL,
    };
    return scree_device_create(&device, &stage->device);
}

Status stage_open_device(const Options *options, Stage *stage) {
    *stage = (Stage){.name = options->file};
    if (!cache_find_folder(options, stage->cache_folder))
        stage->cache_folder[0] = '\0';
    return check(create_device(options, index_in(options), stage), stage->name);
}

void stage_report_device(const Stage *stage) {
    const char *reason = scree_device_software_reason(stage->device);
    if (reason)
        console_line("%s with %s, which is far slower than a GPU: %s", software_remark,
                     scree_device_info(stage->device)->name, reason);
}

static bool is_same_device(const ScreeDeviceInfo *a, const ScreeDeviceInfo *b) {
    return memcmp(a->uuid, b->uuid, sizeof a->uuid) == 0 && strcmp(a->pci_address, b->pci_address) == 0 &&
           strcmp(a->name, b->name) == 0;
}

/* The search starts at the index that was asked for, in case the driver does not tell its GPUs apart. */
static bool find_device(const Options *options, const ScreeDeviceInfo *wanted, uint32_t *index) {
    ScreeDeviceInfo infos[MAX_DEVICES];
    uint32_t count;
    if (scree_device_list((ScreeBackend)options->backend, infos, MAX_DEVICES, &count) != SCREE_OK)
        return false;
    count = count < MAX_DEVICES ? count : MAX_DEVICES;
    for (uint32_t i = 0; i < count; i++) {
        *index = (index_in(options) + i) % count;
        if (is_same_device(&infos[*index], wanted))
            return true;
    }
    return false;
}

/* A GPU that goes shifts the indices of the rest. Another device may be another job's, or take hours. */
static bool reopen_device(const Options *options, Stage *stage, const ScreeDeviceInfo *lost) {
    uint32_t index;
    stage->device = NULL;
    if (find_device(options, lost, &index) && create_device(options, index, stage) == SCREE_OK &&
        is_same_device(scree_device_info(stage->device), lost))
        return true;
    scree_device_destroy(stage->device);
    stage->device = NULL;
    return false;
}

Status stage_recover(const Options *options, Stage *stage) {
    const ScreeDeviceInfo lost = *scree_device_info(stage->device);
    if (++stage->setbacks >= MAX_SETBACKS)
        return FAIL("%s: %s was lost again and again, with no progress in between", stage->name, lost.name);
    console_line("warning: %s: %s was lost; opening it again", stage->name, lost.name);
    stage_close_renderer(stage);
    scree_device_destroy(stage->device);
    while (!reopen_device(options, stage, &lost)) {
        if (++stage->setbacks >= MAX_SETBACKS)
            return FAIL("%s: %s was lost, and does not open again", stage->name, lost.name);
        system_sleep(RESET_SECONDS);
    }
    return stage->scene ? stage_open_renderer(options, stage) : STATUS_DONE;
}
