#include "reading.h"

#include "system.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

uint64_t bytes_in_mib(double mib) {
    return (uint64_t)ceil(fmin(mib, 1e9) * 1024 * 1024);
}

/* A folder in memory would defeat the limit, so it is the last resort. */
static const char *choose_temporary_folder(const char *preferred) {
    const char *const folders[] = {preferred, getenv("TMPDIR"), "/var/tmp", "/tmp"}, *writable = NULL;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!folders[i] || !system_can_write_in(folders[i]))
            continue;
        if (!system_is_in_memory(folders[i]))
            return folders[i];
        writable = writable ? writable : folders[i];
    }
    return writable;
}

Status reading_apply(const Options *options, const char *preferred, ScreeCookDesc *desc) {
    const char *named = options->temporary_folder;
    if (named && !system_can_write_in(named))
        return FAIL("%s: cannot write temporary files there: %s", named, strerror(errno));
    desc->root = options->root;
    desc->memory_bytes = bytes_in_mib(options->memory_mib);
    desc->temporary_folder = named ? named : choose_temporary_folder(preferred);
    return STATUS_DONE;
}
