pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

scree_add_layer(rhi
    SOURCES barriers.c bindings.c buffer.c cache.c commands.c copies.c device.c draws.c format.c frame.c heap.c
            object.c pipeline.c reflect.c render_pass.c set.c staging.c swapchain.c table.c table_sync.c
            texture.c timer.c
            cuda/driver.c cuda/memory.c null/null.c
    LIBRARIES scree_base PkgConfig::xxhash)

if(WIN32)
    target_sources(scree_rhi PRIVATE
        d3d12/adapter.c d3d12/barriers.c d3d12/commands.c d3d12/copies.c d3d12/descriptors.c d3d12/device.c
        d3d12/draws.c d3d12/pipelines.c d3d12/resources.c d3d12/shaders.c d3d12/swapchain.c d3d12/targets.c)
    return()
endif()

find_path(SCREE_VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
find_path(SCREE_VMA_HEADERS vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)
target_sources(scree_rhi PRIVATE
    survey.c cuda/nvml.c cuda/visible.c
    vulkan/adapter.c vulkan/barriers.c vulkan/commands.c vulkan/device.c vulkan/export.c vulkan/identity.c
    vulkan/instance.c vulkan/limits.c vulkan/pipelines.c vulkan/resources.c vulkan/sets.c vulkan/surface.c
    vulkan/swapchain.c vulkan/vma.cpp)
target_include_directories(scree_rhi SYSTEM PRIVATE ${SCREE_VULKAN_HEADERS} ${SCREE_VMA_HEADERS})

include(bundle/bundle.cmake)
include(webgpu/webgpu.cmake)
