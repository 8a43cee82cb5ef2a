/* GPU memory that both a device and CUDA can use, so that a batch's images reach CUDA with no copy. It needs an NVIDIA
 * GPU on the Vulkan back end. The driver's libcuda is loaded at run time; the toolkit is not needed.
 *
 *     scree_cuda_allocate(cuda, count * image_bytes, &memory);
 *     scree_batch_draw(batch, &frame, cameras, count, &(ScreeBatchTargets){.depth.cuda = memory});
 *     kernel<<<grid, block, 0, stream>>>((const float *)memory->address);
 *     scree_cuda_release(memory);
 *
 * The memory belongs to the GPU's primary context, which CUDA's runtime and PyTorch use. No call changes the thread's
 * current context. A ScreeCuda belongs to its device's submitting thread; its memory may be used on any. */
#ifndef SCREE_CUDA_H
#define SCREE_CUDA_H

#include <scree/rhi.h>

typedef struct ScreeCuda ScreeCuda;

typedef struct ScreeCudaMemory {
    uint64_t address;    /* a CUdeviceptr, aligned to 256 bytes */
    uint64_t size_bytes; /* as asked for */
    /* The same bytes as a storage buffer, which may be longer. None past the device's max_buffer_bytes, which is just
     * under 4 GiB on NVIDIA's. */
    ScreeBuffer buffer;
    uint32_t ordinal; /* of its GPU, as cudaSetDevice counts */
    uint64_t reserved[4];
} ScreeCudaMemory;

/* The index in scree_device_list of the GPU that has this ordinal in CUDA. They are matched by UUID. */
SCREE_API ScreeResult scree_cuda_find_device(ScreeBackend backend, uint32_t ordinal, uint32_t *index);

/* Starts CUDA on the device's GPU. Fails with SCREE_ERROR_UNSUPPORTED, naming the cause, where that cannot be done. */
SCREE_API ScreeResult scree_cuda_create(ScreeDevice *device, ScreeCuda **out);
/* Destroy it before its device. Memory that was not released stays valid for CUDA until it is, and its
 * buffer goes with the device. */
SCREE_API void scree_cuda_destroy(ScreeCuda *cuda);

/* The contents are undefined. Released memory is used again, but only after a wait for all that the context's streams
 * have queued. Once the device's work on it is done, as after scree_batch_draw, any stream may use it. */
SCREE_API ScreeResult scree_cuda_allocate(ScreeCuda *cuda, uint64_t size_bytes, const ScreeCudaMemory **out);

/* CUDA's work on the memory may still be queued, on any stream; the device's must be done. While the ScreeCuda lives,
 * this never waits for the GPU. In a forked child it does nothing. */
SCREE_API void scree_cuda_release(const ScreeCudaMemory *memory);

/* Frees the released memory that is kept for reuse. Allocating does that too, for what has lain unused for a while. */
SCREE_API ScreeResult scree_cuda_trim(ScreeCuda *cuda);

/* These wait for the context's streams, and then copy part of the memory: to the host, or to new memory that has no
 * buffer. They work after the ScreeCuda is destroyed. */
SCREE_API ScreeResult scree_cuda_read(const ScreeCudaMemory *memory, uint64_t offset_bytes, uint64_t size_bytes,
                                      void *out);
SCREE_API ScreeResult scree_cuda_clone(const ScreeCudaMemory *memory, uint64_t offset_bytes, uint64_t size_bytes,
                                       const ScreeCudaMemory **out);

#endif
