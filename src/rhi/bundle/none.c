/* A build against a system's packages, whose loader finds its own drivers and layers. */
#include "rhi/bundle/bundle.h"

ScreeResult bundle_function(const char *file, const char *function, LibraryFunction *out) {
    return library_function(file, function, out);
}

void bundle_offer_lavapipe(bool on) {
    (void)on;
}
