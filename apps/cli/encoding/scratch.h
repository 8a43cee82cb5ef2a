/* Memory that an encoder keeps from one image to the next, since fresh pages cost as much as encoding does. */
#ifndef SCREE_CLI_SCRATCH_H
#define SCREE_CLI_SCRATCH_H

#include <stddef.h>

/* Zero it before the first use, and free `bytes` after the last. */
typedef struct Scratch {
    void *bytes;
    size_t capacity;
} Scratch;

/* At least `size` bytes of any content, or NULL with errno set. */
void *scratch_reserve(Scratch *scratch, size_t size);

#endif
