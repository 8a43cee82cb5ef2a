option(SCREE_WITH_DRACO "Read Draco-compressed glTF, if the library is found" ON)

pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson>=2.14)
find_package(meshoptimizer CONFIG REQUIRED)

target_sources(scree_import PRIVATE
    accessor.c allowance.c animation.c buffer.c container.c document.c fields.c gltf.c json.c material.c mesh.c
    meshopt.c node.c primitive.c scene.c skin.c texture.c uri.c vertex.c)
target_link_libraries(scree_import PRIVATE PkgConfig::jansson meshoptimizer::meshoptimizer)

if(SCREE_WITH_DRACO)
    find_package(draco CONFIG)
endif()
if(draco_FOUND)
    target_sources(scree_import PRIVATE draco.cpp)
    target_link_libraries(scree_import PRIVATE draco::draco)
    target_compile_definitions(scree_import PUBLIC SCREE_HAS_DRACO)
endif()
