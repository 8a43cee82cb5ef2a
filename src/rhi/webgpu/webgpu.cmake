# The WebGPU back end, if wgpu-native is installed. The library is loaded at run time, not linked.
option(SCREE_WEBGPU "Build the WebGPU back end if wgpu-native is found" ON)
find_path(SCREE_WGPU_HEADERS wgpu.h PATH_SUFFIXES webgpu)
find_library(SCREE_WGPU_LIBRARY wgpu_native)
if(SCREE_WEBGPU AND SCREE_WGPU_HEADERS AND SCREE_WGPU_LIBRARY AND NOT CMAKE_CROSSCOMPILING)
    # Other versions lack some of the functions that we call.
    try_compile(wgpu_fits SOURCE_FROM_CONTENT fits.c "#include <functions.h>\nint main(void) { return 0; }\n" NO_CACHE
        CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${SCREE_WGPU_HEADERS};${CMAKE_CURRENT_LIST_DIR}")
endif()
if(NOT wgpu_fits)
    message(STATUS "Scree: no WebGPU back end, which needs wgpu-native 27")
    return()
endif()

target_sources(scree_rhi PRIVATE
    webgpu/commands.c webgpu/copies.c webgpu/device.c webgpu/instance.c webgpu/mirrors.c webgpu/passes.c
    webgpu/pipelines.c webgpu/resources.c webgpu/sets.c webgpu/shader_rewrite.c webgpu/shader_uses.c webgpu/swapchain.c)
target_include_directories(scree_rhi SYSTEM PRIVATE ${SCREE_WGPU_HEADERS})
set_property(SOURCE device.c APPEND PROPERTY COMPILE_DEFINITIONS SCREE_HAS_WEBGPU)
set_property(TARGET scree_rhi PROPERTY SCREE_HAS_WEBGPU ON)

scree_bundle_loaded(wgpu scree_rhi wgpu ${SCREE_WGPU_LIBRARY} HOOKS dlopen)
cmake_path(GET SCREE_WGPU_LIBRARY FILENAME wgpu_name)
set_property(SOURCE webgpu/instance.c PROPERTY COMPILE_DEFINITIONS WGPU_FILE="${wgpu}" WGPU_NAME="${wgpu_name}")
