pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)

add_library(test_support STATIC support/shapes.c support/test.c)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC scree_base PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC _GNU_SOURCE PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC -Wall)

# Without cmocka, so that benchmarks can link them.
add_library(ray_tree STATIC support/ray_camera.c support/ray_tree.c)
target_include_directories(ray_tree PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(ray_tree PUBLIC scree_base)
target_compile_options(ray_tree PUBLIC -Wall)
add_library(posing STATIC support/posing.c)
target_link_libraries(posing PUBLIC ray_tree scree_asset)
add_library(fidelity_measure STATIC support/albedo.c support/fidelity.c support/reference.c)
target_link_libraries(fidelity_measure PUBLIC posing ray_tree scree_import)

add_library(test_heap OBJECT support/heap.c)
target_link_libraries(test_heap PRIVATE test_support)
target_link_options(test_heap INTERFACE LINKER:--wrap=mmap,--wrap=munmap,--wrap=pthread_create)

add_library(test_request_every_page OBJECT support/request_every_page.c)
target_link_libraries(test_request_every_page PRIVATE test_support)
target_link_options(test_request_every_page INTERFACE LINKER:--wrap=geometry_pool_learn,--wrap=gpu_textures_learn)

pkg_check_modules(image_encoders REQUIRED IMPORTED_TARGET libpng libturbojpeg libwebp)
add_library(test_model_files STATIC support/model_files.c)
target_link_libraries(test_model_files PUBLIC gltf_model scree_cook PRIVATE PkgConfig::image_encoders)

# scree_add_test(<name> SOURCES ... LIBRARIES ...) makes the program test_<name>.
function(scree_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_executable(test_${name} ${arg_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_support ${arg_LIBRARIES})
    add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder IN LISTS SCREE_LAYERS ITEMS faults threads apps fuzz)
    add_subdirectory(${folder})
endforeach()
if(LINUX)
    add_subdirectory(machines)
endif()
