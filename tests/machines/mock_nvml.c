/* NVIDIA's management library, for the GPUs in MOCK_NVML: each is a UUID and a semicolon, or "-;" for one that the
 * process may not open. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)

enum {
    SUCCESS = 0,
    NO_PERMISSION = 4
};

static char *gpus(void) {
    char *list = getenv("MOCK_NVML");
    return list ? list : "";
}

int nvmlInit_v2(void) {
    return SUCCESS;
}

int nvmlShutdown(void) {
    return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
    *count = 0;
    for (const char *letter = gpus(); *letter; letter++)
        *count += *letter == ';';
    return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, char **gpu) {
    for (*gpu = gpus(); index && **gpu; ++*gpu)
        index -= **gpu == ';';
    return **gpu == '-' ? NO_PERMISSION : SUCCESS;
}

int nvmlDeviceGetName(const char *gpu, char *name, unsigned capacity) {
    snprintf(name, capacity, "NVIDIA H100");
    return SUCCESS;
}

int nvmlDeviceGetUUID(const char *gpu, char *uuid, unsigned capacity) {
    snprintf(uuid, capacity, "GPU-%.*s", (int)strcspn(gpu, ";"), gpu);
    return SUCCESS;
}
