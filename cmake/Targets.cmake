# How Scree's targets are compiled.

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Cooked files must not depend on whether the compiler fuses multiplies and adds.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(SCREE_SANITIZE)
    add_compile_options(-fsanitize=${SCREE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${SCREE_SANITIZE})
endif()

function(scree_strict_warnings target)
    set(warnings -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
        -Wformat=2 -Wundef $<$<BOOL:${SCREE_WARNINGS_AS_ERRORS}>:-Werror>)
    if(MINGW)
        list(APPEND warnings -Wno-float-conversion) # its isfinite() converts doubles in a branch that it never takes
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${warnings}>")
endfunction()

# The whole library, as the programs of this tree link it: public headers only.
add_library(scree INTERFACE)
target_include_directories(scree INTERFACE ${PROJECT_SOURCE_DIR}/include)

# scree_add_layer(<name> SOURCES ... LIBRARIES ...) makes scree_<name>. Linking it also gives the private headers.
function(scree_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    add_library(scree_${name} STATIC ${arg_SOURCES})
    target_include_directories(scree_${name} PUBLIC ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(scree_${name} PUBLIC ${arg_LIBRARIES})
    target_link_libraries(scree INTERFACE $<LINK_ONLY:scree_${name}>)
    scree_strict_warnings(scree_${name})
endfunction()
