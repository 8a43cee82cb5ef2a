# A script, for scree_add_material_shader. It finds what the user's GLSL file SOURCE does, and writes into FOLDER:
#
#   traits.inc   the MaterialShaderTraits of src/scene/material_shader.h, as a number
#   a copy of each of PROGRAMS and MASK_PROGRAMS, which are paths from ROOT/shaders, with the user's code at its end. A
#   program that this shader never runs is left empty. The user's code comes last so that its macros reach nothing else.
cmake_policy(VERSION 3.20)

set(max_derivatives 16) # each is kept in registers; see shaders/shading/fragment_built_ins.glsl
set(name "[A-Za-z_][A-Za-z0-9_]*")
set(space "[ \t\r\n]")

# Without comments and the sizes of array types, and with @ for the characters that would confuse CMake's lists.
function(plain_code text out)
    string(REGEX REPLACE "\\\\\r?\n" " " text "${text}")
    string(REGEX REPLACE "//[^\n]*|/[*][^*]*[*]+([^/*][^*]*[*]+)*/" " " text "${text}")
    string(REGEX REPLACE "[[][A-Za-z0-9_ ]*[]]([ \t]+[A-Za-z_])" "\\1" text "${text}")
    string(REGEX REPLACE "[][;]" "@" text "${text}")
    set(${out} "\n${text}\n" PARENT_SCOPE)
endfunction()

function(read_code path out)
    file(READ "${path}" text)
    plain_code("${text}" text)
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The user's code with its macros expanded. It is empty if the code includes one of Scree's files.
function(read_expanded_code out)
    file(WRITE "${FOLDER}/expanded.comp" "#version 460
#extension GL_GOOGLE_include_directive : require
#include \"${SOURCE_FROM_FOLDER}\"
")
    execute_process(COMMAND "${GLSLANG}" -E ./expanded.comp
        WORKING_DIRECTORY "${FOLDER}" RESULT_VARIABLE failed OUTPUT_VARIABLE text ERROR_QUIET)
    if(failed)
        set(text "")
    endif()
    string(REGEX REPLACE "#[^\n]*" "" text "${text}")
    string(REGEX REPLACE " *[.] *" "." text "${text}")
    plain_code("${text}" text)
    set(${out} "${text}" PARENT_SCOPE)
endfunction()

# Reads SOURCE and the files of the user's own that it includes, which glslang seeks beside every including file.
function(read_user_code out)
    set(pending "${SOURCE}")
    while(pending)
        list(POP_FRONT pending path)
        if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}" AND NOT path IN_LIST files)
            list(APPEND files "${path}")
            read_code("${path}" text)
            string(APPEND all "${text}")
            cmake_path(GET path PARENT_PATH folder)
            list(APPEND folders "${folder}")
            string(REGEX MATCHALL "#[ \t]*include[ \t]*\"[^\"]+" includes "${text}")
            list(TRANSFORM includes REPLACE "^[^\"]*\"" "")
            foreach(included IN LISTS includes)
                foreach(folder IN LISTS folders)
                    cmake_path(ABSOLUTE_PATH included BASE_DIRECTORY "${folder}" NORMALIZE OUTPUT_VARIABLE candidate)
                    list(APPEND pending "${candidate}")
                endforeach()
            endforeach()
        endif()
    endwhile()
    list(TRANSFORM files REPLACE " " "\\\\ ")
    list(JOIN files " " files)
    string(REPLACE " " "\\ " target "${FOLDER}/traits.inc")
    file(WRITE "${FOLDER}/traits.d" "${target}: ${files}\n")
    read_expanded_code(expanded)
    set(${out} "${expanded}${all}" PARENT_SCOPE)
endfunction()

# The names that follow a type, or a comma in a declaration.
function(declared_names text out)
    string(REGEX REPLACE "[^A-Za-z0-9_](return|else|case|do)${space}" "@(" text "${text}")
    string(REGEX MATCHALL "${name}${space}+${name}${space}*[(=@,){]|,${space}*${name}${space}*(=[^=]|@)" found "${text}")
    list(TRANSFORM found REPLACE "^.*[ \t\r\n,](${name})[^A-Za-z0-9_]+.?$" "\\1")
    list(REMOVE_DUPLICATES found)
    set(${out} "${found}" PARENT_SCOPE)
endfunction()

function(global_names text out)
    string(REGEX REPLACE "#[^\n]*" "@" text "${text}")
    string(REGEX REPLACE "((uniform|buffer) ${name}) {([^}]*)}" "\\1@\\3" text "${text}")
    while(NOT text STREQUAL before)
        set(before "${text}")
        string(REGEX REPLACE "{[^{}]*}|[(][^(){}]*[)]" "@" text "${text}")
    endwhile()
    string(REPLACE "," "@," text "${text}")
    declared_names("${text}" names)
    set(${out} "${names}" PARENT_SCOPE)
endfunction()

