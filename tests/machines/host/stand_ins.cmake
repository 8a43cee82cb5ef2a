# Builds stand-ins for libraries that a host program or a driver has in common with Scree, in STAND_IN_FOLDER.
# The target own_libraries links them all, and defines has_own_libraries().

set(STAND_IN_FOLDER ${CMAKE_CURRENT_BINARY_DIR}/own)
set(source "#include \"stand_ins.h\"\n")
set(calls "")
add_library(own_libraries OBJECT ${CMAKE_CURRENT_BINARY_DIR}/own_libraries.c)
target_include_directories(own_libraries PUBLIC ${CMAKE_CURRENT_LIST_DIR})

# Each has its name, its soname's version, and a function of the real one.
foreach(library IN ITEMS "z 1 inflate" "zstd 1 ZSTD_decompress" "png16 16 png_create_read_struct_2" "SDL3 0 SDL_Init"
        "vulkan 1 vkCreateInstance" "drm 2 drmGetVersion" "xcb 1 xcb_connect" "stdc++ 6 _Znwm" "gcc_s 1 __popcountdi2")
    separate_arguments(library)
    list(POP_FRONT library name version common)
    string(MAKE_C_IDENTIFIER newer_${name} newer)
    add_library(${newer} SHARED ${CMAKE_CURRENT_LIST_DIR}/stand_in.c)
    target_compile_definitions(${newer} PRIVATE NEWER=${newer} COMMON=${common})
    target_link_options(${newer} PRIVATE -nostdlib)
    set_target_properties(${newer} PROPERTIES
        OUTPUT_NAME ${name} SUFFIX .so.${version} LIBRARY_OUTPUT_DIRECTORY ${STAND_IN_FOLDER})
    target_link_libraries(own_libraries PUBLIC ${newer})
    string(APPEND source "int ${newer}(void), ${common}(void);\n")
    list(APPEND calls "${newer}() == STAND_IN_MARK && ${common}() == STAND_IN_MARK")
endforeach()

list(JOIN calls " &&\n        " calls)
file(CONFIGURE OUTPUT own_libraries.c CONTENT "${source}bool has_own_libraries(void) {\n    return ${calls};\n}\n")
