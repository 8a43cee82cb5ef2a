/* Blocks that go back to the system when they are freed, if they are large. For what workers allocate: the C library
 * keeps a freed block for the thread that asked, so memory would grow with the number of cores. */
#ifndef SCREE_BASE_BULK_H
#define SCREE_BASE_BULK_H

#include "base/error.h"

typedef struct Bulk {
    uint8_t *bytes; /* aligned for any type */
    size_t size;
} Bulk;

/* The block is zeroed. Of a large one, only the parts that are touched take memory. */
ScreeResult bulk_allocate(size_t size, Bulk *out);

/* Accepts an all-zero block, which a failure leaves. */
void bulk_free(Bulk block);

#endif
