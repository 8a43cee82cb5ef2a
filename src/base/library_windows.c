#include "base/library.h"

#include "base/wide_windows.h"

#include <stdlib.h>

ScreeResult library_function(const char *name, const char *function, LibraryFunction *out) {
    /* Beside the program or in the system, but not in the working folder, which may hold anybody's files. */
    HMODULE library = LoadLibraryExW(wide_from_utf8(name).text, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    *out = library ? (LibraryFunction)GetProcAddress(library, function) : NULL;
    if (*out)
        return SCREE_OK;
    ScreeResult result = windows_fail(SCREE_ERROR_UNSUPPORTED, "load");
    error_prefix("%s", name);
    return result;
}

void environment_set_default(const char *name, const char *value) {
    if (!getenv(name))
        _wputenv_s(wide_from_utf8(name).text, wide_from_utf8(value).text);
}
