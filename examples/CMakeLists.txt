pkg_check_modules(example_png REQUIRED IMPORTED_TARGET libpng)
add_library(example_support STATIC example.c)
target_link_libraries(example_support PUBLIC scree PkgConfig::example_png m)
scree_strict_warnings(example_support)

# scree_add_example(<name> [SHADERS ...] [ARGUMENTS ...]) builds <name>.c as example_<name>, and runs it as a test.
# The shader shaders/blur.comp becomes `blur_comp`, in "blur_comp.shader.h".
function(scree_add_example name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SHADERS;ARGUMENTS")
    add_executable(example_${name} ${name}.c)
    target_link_libraries(example_${name} PRIVATE example_support)
    scree_strict_warnings(example_${name})
    foreach(shader IN LISTS arg_SHADERS)
        string(MAKE_C_IDENTIFIER ${shader} identifier)
        scree_add_shader(example_${name} ${identifier} shaders/${shader})
    endforeach()
    add_test(NAME example_${name} COMMAND example_${name} ${arg_ARGUMENTS})
endfunction()

scree_add_example(model ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.obj)
scree_add_example(batch ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.obj)
scree_add_example(minimap ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.obj)
scree_add_example(memory)
scree_add_example(triangle SHADERS triangle.vert color.frag)
scree_add_example(graph SHADERS rings.comp blur.comp combine.comp)
scree_add_example(culling SHADERS cull.comp cube.vert color.frag)
scree_add_example(own_pass SHADERS ink.comp ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.obj)
scree_add_example(own_material ARGUMENTS ${CMAKE_CURRENT_SOURCE_DIR}/pyramid.obj)
scree_add_material_shader(example_own_material tiles shaders/tiles.glsl)

# tools/check_install.sh runs this one. Here it only gets warnings, and a compile command for clang-tidy.
add_library(example_consumer OBJECT consumer/draw.c)
target_link_libraries(example_consumer PRIVATE scree)
scree_strict_warnings(example_consumer)
