# Compiles GLSL at build time and embeds it.

find_program(SCREE_GLSLANG NAMES glslang glslangValidator REQUIRED)

# scree_add_shader(<target> <name> <source> [DEFINES ...]) lets the target include "<name>.shader.h", which defines
# `static const ScreeShader <name>`. The source's extension gives the stage. Includes start at shaders/ or src/.
function(scree_add_shader target name source)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINES")
    cmake_path(ABSOLUTE_PATH source)
    list(TRANSFORM arg_DEFINES PREPEND -D)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    set(words ${folder}/${name}.spirv.inc)
    file(CONFIGURE OUTPUT ${folder}/${name}.shader.h @ONLY CONTENT [[
#include <scree/rhi.h>
static const uint32_t @name@_spirv[] = {
#include "@name@.spirv.inc"
};
static const ScreeShader @name@ = {.spirv = @name@_spirv, .spirv_bytes = sizeof @name@_spirv};
]])
    add_custom_command(OUTPUT ${words}
        COMMAND ${SCREE_GLSLANG} --quiet --target-env vulkan1.2 "-P#extension GL_GOOGLE_include_directive : require"
                -I${PROJECT_SOURCE_DIR}/shaders -I${PROJECT_SOURCE_DIR}/src ${arg_DEFINES}
                --depfile ${words}.d -x -o ${words} ${source}
        DEPENDS ${source} DEPFILE ${words}.d COMMENT "Compiling shader ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${words})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
