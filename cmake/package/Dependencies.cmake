# Runs at the end of an installation, with the variables that Install.cmake sets. It copies the libraries that come from
# BUNDLE_FROM into lib/scree, and lists those that the static library needs for CMake and pkg-config.
cmake_policy(VERSION 3.25)

function(installed_path out relative)
    get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)
    cmake_path(ABSOLUTE_PATH relative BASE_DIRECTORY "${prefix}")
    set(${out} "$ENV{DESTDIR}${relative}" PARENT_SCOPE)
endfunction()

# All but the C library's own.
function(list_needs out)
    execute_process(COMMAND ldd ${ARGN} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
    if(listing MATCHES "([^\t]+) => not found")
        message(FATAL_ERROR "Scree needs ${CMAKE_MATCH_1}, which is gone")
    endif()
    string(REGEX MATCHALL "=> [^\n]+ [(]" paths "${listing}")
    list(TRANSFORM paths REPLACE "^=> (.+) [(]$" "\\1")
    list(FILTER paths EXCLUDE REGEX "/(lib(c|m|dl|rt|pthread)[.]so|ld-linux)[^/]*$")
    set(${out} ${paths} PARENT_SCOPE)
endfunction()

function(is_bundled out path)
    set(${out} FALSE PARENT_SCOPE)
    if(BUNDLE_FROM)
        file(REAL_PATH "${BUNDLE_FROM}" from)
        file(REAL_PATH "${path}" path)
        cmake_path(IS_PREFIX from "${path}" inside)
        set(${out} ${inside} PARENT_SCOPE)
    endif()
endfunction()

installed_path(lib "${LIB_FOLDER}")
installed_path(bin "${BIN_FOLDER}")
list_needs(library_needs ${BUILT_LIBRARY})
list_needs(all_needs ${BUILT_LIBRARY} ${BUILT_PROGRAMS} ${LOADED})

# Each is copied under the name by which it is loaded.
set(copied "")
foreach(path IN LISTS LOADED all_needs)
    cmake_path(GET path FILENAME name)
    is_bundled(wanted "${path}")
    if(wanted AND NOT name IN_LIST copied)
        file(REAL_PATH "${path}" real)
        file(INSTALL "${real}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${LIB_FOLDER}/scree" RENAME ${name} TYPE FILE)
        list(APPEND copied ${name})
    endif()
endforeach()

# The way back to the environment goes too.
if(copied)
    cmake_path(GET BUILT_LIBRARY FILENAME name)
    file(RPATH_SET FILE "${lib}/${name}" NEW_RPATH "$ORIGIN/scree")
    foreach(program IN LISTS BUILT_PROGRAMS)
        cmake_path(GET program FILENAME name)
        file(RPATH_SET FILE "${bin}/${name}" NEW_RPATH "$ORIGIN/${BIN_TO_LIB}/scree")
    endforeach()
    set(RUN_PATH "-Wl,-rpath,\${libdir} -Wl,-rpath,\${libdir}/scree")
endif()

# Both CMake and pkg-config read ${libdir}.
set(NEEDS "")
foreach(path IN LISTS library_needs)
    cmake_path(GET path FILENAME name)
    if(name IN_LIST copied)
        set(path "\${libdir}/scree/${name}")
    endif()
    list(APPEND NEEDS "${path}")
endforeach()
list(APPEND NEEDS -lm -ldl -pthread)
list(JOIN NEEDS " " NEEDS_TEXT)

# A process has one C++ runtime. Left alone, a C++ program would load its compiler's, which may be too old for these.
set(RUNTIME ${NEEDS})
list(FILTER RUNTIME INCLUDE REGEX "/scree/libstdc[+][+][^/]*$")
file(WRITE "${lib}/cmake/Scree/ScreeNeeds.cmake" "set(static_needs \"${NEEDS}\")\nset(runtime \"${RUNTIME}\")\n")
configure_file(${CMAKE_CURRENT_LIST_DIR}/scree.pc.in "${lib}/pkgconfig/scree.pc" @ONLY)
