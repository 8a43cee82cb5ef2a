find_package(meshoptimizer 1.0 CONFIG REQUIRED)

scree_add_layer(cook
    SOURCES borders.c bounds.c clusters.c cook.c deviation.c encoding.c groups.c hierarchy.c leaves.c loose.c normals.c
            open.c pages.c patch.c progress.c sculpt.c simplify.c spatial.c tree.c
    LIBRARIES scree_import meshoptimizer::meshoptimizer)
