#include "support/heap.h"

#include <stddef.h>

_Atomic uint64_t allocation_count, failing_allocation;

void *__real_malloc(size_t size), *__real_calloc(size_t count, size_t size), *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    return ++allocation_count == failing_allocation ? NULL : __real_malloc(size);
}
void *__wrap_calloc(size_t count, size_t size) {
    return ++allocation_count == failing_allocation ? NULL : __real_calloc(count, size);
}
void *__wrap_realloc(void *old, size_t size) {
    return ++allocation_count == failing_allocation ? NULL : __real_realloc(old, size);
}
