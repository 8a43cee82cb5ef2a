option(SCREE_WITH_DRACO "Read Draco-compressed glTF, if the library is found" ON)

find_path(RAPIDJSON_INCLUDE_DIR rapidjson/reader.h REQUIRED)
find_package(meshoptimizer CONFIG REQUIRED)

target_sources(scree_import PRIVATE
    accessor.c animation.c budget.c buffer.c container.c extensions.c fields.c gltf.c
    corners.c deformed.c material.c memory.c mesh.c meshopt.c node.c primitive.c scene.c schema.c semantics.c skin.c
    static_meshes.c texture.c uri.c vertex.c ../json.cpp)
target_include_directories(scree_import SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
target_link_libraries(scree_import PRIVATE meshoptimizer::meshoptimizer)

if(SCREE_WITH_DRACO)
    find_package(draco CONFIG)
endif()
if(draco_FOUND)
    target_sources(scree_import PRIVATE draco.cpp)
    target_link_libraries(scree_import PRIVATE draco::draco)
    target_compile_definitions(scree_import PUBLIC SCREE_HAS_DRACO)
endif()
