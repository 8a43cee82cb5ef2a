/* Counts allocations, and makes them fail. Link test_heap. An allocation is a call of malloc, calloc or realloc, or one
 * of mmap or pthread_create by the program. */
#ifndef SCREE_TESTS_HEAP_H
#define SCREE_TESTS_HEAP_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

extern _Atomic uint64_t allocation_count;

/* The allocation that brings the count to this fails, unless it is zero. With `heap_stays_full`, so do all after it. */
extern _Atomic uint64_t failing_allocation;
extern atomic_bool heap_stays_full;

/* Counts calls from shared libraries too, and so operator new, except under AddressSanitizer, which has its own.
 * Graphics drivers do not survive that. */
extern atomic_bool heap_covers_libraries;

/* Blocks and mappings, whoever asked for them. Only differences mean something. */
extern _Atomic int64_t live_block_count;

#endif
