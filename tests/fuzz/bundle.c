#include "bundle.h"

#include <stdio.h>
#include <string.h>

#define MARK "\n--8<-- "

Span bundle_find(Span bundle, const char *name) {
    const uint8_t *start = bundle.start, *end = start + bundle.size;
    if (name) {
        char line[256];
        size_t length = (size_t)snprintf(line, sizeof line, MARK "%s\n", name);
        start = length < sizeof line ? memmem(start, bundle.size, line, length) : NULL;
        if (!start)
            return (Span){0};
        start += length;
    }
    const uint8_t *next = memmem(start, (size_t)(end - start), MARK, strlen(MARK));
    return (Span){start, (size_t)((next ? next : end) - start)};
}
