/* Several files in one input. Each but the first follows a line such as "--8<-- wall.mtl". */
#ifndef SCREE_TESTS_FUZZ_BUNDLE_H
#define SCREE_TESTS_FUZZ_BUNDLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct Span {
    const uint8_t *start;
    size_t size;
} Span;

/* The file of that name, or the first for NULL. Its start is NULL if there is none. */
Span bundle_find(Span bundle, const char *name);

#endif
