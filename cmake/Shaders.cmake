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
# `static const ScreeMaterialShader <name>`. The source defines shade_material(); see docs/material-shaders.md.
function(scree_add_material_shader target name)
    # The compute programs, in the order of MaterialProgram in src/render/gpu_scene/material_shaders.h. Each is built
    # for both tiers, without and with LENS. Scree's own material has only the first list.
    set(programs shading/shade_bin.comp)
    set(user_programs blending/shade_fragments.comp)
    set(mask_programs clusters/raster_small.comp clusters/raster_lens_small.comp
                      clusters/raster_large.comp clusters/raster_lens_large.comp)

    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    set(sources drawlist/draw.frag ${programs})
    set(traits 0)
    if(ARGN)
        list(APPEND sources ${user_programs})
        _scree_wrap_material_shader(${target} ${folder}/${name} ${ARGN} "${sources}" "${mask_programs}")
        list(APPEND sources ${mask_programs})
        list(TRANSFORM sources REPLACE "^.*/" "${folder}/${name}/")
        set(traits "\n#include \"${name}/traits.inc\"\n")
    else()
        list(TRANSFORM sources PREPEND ${root}/shaders/)
    endif()

    list(POP_FRONT sources source)
    foreach(stage IN ITEMS DEPTH GBUFFER FORWARD IDS OVERDRAW APPEND SHADOW
            "DEPTH;LENS" "GBUFFER;LENS" "FORWARD;LENS" "IDS;LENS" "OVERDRAW;LENS" "APPEND;LENS")
        foreach(maps IN ITEMS UNTEXTURED TEXTURED)
            _scree_add_material_build("${stage};${maps}" STAGE_${stage} ${maps})
        endforeach()
    endforeach()
    foreach(source IN LISTS sources)
        cmake_path(GET source STEM program)
        set(lenses PINHOLE LENS)
        set(hook)
        if(program MATCHES "^raster_") # lenses have rasterizers of their own
            set(lenses PINHOLE)
            set(hook RASTER_HOOK)
        endif()
        if(program MATCHES "^raster_lens_")
            set(lenses LENS)
        endif()
        foreach(lens IN LISTS lenses)
            foreach(tier IN ITEMS FULL_TIER PORTABLE)
                _scree_add_material_build("${program};${lens};${tier}" ${lens} ${tier} TEXTURED OPTIONAL_MAPS ${hook})
            endforeach()
        endforeach()
    endforeach()
    list(LENGTH modules count)
    list(JOIN modules ", " modules)
    file(CONFIGURE OUTPUT ${folder}/${name}.shader.h @ONLY CONTENT [[
#include <scree/scene.h>
@includes@static const struct {
    uint32_t traits;
    const ScreeShader *builds[@count@];
} @name@_stages = {@traits@, {@modules@}};
static const ScreeMaterialShader @name@ = {.version = SCREE_VERSION, .stages = &@name@_stages};
]])
endfunction()

# One build of `source`, named after `words`. The other arguments are its defines.
macro(_scree_add_material_build words)
    string(REPLACE ";" "_" module "${name}_${words}")
    string(TOLOWER ${module} module)
    scree_add_shader(${target} ${module} ${source} DEFINES ${ARGN} INCLUDES ${folder}/${name} ${root}/shaders/shading/masks)
    string(APPEND includes "#include \"${module}.shader.h\"\n")
    list(APPEND modules &${module})
endmacro()

# Has ShaderAnalysis.cmake write the programs' sources into `folder`.
function(_scree_wrap_material_shader target folder source programs mask_programs)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH root)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${folder} OUTPUT_VARIABLE from_folder)
    find_program(SCREE_GLSLANG NAMES glslang glslangValidator REQUIRED)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ShaderAnalysis.cmake)
    set(outputs ${programs} ${mask_programs} /material_shader.glsl)
    list(TRANSFORM outputs REPLACE "^.*/" "${folder}/")
    file(GLOB_RECURSE shaders ${root}/shaders/*) # any of their names may collide with the user's
    add_custom_command(OUTPUT ${folder}/traits.inc ${outputs}
        COMMAND ${CMAKE_COMMAND} -DGLSLANG=${SCREE_GLSLANG} -DROOT=${root} -DFOLDER=${folder} -DSOURCE=${source}
                -DSOURCE_FROM_FOLDER=${from_folder} "-DPROGRAMS=${programs}" "-DMASK_PROGRAMS=${mask_programs}" -P ${script}
        DEPENDS ${source} ${script} ${shaders} DEPFILE ${folder}/traits.d COMMENT "Analysing ${source}" VERBATIM)
    target_sources(${target} PRIVATE ${folder}/traits.inc)
endfunction()
