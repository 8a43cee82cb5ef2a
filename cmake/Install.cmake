# What `cmake --install` and CPack deliver. No installed file names the prefix, so the tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

option(SCREE_BUNDLE_LAVAPIPE "Install the bundle's software Vulkan driver, for machines without a GPU" ON)
option(SCREE_BUNDLE_VALIDATION "Install the bundle's Vulkan validation layer" ON)

# The bundled libraries that are opened at run time, which no linker knows of, and their manifests.
set(loaded "")
foreach(name IN ITEMS loader wgpu lavapipe validation)
    string(TOUPPER SCREE_BUNDLE_${name} option)
    if(${option} OR NOT DEFINED ${option})
        get_property(files GLOBAL PROPERTY SCREE_BUNDLED_${name})
        list(APPEND loaded ${files})
    endif()
endforeach()

set(programs ${SCREE_PROGRAMS})
list(TRANSFORM programs REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE program_files)
add_custom_target(scree_installable ALL)
add_dependencies(scree_installable scree_shared scree_static ${programs})

# The path is there from the first link, since CMake would hold its place with empty entries, which mean "here".
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(SCREE_BUNDLE_FROM)
    set_target_properties(scree_shared PROPERTIES INSTALL_RPATH $ORIGIN/${SCREE_BUNDLE_SUBFOLDER})
    set_property(TARGET ${programs} PROPERTY INSTALL_RPATH
        $ORIGIN/${bin_to_lib}/${SCREE_BUNDLE_SUBFOLDER} $ORIGIN/../lib/${SCREE_BUNDLE_SUBFOLDER}) # installed, and built
endif()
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
    set(LIB_FOLDER [[${CMAKE_INSTALL_LIBDIR}]])
    set(LIB_TO_INCLUDE [[${lib_to_include}]])
    set(VERSION ${PROJECT_VERSION})
    set(BUILT_LIBRARY [[$<TARGET_FILE:scree_shared>]])
    set(BUILT_PROGRAMS [[${program_files}]])
    set(LOADED [[${loaded}]])
    set(BUILT_BUNDLE [[${SCREE_BUNDLE_FOLDER}]])
    set(BUNDLE_SUBFOLDER [[${SCREE_BUNDLE_SUBFOLDER}]])
    include([[${CMAKE_CURRENT_LIST_DIR}/package/Dependencies.cmake]])")

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR TGZ)
    set(CPACK_PACKAGE_FILE_NAME scree-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
    set(CPACK_VERBATIM_VARIABLES ON)
    include(CPack)
endif()
