if(WIN32)
    return()
endif()

# A Vulkan layer that makes calls fail; see faults.h. It is never unloaded, so that it counts across devices.
add_library(fault_layer SHARED faults.c layer.c)
target_include_directories(fault_layer SYSTEM PRIVATE ${SCREE_VULKAN_HEADERS})
target_compile_definitions(fault_layer PRIVATE _GNU_SOURCE)
target_compile_options(fault_layer PRIVATE -Wall)
target_link_options(fault_layer PRIVATE LINKER:-z,nodelete)
file(GENERATE OUTPUT layer.json INPUT layer.json.in)
set(SCREE_FAULT_LAYER_PATH ${CMAKE_CURRENT_BINARY_DIR}/layer.json CACHE INTERNAL "")

add_library(fault_rig OBJECT rig.c faulty_null.c)
target_link_libraries(fault_rig PUBLIC render_sheets fault_layer)
target_link_options(fault_rig INTERFACE LINKER:--wrap=null_backend)
target_compile_definitions(fault_rig PRIVATE LAYER_PATH="${SCREE_FAULT_LAYER_PATH}")

scree_add_test(faults_gpu_memory SOURCES gpu_memory.c LIBRARIES fault_rig)
scree_add_test(faults_lost_device SOURCES lost_device.c LIBRARIES fault_rig -Wl,--wrap=geometry_pool_learn)
scree_add_shader(test_faults_lost_device lost_add_comp ../rhi/shaders/add.comp)
scree_add_shader(test_faults_lost_device lost_rect_vert ../rhi/shaders/rect.vert)

add_library(host_sweep STATIC host_sweep.c)
target_link_libraries(host_sweep PUBLIC test_model_files)
scree_add_test(faults_host_memory SOURCES host_memory.c LIBRARIES host_sweep cook_scan cook_textured render_draft test_heap)
if(TARGET draco_encoder)
    target_link_libraries(test_faults_host_memory PRIVATE draco_encoder)
endif()
scree_add_test(faults_host_memory_images SOURCES host_memory_frames.c LIBRARIES host_sweep test_heap scree)
scree_add_test(faults_host_memory_frames SOURCES host_memory_frames.c
    LIBRARIES host_sweep test_heap test_request_every_page scree)
target_compile_definitions(test_faults_host_memory_frames PRIVATE ON_NULL_DEVICE)
