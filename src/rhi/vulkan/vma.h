/* Vulkan and its memory allocator, with every function loaded at run time. */
#ifndef SCREE_RHI_VULKAN_VMA_H
#define SCREE_RHI_VULKAN_VMA_H

#define VK_NO_PROTOTYPES
#define VMA_STATIC_VULKAN_FUNCTIONS 0
#define VMA_DYNAMIC_VULKAN_FUNCTIONS 1
#define VMA_VULKAN_VERSION 1003000
#define VMA_STATS_STRING_ENABLED 0
#include <vk_mem_alloc.h>

#endif
