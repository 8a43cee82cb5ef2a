# Machines that are not like this one: several GPUs, other memory, and drivers and hosts with libraries of their own.

scree_add_test(machines_raster_paths SOURCES raster_paths.c LIBRARIES scree_render)
scree_add_test(machines_cuda SOURCES cuda_memory.c LIBRARIES scree)

get_property(lavapipe GLOBAL PROPERTY SCREE_BUNDLED_lavapipe)
if(NOT lavapipe OR NOT SCREE_BUILD_APPS)
    return()
endif()
list(GET lavapipe 0 lavapipe)

function(add_mock_driver name)
    add_library(${name} MODULE mock_driver.c)
    target_include_directories(${name} SYSTEM PRIVATE ${SCREE_VULKAN_HEADERS})
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE VK_NO_PROTOTYPES LAVAPIPE="${lavapipe}")
    target_compile_options(${name} PRIVATE -Wall)
    target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
endfunction()

add_mock_driver(mock_driver)
add_library(mock_nvml MODULE mock_nvml.c)
set_target_properties(mock_nvml PROPERTIES OUTPUT_NAME nvidia-ml SUFFIX .so.1)

# A machine whose one Vulkan GPU is the second of CUDA's. tests/python uses this folder too.
set(cuda_machine ${CMAKE_CURRENT_BINARY_DIR}/cuda)
set(uuid 3b32f937d72c4106c12f20bd9faed9f6)
add_mock_driver(mock_cuda_gpu)
add_library(mock_cuda MODULE mock_cuda.c)
target_compile_definitions(mock_cuda PRIVATE _GNU_SOURCE)
set_target_properties(mock_cuda PROPERTIES OUTPUT_NAME cuda SUFFIX .so.1)
set_target_properties(mock_cuda mock_cuda_gpu PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${cuda_machine})
file(WRITE ${cuda_machine}/libmock_cuda_gpu.so.txt
    "name NVIDIA H100\nvendor 4318\nuuid ${uuid}\nbus 59\nminor 3\nlog /dev/null\n")
file(WRITE ${cuda_machine}/gpu.json
    [[{"file_format_version": "1.0.0", "ICD": {"library_path": "./libmock_cuda_gpu.so", "api_version": "1.3.0"}}]])
set(cuda_environment VK_DRIVER_FILES=${cuda_machine}/gpu.json LD_LIBRARY_PATH=${cuda_machine}
    MOCK_CUDA=11111111111111111111111111111111,${uuid},)
list(JOIN cuda_environment "\n" lines)
file(WRITE ${cuda_machine}/environment.txt "${lines}\n")
add_test(NAME machines_cuda_mocked COMMAND test_machines_cuda)
set_tests_properties(machines_cuda_mocked PROPERTIES
    ENVIRONMENT "${cuda_environment}" ENVIRONMENT_MODIFICATION CUDA_VISIBLE_DEVICES=unset:)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
get_target_property(has_webgpu scree_rhi SCREE_HAS_WEBGPU)
set(environment PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/apps SCREE=$<TARGET_FILE:scree_cli>
    SCREE_FAULT_LAYER=${SCREE_FAULT_LAYER_PATH} SCREE_HAS_WEBGPU=$<BOOL:${has_webgpu}>
    SCREE_MOCK_DRIVER=$<TARGET_FILE:mock_driver> SCREE_MOCK_NVML=$<TARGET_FILE_DIR:mock_nvml>)
set(topics devices)
if(TARGET scree_view)
    list(APPEND topics presenting)
endif()

if(SCREE_ISOLATES)
    include(host/stand_ins.cmake)

    # It finds its libraries on LD_LIBRARY_PATH, which stands for the system's folders.
    add_mock_driver(newer_driver)
    target_compile_definitions(newer_driver PRIVATE NEEDS_NEWER_LIBRARIES)
    target_link_libraries(newer_driver PRIVATE own_libraries)
    target_link_options(newer_driver PRIVATE LINKER:--enable-new-dtags,-z,now)
    set_target_properties(newer_driver PROPERTIES SKIP_BUILD_RPATH ON)
    list(APPEND topics libraries)
    list(APPEND environment SCREE_NEWER_DRIVER=$<TARGET_FILE:newer_driver> SCREE_STAND_INS=${STAND_IN_FOLDER}
        SCREE_BUNDLE=${SCREE_BUNDLE_FOLDER})

    foreach(kind IN ITEMS scree static)
        add_executable(host_${kind} host/host.c)
        target_link_libraries(host_${kind} PRIVATE Scree::${kind} own_libraries)
        add_test(NAME machines_host_${kind} COMMAND host_${kind} ${PROJECT_SOURCE_DIR}/examples/pyramid.obj)
    endforeach()
endif()

foreach(topic IN LISTS topics)
    add_test(NAME machines_${topic} COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${topic}.py)
    set_tests_properties(machines_${topic} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
endforeach()
