# A project of its own, which uses an installed Scree or fetches one. Copy this folder to start yours.
cmake_minimum_required(VERSION 3.25)
project(Consumer LANGUAGES C)

set(SCREE_URL "" CACHE STRING "A git repository to build Scree from; without it, an installed Scree is used")
set(SCREE_COMMIT main CACHE STRING "What to check out there")

if(SCREE_URL)
    include(FetchContent)
    FetchContent_Declare(Scree GIT_REPOSITORY ${SCREE_URL} GIT_TAG ${SCREE_COMMIT})
    FetchContent_MakeAvailable(Scree)
else()
    find_package(Scree 0.1 REQUIRED)
endif()

add_executable(draw draw.c)
target_link_libraries(draw PRIVATE Scree::scree)

# The same, linked statically and with a material of its own, which takes glslang.
add_executable(draw_green draw.c)
target_link_libraries(draw_green PRIVATE Scree::static)
target_compile_definitions(draw_green PRIVATE WITH_OWN_MATERIAL)
scree_add_material_shader(draw_green green green.glsl)
