/* Shared libraries loaded at run time. */
#ifndef SCREE_BASE_LIBRARY_H
#define SCREE_BASE_LIBRARY_H

#include "base/error.h"

typedef void (*LibraryFunction)(void);

/* A function of the library that `name` gives as a file name or a path. The library stays loaded for good, since
 * graphics drivers leave threads and exit handlers behind. */
ScreeResult library_function(const char *name, const char *function, LibraryFunction *out);

/* Keeps each library that is loaded now, and has `function`, loaded for good. POSIX only. */
void library_keep_all_with(const char *function);

#endif
