#include "rhi/bundle/bundle.h"

#include "rhi/bundle/hooks.h"

#include <stdio.h>

#ifdef SCREE_HAS_BUNDLE

ScreeResult bundle_function(const char *file, const char *function, LibraryFunction *out) {
    char path[BUNDLE_PATH_BYTES];
    snprintf(path, sizeof path, "%s%s", file[0] == '/' ? "" : scree_hook_folder(), file);
    return library_function(path, function, out);
}

void bundle_offer_lavapipe(bool on) {
    scree_hook_offer_lavapipe(on);
}

#else /* a system's loader finds its own drivers and layers */

ScreeResult bundle_function(const char *file, const char *function, LibraryFunction *out) {
    return library_function(file, function, out);
}

void bundle_offer_lavapipe(bool on) {
    (void)on;
}

#endif
