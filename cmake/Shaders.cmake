# Compiles GLSL at build time and embeds it.

# scree_add_shader(<target> <name> <source> [DEFINES ...] [INCLUDES ...]) lets the target include "<name>.shader.h",
# which defines `static const ScreeShader <name>`. The source's extension gives the stage.
# Includes start at shaders/ or src/.
function(scree_add_shader target name source)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "DEFINES;INCLUDES")
    cmake_path(ABSOLUTE_PATH source)
    set(environment vulkan1.1) # later SPIR-V has instructions that wgpu's translator lacks
    if("FULL_TIER" IN_LIST arg_DEFINES OR source MATCHES "[.]mesh$")
        set(environment vulkan1.2)
    endif()
    list(TRANSFORM arg_DEFINES PREPEND -D)
    list(TRANSFORM arg_INCLUDES PREPEND -I)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    set(words ${folder}/${name}.spirv.inc)
    find_program(SCREE_GLSLANG NAMES glslang glslangValidator REQUIRED)
    set(compile ${SCREE_GLSLANG} --quiet --target-env ${environment} "-P#extension GL_GOOGLE_include_directive : require"
        -I${root}/shaders -I${root}/src ${arg_INCLUDES} ${arg_DEFINES})
    set(hlsl NULL)
    if(WIN32 AND environment STREQUAL vulkan1.1)
        find_program(SCREE_SPIRV_CROSS spirv-cross REQUIRED)
        set(hlsl "\n#include \"${name}.hlsl.inc\"\n")
        set(translator ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Hlsl.cmake)
        add_custom_command(OUTPUT ${folder}/${name}.hlsl.inc
            COMMAND ${compile} -o ${folder}/${name}.spv ${source}
            COMMAND ${CMAKE_COMMAND} -DSPIRV_CROSS=${SCREE_SPIRV_CROSS} -DSPIRV=${folder}/${name}.spv
                    -DOUTPUT=${folder}/${name}.hlsl.inc -P ${translator}
            DEPENDS ${words} ${translator} COMMENT "Translating shader ${name}" VERBATIM)
        target_sources(${target} PRIVATE ${folder}/${name}.hlsl.inc)
    endif()
    file(CONFIGURE OUTPUT ${folder}/${name}.shader.h @ONLY CONTENT [[
#include <scree/rhi.h>
static const uint32_t @name@_spirv[] = {
#include "@name@.spirv.inc"
};
static const ScreeShader @name@ = {.spirv = @name@_spirv, .spirv_bytes = sizeof @name@_spirv, .hlsl = @hlsl@};
]])
    add_custom_command(OUTPUT ${words}
        COMMAND ${compile} --depfile ${words}.d -x -o ${words} ${source}
        DEPENDS ${source} DEPFILE ${words}.d COMMENT "Compiling shader ${name}" VERBATIM)
    target_sources(${target} PRIVATE ${words})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# scree_add_material_shader(<target> <name> [<source>]) lets the target include "<name>.shader.h", which defines
# `static const ScreeMaterialShader <name>`. The source defines shade_material(); see docs/draw-list.md.
function(scree_add_material_shader target name)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    if(ARGN)
        cmake_path(ABSOLUTE_PATH ARGN OUTPUT_VARIABLE source)
        cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${folder}/${name})
        file(CONFIGURE OUTPUT ${folder}/${name}/material_shader.glsl CONTENT "#include \"${source}\"\n")
        set(custom MATERIAL_SHADER)
    endif()
    foreach(stage IN ITEMS DEPTH GBUFFER FORWARD IDS OVERDRAW SHADOW
            "DEPTH;LENS" "GBUFFER;LENS" "FORWARD;LENS" "IDS;LENS" "OVERDRAW;LENS")
        foreach(maps IN ITEMS UNTEXTURED TEXTURED)
            string(REPLACE ";" "_" module "${name}_${stage}_${maps}")
            string(TOLOWER ${module} module)
            scree_add_shader(${target} ${module} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../shaders/drawlist/draw.frag
                DEFINES STAGE_${stage} ${maps} ${custom} INCLUDES ${folder}/${name})
            string(APPEND includes "#include \"${module}.shader.h\"\n")
            string(APPEND modules "&${module}, ")
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT ${folder}/${name}.shader.h @ONLY CONTENT [[
#include <scree/scene.h>
@includes@static const ScreeShader *const @name@_stages[] = {@modules@};
static const ScreeMaterialShader @name@ = {.version = SCREE_VERSION, .stages = @name@_stages};
]])
endfunction()
