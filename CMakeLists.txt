cmake_minimum_required(VERSION 3.25)
file(STRINGS include/scree/core.h version REGEX "define SCREE_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version}")
project(Scree VERSION ${version} LANGUAGES C CXX)

option(SCREE_BUILD_APPS "Build the scree program" ${PROJECT_IS_TOP_LEVEL})
option(SCREE_BUILD_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SCREE_INSTALL "Make rules to install and package Scree (Linux only)" ${PROJECT_IS_TOP_LEVEL})
option(SCREE_WARNINGS_AS_ERRORS "Fail on compiler warnings in the library and the program" OFF)
set(SCREE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

find_package(PkgConfig REQUIRED)
include(cmake/Targets.cmake)
include(cmake/Shaders.cmake)

# Each layer may use only those before it.
set(SCREE_LAYERS base rhi graph asset import cook scene render)
foreach(layer IN LISTS SCREE_LAYERS)
    add_subdirectory(src/${layer})
endforeach()
include(cmake/Libraries.cmake)

if(SCREE_BUILD_APPS)
    add_subdirectory(apps)
endif()

if(SCREE_INSTALL AND LINUX)
    include(cmake/Install.cmake)
endif()

if(SCREE_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
    add_subdirectory(examples)
    if(NOT WIN32)
        add_subdirectory(bench)
    endif()
endif()
