# What `cmake --install` and CPack deliver. No installed file names the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# A conda environment may go with its checkout, so what comes from one is installed too. A system's packages stay put.
cmake_path(GET SCREE_VULKAN_HEADERS PARENT_PATH environment)
if(NOT EXISTS ${environment}/conda-meta)
    set(environment "")
endif()
set(SCREE_BUNDLE_FROM "${environment}" CACHE PATH "Libraries from under this folder are installed with Scree")
option(SCREE_BUNDLE_LAVAPIPE "Among them the software Vulkan driver, for machines without a GPU" ON)

# Those that are opened at run time, which no linker knows of.
get_property(loaded GLOBAL PROPERTY SCREE_LOADED_LIBRARIES)
if(SCREE_BUNDLE_LAVAPIPE AND SCREE_LAVAPIPE)
    list(APPEND loaded ${SCREE_LAVAPIPE})
endif()

set(programs "")
if(SCREE_BUILD_APPS)
    get_directory_property(apps DIRECTORY apps SUBDIRECTORIES)
    foreach(app IN LISTS apps)
        get_directory_property(targets DIRECTORY ${app} BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            get_target_property(type ${target} TYPE)
            if(type STREQUAL EXECUTABLE)
                list(APPEND programs ${target})
            endif()
        endforeach()
    endforeach()
endif()
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE program_files)
add_custom_target(scree_installable ALL)
add_dependencies(scree_installable scree_shared scree_static ${programs})

# The path is there from the first link, since CMake would hold its place with empty entries, which mean "here".
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(scree_shared PROPERTIES INSTALL_RPATH $ORIGIN/scree)
set_property(TARGET ${programs} PROPERTY INSTALL_RPATH $ORIGIN/${bin_to_lib}/scree)
set_target_properties(scree_shared ${programs} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS scree_shared scree_static ${programs})
install(DIRECTORY include/scree TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/scree)

# Users' shaders are compiled as ours are, so these keep their places relative to each other.
set(data ${CMAKE_INSTALL_DATADIR}/scree)
install(DIRECTORY shaders DESTINATION ${data})
file(GLOB_RECURSE shader_support RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
    cmake/Shader*.cmake src/*layout.h src/shader_types.h)
foreach(path IN LISTS shader_support)
    cmake_path(GET path PARENT_PATH folder)
    install(FILES ${path} DESTINATION ${data}/${folder})
endforeach()

set(generated ${PROJECT_BINARY_DIR}/package)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Scree)
configure_package_config_file(cmake/package/ScreeConfig.cmake.in ${generated}/ScreeConfig.cmake
    INSTALL_DESTINATION ${package} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR data)
write_basic_package_version_file(${generated}/ScreeConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${generated}/ScreeConfig.cmake ${generated}/ScreeConfigVersion.cmake DESTINATION ${package})

file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
install(CODE "
    set(BIN_FOLDER [[${CMAKE_INSTALL_BINDIR}]])
    set(LIB_FOLDER [[${CMAKE_INSTALL_LIBDIR}]])
    set(BIN_TO_LIB [[${bin_to_lib}]])
    set(LIB_TO_INCLUDE [[${lib_to_include}]])
    set(VERSION ${PROJECT_VERSION})
    set(BUILT_LIBRARY [[$<TARGET_FILE:scree_shared>]])
    set(BUILT_PROGRAMS [[${program_files}]])
    set(LOADED [[${loaded}]])
    set(BUNDLE_FROM [[${SCREE_BUNDLE_FROM}]])
    include([[${CMAKE_CURRENT_LIST_DIR}/package/Dependencies.cmake]])")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME scree-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
