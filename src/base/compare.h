/* Ascending order, for qsort and bsearch. */
#ifndef SCREE_BASE_COMPARE_H
#define SCREE_BASE_COMPARE_H

#include <stdint.h>

static inline int compare_u32(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static inline int compare_u64(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

#endif
