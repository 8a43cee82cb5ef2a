/* The running process. */
#ifndef SCREE_BASE_PROCESS_H
#define SCREE_BASE_PROCESS_H

#include "base/error.h"

/* A forked child has another, and has neither its parent's threads nor the use of its drivers' objects. */
uint32_t process_id(void);

/* The machine's memory in bytes, or less if the process is confined to less. */
uint64_t process_memory_limit(void);

/* Closes a file descriptor that a driver gave out. */
void process_close_descriptor(int descriptor);

#endif
