# A project with its own zlib, SDL, Vulkan loader and more, which links Scree before them. tools/check_install.sh builds
# it against an installed Scree and, as part of another project, against a fetched one.
cmake_minimum_required(VERSION 3.25)
project(Host LANGUAGES C)

include(stand_ins.cmake)

if(NOT TARGET Scree::scree)
    find_package(Scree REQUIRED)
endif()

foreach(kind IN ITEMS scree static)
    add_executable(host_${kind} host.c)
    target_link_libraries(host_${kind} PRIVATE Scree::${kind} own_libraries)
endforeach()