# Directives that let the user's code declare any name, whatever Scree's shaders use.
function(separate_names code out)
    string(REGEX MATCHALL "#[ \t]*define[ \t]+${name}" macros "${code}")
    list(TRANSFORM macros REPLACE "^.*[ \t]" "")
    string(REGEX REPLACE "#[^\n]*" "@" statements "${code}")
    declared_names("${statements}" undefined)
    list(FILTER undefined INCLUDE REGEX "^[A-Z][A-Z0-9_]*$")
    foreach(word IN LISTS macros undefined)
        string(APPEND directives "#undef ${word}\n")
    endforeach()

    global_names("${code}" renamed)
    list(REMOVE_ITEM renamed shade_material ${macros})
    if(renamed)
        file(GLOB_RECURSE paths ${ROOT}/shaders/* ${ROOT}/src/*layout.h)
        foreach(path IN LISTS paths)
            read_code("${path}" text)
            string(REGEX REPLACE "SHARED_STRUCT[(](${name})[)]" "struct \\1" text "${text}")
            global_names("${text}" names)
            list(APPEND taken ${names})
            string(REGEX MATCHALL "struct (Surface|MeshPoint|Uvs) {[^}]*" structs "${text}")
            string(APPEND interface "${structs}")
        endforeach()
    endif()
    foreach(word IN LISTS renamed)
        if(interface MATCHES " ${word}[,@]" AND code MATCHES "[.]${space}*${word}[^A-Za-z0-9_]")
            continue() # the field must keep its name, so no program around a user's code has such a global
        elseif(word IN_LIST taken)
            string(APPEND directives "#define ${word} user_${word}\n")
        endif()
    endforeach()
    set(${out} "${directives}" PARENT_SCOPE)
endfunction()

# From glslang's listing of SPIR-V. Sets calls_<function> to the functions that each calls, with a * before those in
# loops, and `has_state` if a global variable has an initial value and is changed later.
macro(read_listing listing)
    string(REGEX REPLACE "[][;]" "" text "${listing}")
    string(REGEX MATCHALL "[^\n]* (Function [A-Z]|FunctionCall|LoopMerge|Label|Store|AccessChain|Variable Private)[^\n]*"
        lines "${text}")
    foreach(line IN LISTS lines)
        if(line MATCHES "([0-9]+)[(](${name}).* Function [A-Z]")
            set(caller ${CMAKE_MATCH_1})
            set(id_of_${CMAKE_MATCH_2} ${caller})
            set(name_of_${caller} ${CMAKE_MATCH_2})
        elseif(line MATCHES "FunctionCall ([0-9]+)" AND loop_end)
            list(APPEND calls_${caller} *${CMAKE_MATCH_1})
        elseif(line MATCHES "FunctionCall ([0-9]+)")
            list(APPEND calls_${caller} ${CMAKE_MATCH_1})
        elseif(line MATCHES "LoopMerge ([0-9]+)" AND NOT loop_end)
            set(loop_end ${CMAKE_MATCH_1})
        elseif(line MATCHES "([0-9]+): +Label" AND CMAKE_MATCH_1 STREQUAL loop_end)
            unset(loop_end)
        elseif(line MATCHES "^ *([0-9]+).* Variable Private( [0-9])?")
            set(global_of_${CMAKE_MATCH_1} ${CMAKE_MATCH_1})
            set(is_initialized_${CMAKE_MATCH_1} "${CMAKE_MATCH_2}")
        elseif(line MATCHES "([0-9]+):.* AccessChain ([0-9]+)")
            set(global_of_${CMAKE_MATCH_1} ${global_of_${CMAKE_MATCH_2}})
        elseif(line MATCHES " Store ([0-9]+)")
            set(global "${global_of_${CMAKE_MATCH_1}}")
            if(global AND caller STREQUAL id_of_main) # which comes first
                set(is_initialized_${global} ON)
            elseif(NOT "${is_initialized_${global}}" STREQUAL "")
                set(has_state ON)
            endif()
        endif()
    endforeach()
endmacro()

# How often one call of `caller` may call `callee`. A loop makes that 1,000.
function(count_calls caller callee out)
    set(count 0)
    foreach(call IN LISTS calls_${caller})
        string(REPLACE "*" "" called ${call})
        set(inner 1)
        if(NOT called STREQUAL callee)
            count_calls(${called} "${callee}" inner)
        endif()
        math(EXPR count "${count} + ${inner}")
        if(count GREATER 1000 OR (inner AND NOT call STREQUAL called))
            set(count 1000)
        endif()
    endforeach()
    set(${out} ${count} PARENT_SCOPE)
endfunction()

# The names of the functions that the initial values of global variables call. They run before there is a pixel.
function(early_calls out)
    set(pending ${calls_${id_of_main}})
    list(REMOVE_ITEM pending ${id_of_run_user_shader})
    while(pending)
        list(POP_FRONT pending call)
        string(REPLACE "*" "" called ${call})
        if(NOT called IN_LIST seen)
            list(APPEND seen ${called})
            list(APPEND names ${name_of_${called}})
            list(APPEND pending ${calls_${called}})
        endif()
    endwhile()
    set(${out} ";${names};" PARENT_SCOPE)
endfunction()

# Leaves an unchanged file alone, so that it is not compiled again.
function(write_file path text)
    file(WRITE "${path}.new" "${text}")
    configure_file("${path}.new" "${path}" COPYONLY)
    file(REMOVE "${path}.new")
endfunction()

# The program is empty in the builds where the preprocessor's `condition` is false.
function(write_program path derivatives condition)
    cmake_path(GET path FILENAME file)
    file(READ "${ROOT}/shaders/${path}" text)
    string(REGEX REPLACE "^#version 460\r?\n" "" text "${text}")
    write_file("${FOLDER}/${file}" "#version 460
#if ${condition}
#define MATERIAL_SHADER
#define SHADER_DERIVATIVES ${derivatives}
${text}#include \"shading/user_source.glsl\"
#else
void main() {}
#endif
")
endfunction()

# Compiles the code as a compute shader with nothing but the documented interface around it. Sets `obstacle` if the
# material pass cannot give what a fragment shader would, and `derivatives` to how many one pixel may take.
function(probe)
    write_program(shading/user_probe.comp 1 1)
    execute_process(COMMAND "${GLSLANG}" -H --target-env vulkan1.1 "-P#extension GL_GOOGLE_include_directive : require"
                            "-I${ROOT}/shaders" "-I${ROOT}/src" "-I${FOLDER}" -o probe.spv user_probe.comp
        WORKING_DIRECTORY "${FOLDER}" RESULT_VARIABLE failed OUTPUT_VARIABLE listing ERROR_VARIABLE listing)
    set(derivatives 0 PARENT_SCOPE)
    if(failed)
        string(REGEX MATCH "ERROR: [^\n]*" error "${listing}")
        set(obstacle "does not compile as a compute shader (${error})" PARENT_SCOPE)
        return()
    endif()
    read_listing("${listing}")
    count_calls(${id_of_main} "${id_of_scree_differences}" derivatives)
    count_calls(${id_of_main} "${id_of_scree_discard}" discards)
    early_calls(early)
    if(early MATCHES ";(scree_(parameters|sample|instance|mesh_position)[a-z_]*);")
        message(FATAL_ERROR "${SOURCE} calls ${CMAKE_MATCH_1} for a global variable's initial value. "
                            "Assign that variable in shade_material.")
    elseif(early MATCHES ";scree_(frag_coord|front_facing|differences|discard);")
        set(obstacle "uses a built-in of fragment shaders for a global variable's initial value" PARENT_SCOPE)
    elseif(derivatives GREATER max_derivatives)
        set(obstacle "takes derivatives in a loop, or more than ${max_derivatives} of them" PARENT_SCOPE)
    elseif(discards EQUAL 1000)
        set(obstacle "discards in a loop" PARENT_SCOPE)
    elseif(has_state)
        set(obstacle "changes a global variable that has an initial value" PARENT_SCOPE)
    else()
        set(derivatives ${derivatives} PARENT_SCOPE)
    endif()
endfunction()

read_user_code(code)
separate_names("${code}" directives)
write_file("${FOLDER}/material_shader.glsl" "${directives}#include \"${SOURCE_FROM_FOLDER}\"\n")
probe()

set(traits 0)
if(obstacle)
    message(NOTICE "${SOURCE} ${obstacle}, so the draw list will draw its meshes, without levels of detail")
    set(traits 1)
endif()

# These look only at words, and so may find more than the code does.
function(add_trait bit words)
    if(code MATCHES "[^A-Za-z0-9_](${words})[^A-Za-z0-9_]")
        math(EXPR traits "${traits} | ${bit}")
        set(traits ${traits} PARENT_SCOPE)
    endif()
endfunction()
add_trait(2 "uvs|tangent|material_surface|mapped_normal|tangent_from_uvs")
string(REGEX REPLACE "base_color[.][rgbxyz]+([^A-Za-z0-9_])" "color\\1" code "${code}")
string(REGEX REPLACE "Surface${space}*[(]" "material_surface(" code "${code}")
add_trait(4 "base_color|material_surface")
add_trait(8 "discard")
add_trait(16 "scree_instance_data")
add_trait(32 "scree_mesh_position(_dx|_dy)?")
add_trait(64 "unlit|material_surface")
file(WRITE "${FOLDER}/traits.inc" "${traits}\n")

math(EXPR decides_masks "${traits} & 12")
foreach(path IN LISTS PROGRAMS MASK_PROGRAMS)
    set(condition 1)
    if(path MATCHES "[.]comp$" AND (obstacle OR (path IN_LIST MASK_PROGRAMS AND NOT decides_masks)))
        set(condition 0)
    elseif(path MATCHES "[.]frag$" AND NOT obstacle AND NOT decides_masks) # see draw_runs_shader
        set(condition "defined(STAGE_GBUFFER) || defined(STAGE_FORWARD) || defined(STAGE_APPEND)")
    endif()
    write_program(${path} ${derivatives} "${condition}")
endforeach()
