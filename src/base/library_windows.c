#include "base/library.h"

#include "base/wide_windows.h"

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
