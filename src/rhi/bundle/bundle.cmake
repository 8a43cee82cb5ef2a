# The libraries that the RHI opens at run time, from beside the Vulkan headers. Each is optional, here and at run time.
cmake_path(GET SCREE_VULKAN_HEADERS PARENT_PATH prefix)
find_library(SCREE_VULKAN_LOADER vulkan PATHS ${prefix}/lib NO_DEFAULT_PATH)
find_library(SCREE_LAVAPIPE vulkan_lvp PATHS ${prefix}/lib NO_DEFAULT_PATH)
find_library(SCREE_VALIDATION_LAYER VkLayer_khronos_validation PATHS ${prefix}/lib NO_DEFAULT_PATH)
file(GLOB lavapipe_manifest ${prefix}/share/vulkan/icd.d/lvp_icd*.json)
file(GLOB layer_manifest ${prefix}/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json)

scree_bundle_loaded(loader scree_rhi loader ${SCREE_VULKAN_LOADER}.1 HOOKS dlopen getenv secure_getenv)
scree_bundle_loaded(lavapipe scree_rhi lavapipe ${SCREE_LAVAPIPE} MANIFEST "${lavapipe_manifest}" ICD)
scree_bundle_loaded(layer scree_rhi validation ${SCREE_VALIDATION_LAYER} MANIFEST "${layer_manifest}" layer)
if(IS_ABSOLUTE "${loader}")
    set(loader "") # a system's loader is found by name, so that it is the one that the host program has
endif()
set_property(SOURCE vulkan/instance.c PROPERTY COMPILE_DEFINITIONS LOADER_FILE="${loader}" LAVAPIPE_FILE="${lavapipe}")

target_sources(scree_rhi PRIVATE bundle/bundle.c)
if(NOT SCREE_BUNDLE_FROM)
    return()
endif()

add_library(scree_hooks SHARED bundle/hooks_posix.c)
target_include_directories(scree_hooks PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(scree_hooks PRIVATE _GNU_SOURCE LOADER_FILE="${loader}" LAYER_FILE="${layer}")
target_link_libraries(scree_hooks PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(scree_hooks PROPERTIES OUTPUT_NAME scree-hooks LIBRARY_OUTPUT_DIRECTORY ${SCREE_BUNDLE_FOLDER})
scree_strict_warnings(scree_hooks)
scree_isolate(scree_hooks)

set_property(SOURCE bundle/bundle.c PROPERTY COMPILE_DEFINITIONS SCREE_HAS_BUNDLE)
target_link_libraries(scree_rhi PRIVATE scree_hooks)
