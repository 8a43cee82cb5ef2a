#include "base/library.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

ScreeResult library_function(const char *name, const char *function, LibraryFunction *out) {
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    void *address = library ? dlsym(library, function) : NULL;
    memcpy((void *)out, (const void *)&address, sizeof *out); /* ISO C has no cast from data to code */
    return address ? SCREE_OK : FAIL(SCREE_ERROR_UNSUPPORTED, "%s", dlerror());
}

void environment_set_default(const char *name, const char *value) {
    setenv(name, value, 0);
}
