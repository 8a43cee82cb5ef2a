/* What a batch needs to fill CUDA memory that is too large to have a buffer. */
#ifndef SCREE_RHI_CUDA_MEMORY_H
#define SCREE_RHI_CUDA_MEMORY_H

#include <scree/cuda.h>

/* Who allocated the memory. Fails unless that still lives, on this device. */
ScreeResult cuda_memory_owner(const ScreeCudaMemory *memory, const ScreeDevice *device, ScreeCuda **out);

/* Copies all of `from`, which must fit, and waits for that. */
ScreeResult cuda_memory_write(const ScreeCudaMemory *to, uint64_t offset_bytes, const ScreeCudaMemory *from);

#endif
