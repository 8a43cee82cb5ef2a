#include "scratch.h"

#include <errno.h>
#include <stdlib.h>

void *scratch_reserve(Scratch *scratch, size_t size) {
    if (size > scratch->capacity) {
        free(scratch->bytes);
        scratch->bytes = malloc(size);
        scratch->capacity = scratch->bytes ? size : 0;
    }
    if (!scratch->bytes)
        errno = ENOMEM;
    return scratch->bytes;
}
