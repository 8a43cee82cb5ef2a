/* Storage for more bytes than memory holds. Blobs stay on the heap up to a limit, and from there go to temporary files.
 * Those have no names, so they vanish however the process ends. All but create and destroy are safe on any thread. */
#ifndef SCREE_BASE_SPILL_H
#define SCREE_BASE_SPILL_H

#include "base/error.h"

typedef struct Spill Spill;

/* All zero is empty. */
typedef struct Blob {
    uint8_t *bytes; /* NULL if it is in a file */
    uint64_t offset, size;
} Blob;

/* Files are made in `folder`, or with NULL in the system's folder for large temporary files, and only when needed. */
ScreeResult spill_create(const char *folder, uint64_t memory_bytes, Spill **out);

/* Drop every blob first. */
void spill_destroy(Spill *spill);

/* Copies the bytes. A failure to write names the folder. */
ScreeResult spill_put(Spill *spill, const void *bytes, size_t size, Blob *out);

/* The two halves of spill_put, for a blob that is filled in pieces or changed. Read only what was written. */
ScreeResult spill_reserve(Spill *spill, size_t size, Blob *out);
ScreeResult spill_write(const Spill *spill, Blob blob, uint64_t offset, const void *bytes, size_t size);

ScreeResult spill_read(const Spill *spill, Blob blob, uint64_t offset, void *bytes, size_t size);

/* Frees the blob's space for later ones, and empties it. */
void spill_drop(Spill *spill, Blob *blob);

#endif
