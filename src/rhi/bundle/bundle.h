/* The libraries that come with Scree and are opened at run time: the Vulkan loader, lavapipe and wgpu-native.
 * cmake/Bundle.cmake makes them. A build against a system's packages has no bundle. */
#ifndef SCREE_RHI_BUNDLE_BUNDLE_H
#define SCREE_RHI_BUNDLE_BUNDLE_H

#include "base/library.h"

/* As library_function, but a `file` that is not an absolute path lies in the bundle. */
ScreeResult bundle_function(const char *file, const char *function, LibraryFunction *out);

/* While this is on, the bundle's loader also finds its lavapipe, for the instances that this thread creates. */
void bundle_offer_lavapipe(bool on);

#endif
