/* Shared libraries loaded at run time, and the environment variables that steer them. */
#ifndef SCREE_BASE_LIBRARY_H
#define SCREE_BASE_LIBRARY_H

#include "base/error.h"

typedef void (*LibraryFunction)(void);

/* A function of the library that `name` gives as a file name or a path. The library stays loaded for good, since
 * graphics drivers leave threads and exit handlers behind. */
ScreeResult library_function(const char *name, const char *function, LibraryFunction *out);

/* Sets a variable that is not set yet. No other thread may use the environment meanwhile. */
void environment_set_default(const char *name, const char *value);

#endif
