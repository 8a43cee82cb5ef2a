/* The build defines LOADER_FILE and LAYER_FILE, the bundle's names for them, which may be empty. */
#include "rhi/bundle/hooks.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char folder[PATH_MAX];
static _Thread_local bool offers_lavapipe;

/* Runs as the library loads, since its path may be relative to a working folder that changes later. */
__attribute__((constructor)) static void find_folder(void) {
    Dl_info self;
    char *slash = dladdr(folder, &self) && realpath(self.dli_fname, folder) ? strrchr(folder, '/') : NULL;
    *(slash ? slash + 1 : folder) = '\0';
}

const char *scree_hook_folder(void) {
    return folder;
}

void scree_hook_offer_lavapipe(bool on) {
    offers_lavapipe = on;
}

/* Puts the bundle's manifest after those that the user lists. The loader is done with one list before it asks for the
 * next. */
static char *with_manifests(const char *name, char *value) {
    static _Thread_local char list[4 * BUNDLE_PATH_BYTES];
    bool adds_layer = strcmp(name, "VK_ADD_LAYER_PATH") == 0;
    if (!adds_layer && !(offers_lavapipe && strcmp(name, "VK_ADD_DRIVER_FILES") == 0))
        return value;
    char manifest[BUNDLE_PATH_BYTES];
    snprintf(manifest, sizeof manifest, "%s%s", folder, adds_layer ? "validation.json" : "lavapipe.json");
    if (access(manifest, F_OK) != 0) /* an installation may leave it out, and the loader would report an error */
        return value;
    int length = snprintf(list, sizeof list, "%s%s%s", value ? value : "", value && *value ? ":" : "", manifest);
    return (size_t)length < sizeof list ? list : value;
}

char *scree_hook_getenv(const char *name) {
    return with_manifests(name, getenv(name));
}

char *scree_hook_secure_getenv(const char *name) {
    return with_manifests(name, secure_getenv(name));
}

static void *open_bundled(const char *file, int flags) {
    char path[BUNDLE_PATH_BYTES];
    snprintf(path, sizeof path, "%s%s", folder, file);
    return dlopen(path, flags);
}

void *scree_hook_dlopen(const char *name, int flags) {
    if (name && strcmp(name, "libvulkan.so.1") == 0 && LOADER_FILE[0])
        return open_bundled(LOADER_FILE, flags);
    void *library = dlopen(name, flags);
    /* A manifest that the user lists, such as conda's, may name the layer without a path and off the search path. */
    if (!library && name && strcmp(name, "libVkLayer_khronos_validation.so") == 0 && LAYER_FILE[0])
        return open_bundled(LAYER_FILE, flags);
    return library;
}
