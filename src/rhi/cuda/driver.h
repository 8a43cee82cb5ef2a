/* The part of CUDA's driver API that we call, declared here so that building needs no toolkit. */
#ifndef SCREE_RHI_CUDA_DRIVER_H
#define SCREE_RHI_CUDA_DRIVER_H

#include "base/error.h"

enum {
    CUDA_HANDLE_OPAQUE_FD = 1,
    CUDA_MEMORY_DEDICATED = 1,
};

/* CUDA_EXTERNAL_MEMORY_HANDLE_DESC */
typedef struct CudaImportDesc {
    int type;
    union {
        int descriptor;
        const void *others[2];
    } handle;
    uint64_t size_bytes;
    unsigned flags, reserved[16];
} CudaImportDesc;

/* CUDA_EXTERNAL_MEMORY_BUFFER_DESC */
typedef struct CudaMapDesc {
    uint64_t offset_bytes, size_bytes;
    unsigned flags, reserved[16];
} CudaMapDesc;

/* Each returns a CUresult. */
typedef struct CudaDriver {
    int (*init)(unsigned flags);
    int (*describe_error)(int result, const char **text);
    int (*count_devices)(int *count);
    int (*get_device)(int *device, int ordinal);
    int (*get_uuid)(uint8_t uuid[16], int device);
    int (*retain_context)(void **context, int device);
    int (*release_context)(int device);
    int (*push_context)(void *context);
    int (*pop_context)(void **context);
    int (*synchronize)(void);
    int (*import_memory)(void **memory, const CudaImportDesc *desc); /* takes the descriptor, if it succeeds */
    int (*map_memory)(uint64_t *address, void *memory, const CudaMapDesc *desc);
    int (*destroy_memory)(void *memory);
    int (*allocate)(uint64_t *address, size_t size_bytes);
    int (*free)(uint64_t address);
    int (*copy)(uint64_t to, uint64_t from, size_t size_bytes);
    int (*copy_to_host)(void *to, uint64_t from, size_t size_bytes);
} CudaDriver;

/* Loads libcuda and starts it. */
ScreeResult cuda_driver_load(CudaDriver *out);

/* `doing` finishes the sentence "CUDA could not ...". */
ScreeResult cuda_check(const CudaDriver *driver, int result, const char *doing);

/* The ordinal and the CUdevice of the GPU that has this UUID. */
ScreeResult cuda_find_gpu(const CudaDriver *driver, const uint8_t uuid[16], uint32_t *ordinal, int *device);

#endif
