/* CUDA_VISIBLE_DEVICES and CUDA_DEVICE_ORDER, as the CUDA Programming Guide describes them under "CUDA Environment
 * Variables". For what that leaves open, such as repeated entries, this follows PyTorch's account of the driver. */
#ifndef SCREE_RHI_CUDA_VISIBLE_H
#define SCREE_RHI_CUDA_VISIBLE_H

#include "rhi/survey.h"

#define CUDA_HIDDEN UINT32_MAX

typedef struct CudaVisible {
    const char *list;              /* the variable's value; NULL if it is unset, and then the rest says nothing */
    uint32_t count;                /* of the list's valid entries */
    uint32_t places[MAX_ADAPTERS]; /* of each GPU in the list, or CUDA_HIDDEN, as for other vendors' GPUs */
    char warning[FINDING_BYTES];   /* if the list may not have the effect that its author meant */
} CudaVisible;

void cuda_find_visible(const GpuIdentity *gpus, uint32_t count, CudaVisible *out);

#endif
