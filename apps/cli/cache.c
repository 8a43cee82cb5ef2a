#include "cache.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool cache_find_folder(const Options *options, char folder[PATH_BYTES]) {
    if (options->cache && strcmp(options->cache, "off") == 0)
        return false;
    if (options->cache)
        snprintf(folder, PATH_BYTES, "%s", options->cache);
    else if (!system_user_cache_folder(folder))
        return false;
    if (system_make_folders(folder, true))
        return true;
    console_line("warning: %s: going on without a cache: %s", folder, strerror(errno));
    return false;
}
