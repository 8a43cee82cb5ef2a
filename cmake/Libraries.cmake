# The libraries that other projects link: Scree::scree is shared, and Scree::static is not. Both define public names only.

if(NOT LINUX)
    add_library(Scree::scree ALIAS scree)
    add_library(Scree::static ALIAS scree)
    return()
endif()

list(TRANSFORM SCREE_LAYERS PREPEND scree_ OUTPUT_VARIABLE layers)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)

# Hidden visibility alone would still export the C++ standard library's templates.
set(exports ${PROJECT_BINARY_DIR}/exports.map)
file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: scree_*; local: *; };\n")
add_library(scree_shared SHARED EXCLUDE_FROM_ALL ${objects})
target_include_directories(scree_shared INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(scree_shared PRIVATE scree)
target_link_options(scree_shared PRIVATE LINKER:--version-script=${exports})
set_target_properties(scree_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0) # the interface only grows
scree_isolate(scree_shared)

# Internal names have no prefix, so the objects become one, in which they can be local. Section groups are dissolved
# first, or the final link might drop one that a local name points into.
set(sealed ${PROJECT_BINARY_DIR}/scree.o)
add_custom_command(OUTPUT ${sealed}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${sealed} ${objects}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=scree_* ${sealed}
    DEPENDS ${layers} COMMENT "Hiding the static library's internal names" COMMAND_EXPAND_LISTS VERBATIM)
add_library(scree_static STATIC EXCLUDE_FROM_ALL ${sealed})

if(SCREE_ISOLATES)
    # It imports what the shared library does. That is known only once it is built, so a linker script lists the files.
    set(renames ${PROJECT_BINARY_DIR}/static_renames.txt)
    set(needs ${PROJECT_BINARY_DIR}/static_needs.ld)
    add_custom_command(OUTPUT ${renames} ${needs}
        COMMAND ${SCREE_BUNDLE_TOOL} imports $<TARGET_FILE:scree_shared> ${renames} ${needs}
        DEPENDS scree_shared VERBATIM)
    add_custom_command(OUTPUT ${sealed} APPEND
        COMMAND ${CMAKE_OBJCOPY} --redefine-syms=${renames} ${sealed} DEPENDS ${renames})
    target_include_directories(scree_static INTERFACE ${PROJECT_SOURCE_DIR}/include)
    target_link_libraries(scree_static INTERFACE ${needs} m ${CMAKE_DL_LIBS} -pthread)
    target_link_options(scree_static INTERFACE LINKER:-rpath,${SCREE_BUNDLE_FOLDER})
else()
    # The layers bring what they depend on. A project in C alone would leave out the C++ runtime.
    set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER cxx_runtime INCLUDE REGEX "c[+][+]")
    target_link_libraries(scree_static INTERFACE scree ${cxx_runtime})
endif()

# The environment's compiler gives each program a path into the environment. As a DT_RPATH, drivers would inherit it.
cmake_path(IS_PREFIX SCREE_BUNDLE_FROM ${CMAKE_C_COMPILER} NORMALIZE has_environments_compiler)
if(SCREE_ISOLATES AND has_environments_compiler)
    set_property(TARGET scree_shared scree_static APPEND PROPERTY INTERFACE_LINK_OPTIONS LINKER:--enable-new-dtags)
endif()

set_target_properties(scree_shared scree_static PROPERTIES
    OUTPUT_NAME scree LINKER_LANGUAGE CXX
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_library(Scree::scree ALIAS scree_shared)
add_library(Scree::static ALIAS scree_static)
