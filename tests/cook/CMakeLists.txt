pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)

add_library(cook_checks STATIC cooked.c invariants.c measures.c)
target_link_libraries(cook_checks PUBLIC test_support scree_cook)

scree_add_test(cook_coverage SOURCES coverage.c LIBRARIES cook_checks)
scree_add_test(cook_face_ids SOURCES face_ids.c LIBRARIES cook_checks)
scree_add_test(cook_tangles SOURCES tangles.c LIBRARIES cook_checks)
scree_add_test(cook_hierarchy SOURCES hierarchy.c LIBRARIES cook_checks)
scree_add_test(cook_manifold SOURCES manifold.c LIBRARIES cook_checks)
scree_add_test(cook_pieces SOURCES pieces.c LIBRARIES cook_checks)
scree_add_test(cook_quality SOURCES quality.c LIBRARIES cook_checks PkgConfig::zlib)
scree_add_test(cook_vertices SOURCES vertices.c LIBRARIES cook_checks)
scree_add_test(cook_cache SOURCES cache.c LIBRARIES scree_cook)

add_library(cook_textured STATIC textured.c)
target_link_libraries(cook_textured PUBLIC test_support scree_cook PkgConfig::image_encoders)
scree_add_test(cook_mips SOURCES mips.c LIBRARIES cook_textured)
scree_add_test(cook_tiles SOURCES tiles.c LIBRARIES cook_textured)
scree_add_test(cook_files SOURCES files.c LIBRARIES scree_cook test_model_files)

add_library(cook_scan STATIC scan.c)
target_link_libraries(cook_scan PUBLIC cook_textured fidelity_measure)
scree_add_test(cook_baking SOURCES baking.c LIBRARIES cook_checks cook_scan)
