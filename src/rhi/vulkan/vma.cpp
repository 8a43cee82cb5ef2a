#define VMA_IMPLEMENTATION
#include "rhi/vulkan/vma.h"
