/* Counts calls of malloc, calloc and realloc from the library and the test, and makes one of them fail. Link test_heap.
 */
#ifndef SCREE_TESTS_HEAP_H
#define SCREE_TESTS_HEAP_H

#include <stdatomic.h>
#include <stdint.h>

extern _Atomic uint64_t allocation_count;

/* The call that brings the count to this returns NULL. */
extern _Atomic uint64_t failing_allocation;

#endif
