/* A program with its own builds of libraries that Scree uses too. Each must keep to its own, and the environment must
 * stay as it was. Its argument is a model. */
#include "stand_ins.h"

#include <scree/scree.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern char **environ;

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "host: expected %s; Scree's last error: %s\n", what, scree_error_message());
        exit(1);
    }
}

static uint64_t hash_environment(void) {
    uint64_t hash = 0;
    for (char **entry = environ; *entry; entry++)
        for (const char *letter = *entry; *letter; letter++)
            hash = hash * 31 + (unsigned char)*letter;
    return hash;
}

static ScreeResult try_backend(ScreeBackend backend) {
    ScreeDevice *device;
    ScreeResult result = scree_device_create(&(ScreeDeviceDesc){.backend = backend, .validate = true}, &device);
    if (result == SCREE_OK)
        require(scree_device_wait_idle(device) == SCREE_OK, "a working device");
    scree_device_destroy(device);
    return result;
}

int main(int count, char **arguments) {
    require(count == 2, "a model");
    uint64_t environment = hash_environment();
    require(has_own_libraries(), "its own libraries at the start");

    ScreeAsset *asset;
    require(scree_asset_open(arguments[1], NULL, &asset) == SCREE_OK, "the model to cook");
    scree_asset_destroy(asset);
    require(try_backend(SCREE_BACKEND_VULKAN) == SCREE_OK, "a Vulkan device");
    require(try_backend(SCREE_BACKEND_WEBGPU) == SCREE_OK || strstr(scree_error_message(), "without that back end"),
            "a WebGPU device");

    require(has_own_libraries(), "its own libraries at the end");
    require(hash_environment() == environment, "its environment to stay as it was");
    return 0;
}
