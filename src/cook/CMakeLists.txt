find_package(meshoptimizer 1.0 CONFIG REQUIRED)

scree_add_layer(cook
    SOURCES aggregate.c batches.c body.c borders.c bounds.c bvh.c caps.c charts.c clusters.c contacts.c convex.c cook.c
            coverage.c deviation.c encoding.c error_driven.c face_states.c flakes.c group_bvh.c groups.c growth.c
            guarded.cpp half_edges.c halo.c hierarchy.c joins.c layers.c leaves.c level.c loose.c
            manifold.c normal_offsets.c normals.c opacity.c open.c
            orientation.c pages.c parents.c partition.c patch.c pieces.c plain.c precision.c probe.c progress.c quads.c
            regions.c repeats.c resident.c resources.c seams.c sheets.c simplify.c spatial.c stars.c survey.c tangles.c
            thin.c triangles.c twins.c
            textures/alpha_coverage.c textures/mips.c textures/textures.c textures/tile_choice.c textures/tiler.c
            textures/image_asset.c textures/old_images.c textures/uv_masks.c
    LIBRARIES scree_import meshoptimizer::meshoptimizer)
target_sources(scree_cook PRIVATE baking/atlases.c baking/bake.c baking/colors.c baking/surface.c baking/texels.c)
target_sources(scree_cook PRIVATE deformation/collapse.c deformation/surface.c deformation/deformed.c
    deformation/mesh_borders.c deformation/posed.c deformation/poses.c)
target_sources(scree_cook PRIVATE foliage/cells.c foliage/detect.c foliage/elements.c foliage/fit.c
                                  foliage/flake_clusters.c foliage/foliage.c foliage/parts.c foliage/visibility.c)

# The cooker's version in cache keys is a hash of its code, so nobody has to remember to raise a number.
set(fingerprint ${CMAKE_CURRENT_BINARY_DIR}/generated/cooker_fingerprint.inc)
file(GLOB_RECURSE code CONFIGURE_DEPENDS ../base/*.[ch] ../asset/*.[ch] ../import/*.[ch] ../import/*.cpp *.[ch] *.cpp)
add_custom_command(OUTPUT ${fingerprint}
    COMMAND ${CMAKE_COMMAND} "-DFILES=${code}" -DTEXT=${PROJECT_VERSION}/${meshoptimizer_VERSION}
            -DOUTPUT=${fingerprint} -P ${PROJECT_SOURCE_DIR}/cmake/Fingerprint.cmake
    DEPENDS ${code} COMMENT "Fingerprinting the cooker" VERBATIM)
target_sources(scree_cook PRIVATE cache/cache.c cache/digest.c cache/folder.c cache/notes.c ${fingerprint})
target_sources(scree_cook PRIVATE describe.c files.c open_input.c)
target_include_directories(scree_cook SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
