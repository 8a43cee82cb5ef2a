# Libraries that come from a conda environment are used as private copies, which can neither replace nor be replaced by
# those of a host program or a driver. A system's packages are used as they are. tools/bundle/bundle.py makes the copies.

set(environment "")
if(LINUX)
    find_path(SCREE_VULKAN_HEADERS vulkan/vulkan_core.h REQUIRED)
    cmake_path(GET SCREE_VULKAN_HEADERS PARENT_PATH prefix)
    if(EXISTS ${prefix}/conda-meta)
        set(environment ${prefix})
    endif()
endif()
set(SCREE_BUNDLE_FROM "${environment}" CACHE PATH "Scree uses private copies of the libraries from under this folder")

set(SCREE_BUNDLE_SUBFOLDER scree/private) # of the folder that has libscree
set(SCREE_BUNDLE_FOLDER ${PROJECT_BINARY_DIR}/lib/${SCREE_BUNDLE_SUBFOLDER})

if(SCREE_BUNDLE_FROM)
    find_program(SCREE_PATCHELF patchelf HINTS ${SCREE_BUNDLE_FROM}/bin NO_CMAKE_PATH REQUIRED)
    find_program(SCREE_PYTHON python3 HINTS ${SCREE_BUNDLE_FROM}/bin NO_CMAKE_PATH REQUIRED)
    set(SCREE_BUNDLE_SCRIPTS ${PROJECT_SOURCE_DIR}/tools/bundle/bundle.py ${PROJECT_SOURCE_DIR}/tools/bundle/elf.py)
    set(SCREE_BUNDLE_TOOL ${SCREE_PYTHON} -B -E ${PROJECT_SOURCE_DIR}/tools/bundle/bundle.py
        ${SCREE_BUNDLE_FROM} ${SCREE_BUNDLE_FOLDER} ${SCREE_PATCHELF})
endif()

# A sanitizer stands in for the C++ runtime's functions by name, so its builds link the environment as it is.
if(SCREE_BUNDLE_FROM AND NOT SCREE_SANITIZE)
    set(SCREE_ISOLATES ON)
endif()

# scree_isolate(<target>...) makes programs and shared libraries use the private copies, as part of linking them.
function(scree_isolate)
    if(SCREE_ISOLATES)
        set(launcher ${SCREE_BUNDLE_TOOL} link)
        set_target_properties(${ARGN} PROPERTIES C_LINKER_LAUNCHER "${launcher}" CXX_LINKER_LAUNCHER "${launcher}")
        set_property(TARGET ${ARGN} APPEND PROPERTY LINK_DEPENDS ${SCREE_BUNDLE_SCRIPTS})
    endif()
endfunction()

# The programs of a folder that has been added, and of those below it.
function(scree_list_programs out folder)
    get_directory_property(programs DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS programs)
        get_target_property(type ${target} TYPE)
        if(NOT type STREQUAL EXECUTABLE)
            list(REMOVE_ITEM programs ${target})
        endif()
    endforeach()
    get_directory_property(children DIRECTORY ${folder} SUBDIRECTORIES)
    foreach(child IN LISTS children)
        scree_list_programs(more ${child})
        list(APPEND programs ${more})
    endforeach()
    set(${out} ${programs} PARENT_SCOPE)
endfunction()

# scree_bundle_loaded(<out> <target> <name> <library> [HOOKS ...] [MANIFEST <file> <key>]) is for a library that
# <target> opens at run time. It sets <out> to what bundle_function() takes: the name of the private copy, the library's
# path if it is the system's, or nothing if it was not found. A Vulkan manifest for the copy is written as <name>.json.
function(scree_bundle_loaded out target name library)
    cmake_parse_arguments(PARSE_ARGV 4 arg "" "" "HOOKS;MANIFEST")
    set(${out} "" PARENT_SCOPE)
    if(NOT EXISTS "${library}")
        return()
    endif()
    cmake_path(IS_PREFIX SCREE_BUNDLE_FROM ${library} NORMALIZE is_inside)
    if(NOT SCREE_BUNDLE_FROM OR NOT is_inside)
        set(${out} ${library} PARENT_SCOPE)
        return()
    endif()

    cmake_path(GET library FILENAME file)
    string(REGEX REPLACE "^lib" libscree- file ${file})
    set(files ${SCREE_BUNDLE_FOLDER}/${file})
    add_custom_command(OUTPUT ${files}
        COMMAND ${SCREE_BUNDLE_TOOL} loaded ${library} ${arg_HOOKS}
        COMMAND ${CMAKE_COMMAND} -E touch ${files}
        DEPENDS ${library} ${SCREE_BUNDLE_SCRIPTS} COMMENT "Making ${file}" VERBATIM)
    add_custom_target(scree_bundle_${name} DEPENDS ${files})
    add_dependencies(${target} scree_bundle_${name})

    if(arg_MANIFEST)
        list(POP_FRONT arg_MANIFEST manifest key)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifest})
        file(READ ${manifest} json)
        string(JSON json SET "${json}" ${key} library_path "\"./${file}\"")
        file(WRITE ${SCREE_BUNDLE_FOLDER}/${name}.json "${json}\n")
        list(APPEND files ${SCREE_BUNDLE_FOLDER}/${name}.json)
    endif()
    set_property(GLOBAL PROPERTY SCREE_BUNDLED_${name} ${files})
    set(${out} ${file} PARENT_SCOPE)
endfunction()
