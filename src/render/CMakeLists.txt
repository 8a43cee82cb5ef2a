scree_add_layer(render
    SOURCES
        capture.c frame.c frame_plan.c gpu_buffer.c gpu_instances.c gpu_scene.c pass.c pipelines.c renderer.c reports.c
        transfers.c view.c
        clusters/lists.c clusters/raster.c clusters/routes.c clusters/visibility.c clusters/walk_tables.c
        drawlist/blocks.c drawlist/candidates.c drawlist/cull.c drawlist/draw_list.c drawlist/draws.c
        drawlist/geometry.c drawlist/leaves.c drawlist/piece.c drawlist/record.c drawlist/sort.c
        post/bloom.c post/post.c post/samples.c post/user_passes.c
        shading/light_grid.c shading/lighting.c shading/materials.c shading/shading.c
        shading/gpu_textures.c shading/mips.c shading/texture_budget.c shading/texture_loader.c
        shadows/cascades.c shadows/shadows.c shadows/slice.c
        streaming/loader.c streaming/pool.c streaming/residency.c
    LIBRARIES scree_graph scree_import scree_scene)

# shaders/clusters/pyramid.comp becomes pyramid_comp.
set(shaders ${PROJECT_SOURCE_DIR}/shaders)
foreach(path IN ITEMS
        scatter_instances.comp
        clusters/cull_clusters.comp clusters/cull_instances.comp clusters/cull_nodes.comp clusters/depth_and_ids.comp
        clusters/hardware.frag clusters/hardware.mesh clusters/hardware.vert clusters/hardware_draws.comp
        clusters/pyramid.comp clusters/raster_large.comp clusters/raster_small.comp
        drawlist/draw.vert drawlist/light_gbuffer.comp drawlist/merge_distances.comp drawlist/merge_ids.comp
        post/average_samples.comp post/bloom_blur.comp post/bloom_gather.comp post/distances.comp post/tonemap.comp
        shading/shade_clusters.comp)
    cmake_path(GET path FILENAME name)
    string(REPLACE "." "_" name ${name})
    scree_add_shader(scree_render ${name} ${shaders}/${path})
endforeach()
scree_add_material_shader(scree_render standard_material)
scree_add_shader(scree_render hardware_after_mesh_frag ${shaders}/clusters/hardware.frag DEFINES AFTER_MESH_SHADER)

# Those that evaluate materials are built again to sample textures, which takes a device with a resource table.
foreach(path IN ITEMS
        clusters/hardware.frag clusters/raster_large.comp clusters/raster_small.comp shading/shade_clusters.comp)
    cmake_path(GET path FILENAME name)
    string(REPLACE "." "_textured_" name ${name})
    scree_add_shader(scree_render ${name} ${shaders}/${path} DEFINES TEXTURED)
endforeach()
scree_add_shader(scree_render hardware_after_mesh_textured_frag ${shaders}/clusters/hardware.frag
    DEFINES AFTER_MESH_SHADER TEXTURED)
