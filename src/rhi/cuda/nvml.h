/* NVIDIA's management library, which comes with the driver. It lists the GPUs that CUDA would, including any that
 * Vulkan does not. Unlike starting CUDA, asking it leaves the process free to fork. */
#ifndef SCREE_RHI_CUDA_NVML_H
#define SCREE_RHI_CUDA_NVML_H

#include "rhi/survey.h"

/* Describes up to `capacity` of the GPUs that this process may open, in the order of their PCI addresses, by name and
 * UUID alone. Returns how many, which is 0 where the library is missing or fails. */
uint32_t nvml_list(GpuIdentity *out, uint32_t capacity);

#endif
