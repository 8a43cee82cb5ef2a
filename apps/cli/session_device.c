/* Opens a session's device, and opens it again when it is lost. */
#include "cache.h"
#include "session.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_DEVICES = 64,
    MAX_RETRIES = 4,
    RESET_SECONDS = 3, /* how long a driver may need before the device opens again */
};

static const char software_notice[] = "drawing in software";

/* Drops the library's warning about software rendering: session_report_device prints its own, with the reason. */
static void warn_unless_of_software(void *user, const char *message) {
    (void)user;
    ScreeLogger console = console_logger();
    if (strncmp(message, software_notice, strlen(software_notice)) != 0)
        console.warn(console.user, message);
}

static uint32_t list_devices(const Options *options, ScreeDeviceInfo infos[MAX_DEVICES]) {
    uint32_t count;
    if (scree_device_list((ScreeBackend)options->backend, infos, MAX_DEVICES, &count) != SCREE_OK)
        return 0;
    return count < MAX_DEVICES ? count : MAX_DEVICES;
}

/* The ranks on a node take turns at the devices that are like the best one. */
static uint32_t index_in(const Options *options) {
    if (options->device != ANY_DEVICE)
        return options->device;
    ScreeDeviceInfo infos[MAX_DEVICES];
    uint32_t count = options->local_rank ? list_devices(options, infos) : 0, alike[MAX_DEVICES], alike_count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (infos[i].kind == infos[0].kind && infos[i].vendor_id == infos[0].vendor_id)
            alike[alike_count++] = i;
    return alike_count ? alike[options->local_rank % alike_count] : 0;
}

static ScreeResult create_device(const Options *options, uint32_t index, Session *session) {
    char pipelines[PATH_BYTES + 32];
    snprintf(pipelines, sizeof pipelines, "%s/scree-pipelines.bin", session->cache_folder);
    ScreeDeviceDesc device = {
        .backend = (ScreeBackend)options->backend,
        .index = index,
        .required = (options->raster == SCREE_RASTER_MESH ? SCREE_CAN_MESH_SHADERS : 0) |
                    (options->tier == TIER_FULL ? SCREE_FULL_TIER : 0),
        .disabled = options->tier == TIER_PORTABLE ? SCREE_FULL_TIER : 0,
        .validate = options->validate,
        .logger = {.warn = warn_unless_of_software},
        .pipeline_cache_path = *session->cache_folder ? pipelines : NULL,
    };
    return scree_device_create(&device, &session->device);
}

Status session_open_device(const Options *options, Session *session) {
    *session = (Session){.name = options->file};
    if (!cache_find_folder(options, session->cache_folder))
        session->cache_folder[0] = '\0';
    TRY(check(scree_jobs_create(&(ScreeJobsDesc){.threads = options->threads}, &session->jobs), session->name));
    return check(create_device(options, index_in(options), session), session->name);
}

void session_report_device(const Session *session) {
    const char *reason = scree_device_software_reason(session->device);
    if (reason)
        console_line("%s with %s, which is far slower than a GPU: %s", software_notice,
                     scree_device_info(session->device)->name, reason);
}

static bool is_same_device(const ScreeDeviceInfo *a, const ScreeDeviceInfo *b) {
    return memcmp(a->uuid, b->uuid, sizeof a->uuid) == 0 && strcmp(a->pci_address, b->pci_address) == 0 &&
           strcmp(a->name, b->name) == 0;
}

/* The search starts at the index that was asked for, in case the driver does not tell its GPUs apart. */
static bool find_device(const Options *options, const ScreeDeviceInfo *wanted, uint32_t *index) {
    ScreeDeviceInfo infos[MAX_DEVICES];
    uint32_t count = list_devices(options, infos), start = index_in(options);
    for (uint32_t i = 0; i < count; i++) {
        *index = (start + i) % count;
        if (is_same_device(&infos[*index], wanted))
            return true;
    }
    return false;
}

/* Reopens the same physical device, which is found by identity because indices shift when a GPU disappears. There is no
 * fallback: another device may belong to another job, or be hours slower. */
static bool reopen_device(const Options *options, Session *session, const ScreeDeviceInfo *lost) {
    uint32_t index;
    session->device = NULL;
    if (find_device(options, lost, &index) && create_device(options, index, session) == SCREE_OK &&
        is_same_device(scree_device_info(session->device), lost))
        return true;
    scree_device_destroy(session->device);
    session->device = NULL;
    return false;
}

Status session_recover(const Options *options, Session *session) {
    const ScreeDeviceInfo lost = *scree_device_info(session->device);
    if (++session->retries >= MAX_RETRIES)
        return FAIL("%s: %s was lost again and again, with no progress in between", session->name, lost.name);
    console_line("warning: %s: %s was lost; opening it again", session->name, lost.name);
    session_close_renderer(session);
    scree_device_destroy(session->device);
    while (!reopen_device(options, session, &lost)) {
        if (++session->retries >= MAX_RETRIES)
            return FAIL("%s: %s was lost, and does not open again", session->name, lost.name);
        system_sleep(RESET_SECONDS);
    }
    return session->scene ? session_open_renderer(options, session) : STATUS_DONE;
}
