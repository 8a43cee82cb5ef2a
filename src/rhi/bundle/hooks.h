/* libscree-hooks.so, which lies in the bundle. The Vulkan loader takes further layers and drivers only from environment
 * variables, and wgpu opens the loader by its common name. So that the process's environment and search path can stay
 * as they are, the bundle's copies of those two call these functions in place of the C library's. */
#ifndef SCREE_RHI_BUNDLE_HOOKS_H
#define SCREE_RHI_BUNDLE_HOOKS_H

#include <stdbool.h>

#define HOOK __attribute__((visibility("default")))

enum {
    BUNDLE_PATH_BYTES = 4096 + 256
};

HOOK char *scree_hook_getenv(const char *name);
HOOK char *scree_hook_secure_getenv(const char *name);
HOOK void *scree_hook_dlopen(const char *name, int flags);

/* The bundle's absolute path, with a final slash. */
HOOK const char *scree_hook_folder(void);
HOOK void scree_hook_offer_lavapipe(bool on);

#endif
