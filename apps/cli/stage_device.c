/* Opens a stage's device, and opens it again when it is lost. */
#include "cache.h"
#include "stage.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_SETBACKS = 4,
    RESET_SECONDS = 3, /* that a driver may need before it opens a device again */
};

static ScreeResult create_device(const Options *options, Stage *stage) {
    char pipelines[PATH_BYTES + 32];
    snprintf(pipelines, sizeof pipelines, "%s/scree-pipelines.bin", stage->cache_folder);
    ScreeDeviceDesc device = {
        .backend = (ScreeBackend)options->backend,
        .index = options->device == ANY_DEVICE ? 0 : options->device,
        .required = (options->raster == SCREE_RASTER_MESH ? SCREE_CAN_MESH_SHADERS : 0) |
                    (options->tier == TIER_FULL ? SCREE_FULL_TIER : 0),
        .disabled = options->tier == TIER_PORTABLE ? SCREE_FULL_TIER : 0,
        .validate = options->validate,
        .logger = console_logger(),
        .pipeline_cache_path = *stage->cache_folder ? pipelines : NULL,
    };
    return scree_device_create(&device, &stage->device);
}

Status stage_open_device(const Options *options, Stage *stage) {
    *stage = (Stage){.name = options->file};
    if (!cache_find_folder(options, stage->cache_folder))
        stage->cache_folder[0] = '\0';
    return check(create_device(options, stage), stage->name);
}

void stage_report_device(const Stage *stage) {
    const ScreeDeviceInfo *info = scree_device_info(stage->device);
    if (info->kind == SCREE_DEVICE_SOFTWARE)
        console_line("drawing in software with %s, which is far slower than a GPU", info->name);
}

/* If the GPU has gone, its index names another device, which would draw other pixels or take hours. */
static bool reopen_device(const Options *options, Stage *stage, const char *name) {
    if (create_device(options, stage) == SCREE_OK && strcmp(scree_device_info(stage->device)->name, name) == 0)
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
    while (!reopen_device(options, stage, lost.name)) {
        if (++stage->setbacks >= MAX_SETBACKS)
            return FAIL("%s: %s was lost, and does not open again", stage->name, lost.name);
        system_sleep(RESET_SECONDS);
    }
    return stage->scene ? stage_open_renderer(options, stage) : STATUS_DONE;
}
