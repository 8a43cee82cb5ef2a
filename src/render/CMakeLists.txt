scree_add_layer(render
    SOURCES
        batch.c batch_frames.c batch_targets.c capture.c device_limits.c frame.c frame_plan.c frame_size.c
        live_frame.c readback.c renderer.c view.c
        blending/blending.c blending/fragment_lists.c
        clusters/lists.c clusters/raster.c clusters/raster_paths.c clusters/shader_masks.c clusters/visibility.c
        core/dispatches.c core/gpu_buffer.c core/pass.c core/pipelines.c core/transfers.c core/view_set.c
        drawlist/blocks.c drawlist/candidates.c drawlist/casters.c
        drawlist/cull.c drawlist/draw_list.c drawlist/draw_sets.c
        drawlist/draws.c drawlist/geometry.c drawlist/leaves.c drawlist/permutations.c drawlist/piece.c
        drawlist/record.c drawlist/sort.c
        gpu_scene/bvh_tables.c gpu_scene/cluster_numbers.c gpu_scene/gpu_instances.c gpu_scene/gpu_scene.c
        gpu_scene/materials.c gpu_scene/user_textures.c
        gpu_scene/material_shaders.c gpu_scene/shader_inputs.c
        gpu_scene/bind_shape.c gpu_scene/gpu_poses.c gpu_scene/scatter.c
        lenses/lens_rays.c
        lighting/light_grid.c lighting/lighting.c
        outputs/channels.c outputs/target.c
        post/bloom.c post/post.c post/samples.c post/user_passes.c
        shading/bins.c shading/shading.c
        shadows/cascades.c shadows/shadows.c shadows/slice.c
        streaming/loader.c streaming/page_numbers.c streaming/pool.c streaming/requests.c streaming/residency.c
        textures/gpu_textures.c textures/key_table.c textures/tile_cells.c textures/tile_images.c
        textures/tile_loader.c textures/tile_requests.c textures/tile_residency.c textures/virtual_texture.c
    LIBRARIES scree_graph scree_import scree_scene)
set_source_files_properties(gpu_scene/bind_shape.c PROPERTIES COMPILE_OPTIONS -Wno-psabi) # for scene/simd.h

# With the suffix "_portable", shaders/clusters/hzb.comp becomes hzb_portable_comp.
function(add_render_shaders suffix defines)
    foreach(path IN LISTS ARGN)
        cmake_path(GET path FILENAME name)
        string(REPLACE "." "${suffix}_" name ${name})
        scree_add_shader(scree_render ${name} ${PROJECT_SOURCE_DIR}/shaders/${path} DEFINES ${defines})
    endforeach()
endfunction()

# A shader is portable unless it is built with FULL_TIER. These serve both tiers.
add_render_shaders("" ""
    scatter_instances.comp blending/merge_solid.comp clusters/hardware_draws.comp
    drawlist/draw.vert drawlist/light_gbuffer.comp drawlist/merge_depth.comp drawlist/cull_casters.comp
    lenses/bound_rays.comp lenses/find_rays.comp
    outputs/drawn_channel.comp shadows/find_receivers.comp shadows/fit_cascades.comp
    post/average_samples.comp post/bloom_blur.comp post/bloom_gather.comp post/distances.comp post/tonemap.comp)
add_render_shaders(_to_buffer TO_BUFFER post/tonemap.comp)
scree_add_material_shader(scree_render standard_material)

# These are built for each tier, and those that evaluate materials once more, to sample textures.
set(with_materials clusters/hardware.frag clusters/raster_large.comp clusters/raster_small.comp shading/shade_clusters.comp)
set(tiered ${with_materials}
    clusters/cull_clusters.comp clusters/cull_instances.comp clusters/cull_nodes.comp outputs/cluster_channel.comp
    clusters/hardware.vert clusters/hzb.comp shading/sort_pixels.comp)
add_render_shaders("" FULL_TIER ${tiered} clusters/hardware.mesh clusters/number_clusters.comp)
add_render_shaders(_textured "FULL_TIER;TEXTURED" ${with_materials})
add_render_shaders(_after_mesh "FULL_TIER;AFTER_MESH_SHADER" clusters/hardware.frag)
add_render_shaders(_after_mesh_textured "FULL_TIER;AFTER_MESH_SHADER;TEXTURED" clusters/hardware.frag)
add_render_shaders(_portable "" ${tiered})
add_render_shaders(_portable_textured TEXTURED ${with_materials})

# For cameras with a lens: their own rasterizers, and a second build of each shader that reads rays.
set(lens_rasterizers clusters/raster_lens_large.comp clusters/raster_lens_small.comp)
add_render_shaders("" LENS drawlist/draw_lens.vert)
add_render_shaders(_lens LENS drawlist/light_gbuffer.comp shadows/find_receivers.comp)
foreach(tier IN ITEMS "" _portable)
    set(defines LENS)
    if(NOT tier)
        list(APPEND defines FULL_TIER)
    endif()
    add_render_shaders("${tier}" "${defines}" ${lens_rasterizers})
    add_render_shaders(${tier}_textured "${defines};TEXTURED" ${lens_rasterizers})
    add_render_shaders(${tier}_lens "${defines}" outputs/cluster_channel.comp shading/shade_clusters.comp
        shading/sort_pixels.comp)
    add_render_shaders(${tier}_lens_textured "${defines};TEXTURED" shading/shade_clusters.comp)
endforeach()

# Blended clusters: the compute rasterizers around their hook, and compositing.
foreach(tier IN ITEMS "" _portable)
    set(defines FULL_TIER)
    if(tier)
        set(defines PORTABLE)
    endif()
    foreach(lens IN ITEMS "" _lens)
        if(lens)
            list(APPEND defines LENS)
        endif()
        foreach(raster IN ITEMS raster${lens}_small raster${lens}_large)
            scree_add_shader(scree_render ${raster}_blended${tier}_comp ${PROJECT_SOURCE_DIR}/shaders/clusters/${raster}.comp
                DEFINES ${defines} RASTER_HOOK BLENDED INCLUDES ${PROJECT_SOURCE_DIR}/shaders/blending)
        endforeach()
        add_render_shaders("${tier}${lens}" "${defines}" blending/composite.comp)
        add_render_shaders(${tier}${lens}_textured "${defines};TEXTURED" blending/composite.comp)
    endforeach()
endforeach()
