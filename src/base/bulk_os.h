/* What bulk.c needs from the operating system. */
#ifndef SCREE_BASE_BULK_OS_H
#define SCREE_BASE_BULK_OS_H

#include <stddef.h>

/* Zeroed pages, or NULL. */
void *bulk_map(size_t size);
void bulk_unmap(void *bytes, size_t size);

#endif
