pkg_check_modules(test_zlib REQUIRED IMPORTED_TARGET zlib)

add_library(render_fixture STATIC fixture.c outline.c plain.c ../support/raycast.c)
target_link_libraries(render_fixture PUBLIC test_support ray_tree scree)

foreach(topic lights post shadows geometry occlusion renderer captures)
    scree_add_test(render_${topic} SOURCES test_${topic}.c LIBRARIES render_fixture)
endforeach()
scree_add_test(render_watertight SOURCES test_watertight.c LIBRARIES render_fixture -Wl,--wrap=raster_paths_choose)
scree_add_test(render_dragon SOURCES test_dragon.c LIBRARIES render_fixture PkgConfig::test_zlib)
scree_add_test(render_streaming SOURCES test_streaming.c LIBRARIES render_fixture -Wl,--wrap=asset_page_load)
scree_add_test(render_node_pages SOURCES test_node_pages.c ../asset/quadtree.c ../asset/sample.c
    LIBRARIES render_fixture -Wl,--wrap=asset_page_load -Wl,--wrap=asset_page_find)

add_library(render_draft STATIC draft.c)
target_link_libraries(render_draft PUBLIC test_support fidelity_measure)
target_link_libraries(test_render_shadows PRIVATE render_draft scree_cook)
scree_add_test(render_fidelity SOURCES test_fidelity.c hard_scenes.c
    LIBRARIES render_fixture render_draft scree_cook)
scree_add_test(render_joins SOURCES test_joins.c LIBRARIES render_fixture render_draft scree_cook)
add_test(NAME render_joins_portable COMMAND test_render_joins "*twin*")
add_test(NAME render_fidelity_portable COMMAND test_render_fidelity "labels*")
set_tests_properties(render_joins_portable render_fidelity_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)
scree_add_test(render_fidelity_measure SOURCES test_fidelity_measure.c LIBRARIES render_draft)

set(watched cluster_lists_learn cluster_lists_place raster_paths_choose scree_graph_buffer)
list(TRANSFORM watched PREPEND -Wl,--wrap=)
scree_add_test(render_overflow SOURCES test_overflow.c LIBRARIES render_fixture ${watched})
add_test(NAME render_overflow_portable COMMAND test_render_overflow)
set_tests_properties(render_overflow_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)

pkg_check_modules(test_png REQUIRED IMPORTED_TARGET libpng)
add_library(render_cards STATIC cards.c)
target_link_libraries(render_cards PUBLIC render_fixture PRIVATE PkgConfig::test_png)
foreach(topic materials masks texture_filtering user_maps)
    scree_add_test(render_${topic} SOURCES test_${topic}.c LIBRARIES render_cards)
endforeach()

scree_add_test(render_descriptors SOURCES test_descriptors.c LIBRARIES scree)
scree_add_test(render_cull_and_sort SOURCES test_cull_and_sort.c LIBRARIES scree_render)
add_library(render_sheets STATIC likeness.c sheets.c)
target_link_libraries(render_sheets PUBLIC render_cards scene_puppet)
scree_add_test(render_paths SOURCES test_paths.c LIBRARIES render_sheets)
scree_add_test(render_limits SOURCES test_limits.c LIBRARIES render_sheets -Wl,--wrap=scree_cmd_draw_mesh_indirect)
scree_add_test(render_live_frames SOURCES test_live_frames.c LIBRARIES render_sheets test_heap)
add_library(render_half_green STATIC half_green.c)
target_link_libraries(render_half_green PUBLIC render_sheets)
scree_add_material_shader(render_half_green half_green half_green.glsl)
scree_add_test(render_draw_list SOURCES test_draw_list.c LIBRARIES render_half_green)

scree_add_test(render_baked_colors SOURCES test_baked_colors.c LIBRARIES render_cards cook_scan)
add_test(NAME render_baked_colors_portable COMMAND test_render_baked_colors "distant*")
set_tests_properties(render_baked_colors_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)

scree_add_test(render_foliage SOURCES test_foliage.c LIBRARIES render_cards render_draft)

scree_add_test(render_ids SOURCES test_ids.c LIBRARIES render_sheets)
scree_add_test(render_near_plane SOURCES test_near_plane.c LIBRARIES render_sheets)
scree_add_test(render_exact_colors SOURCES test_exact_colors.c LIBRARIES render_sheets)
scree_add_test(render_many_draws SOURCES test_many_draws.c
    LIBRARIES render_sheets -Wl,--wrap=scree_cmd_bind -Wl,--wrap=scree_set_create)
scree_add_material_shader(test_render_many_draws dim_green dim_green.glsl)
foreach(topic near_plane exact_colors many_draws)
    add_test(NAME render_${topic}_portable COMMAND test_render_${topic})
    set_tests_properties(render_${topic}_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)
endforeach()

add_library(render_batch_images STATIC batch_images.c)
target_link_libraries(render_batch_images PUBLIC render_fixture)
scree_add_test(render_batches SOURCES test_batches.c LIBRARIES render_batch_images render_sheets)
scree_add_test(render_material_shaders SOURCES test_material_shaders.c
    LIBRARIES render_batch_images render_sheets render_draft cook_scan)
scree_add_material_shader(test_render_material_shaders readings readings.glsl)
add_test(NAME render_shader_analysis COMMAND ${CMAKE_COMMAND} -DGLSLANG=${SCREE_GLSLANG} -DROOT=${PROJECT_SOURCE_DIR}
    -DFOLDER=${CMAKE_CURRENT_BINARY_DIR}/shader_analysis -P ${CMAKE_CURRENT_SOURCE_DIR}/shader_analysis.cmake)
add_test(NAME render_material_shaders_portable COMMAND test_render_material_shaders "joined*")
set_tests_properties(render_material_shaders_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)
scree_add_test(render_batch_surfaces SOURCES test_batch_surfaces.c
    LIBRARIES render_batch_images render_draft scree_cook)
add_test(NAME render_batches_portable COMMAND test_render_batches "each_image*")
add_test(NAME render_batch_surfaces_portable COMMAND test_render_batch_surfaces)
set_tests_properties(render_batches_portable render_batch_surfaces_portable
    PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)
scree_add_test(render_textures SOURCES test_textures.c view_image.c
    LIBRARIES render_batch_images render_cards -Wl,--wrap=texel_cache_read)
add_test(NAME render_textures_portable COMMAND test_render_textures "one_dispatch*")
set_tests_properties(render_textures_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)
set(faked asset_texture_count asset_texture_info asset_retain scree_asset_destroy)
list(TRANSFORM faked PREPEND -Wl,--wrap=)
scree_add_test(render_tile_residency SOURCES test_tile_residency.c LIBRARIES scree_render ${faked})
scree_add_test(render_lenses SOURCES test_lenses.c lens_rays.c LIBRARIES render_batch_images render_sheets)
scree_add_test(render_blending SOURCES test_blending.c layers.c lens_rays.c
    LIBRARIES render_batch_images render_sheets -Wl,--wrap=fragment_lists_plan)
target_link_libraries(test_render_blending PRIVATE render_half_green)
add_test(NAME render_blending_portable COMMAND test_render_blending "per_frame*")
set_tests_properties(render_blending_portable PROPERTIES ENVIRONMENT SCREE_TEST_PORTABLE=1)
scree_add_test(render_deformation SOURCES test_deformation.c worm.c LIBRARIES render_sheets posing)
scree_add_test(render_batch_targets SOURCES test_batch_targets.c LIBRARIES render_batch_images)
scree_add_test(render_shared_pool SOURCES test_shared_pool.c LIBRARIES render_batch_images -Wl,--wrap=asset_page_load)
scree_add_test(render_batch_calls SOURCES test_batch_calls.c
    LIBRARIES render_batch_images render_sheets -Wl,--wrap=scree_graph_compile)

set(holding -Wl,--wrap=scree_compute_pipeline_create -Wl,--wrap=scree_graphics_pipeline_create)
scree_add_test(render_views SOURCES test_views.c held_pipelines.c view_image.c
    LIBRARIES render_batch_images render_sheets ${holding})
scree_add_test(render_view_targets SOURCES test_view_targets.c view_image.c LIBRARIES render_sheets)
scree_add_test(render_pipelines SOURCES test_pipelines.c held_pipelines.c
    LIBRARIES render_half_green test_request_every_page ${holding} -Wl,--wrap=thread_start)

add_subdirectory(tiers)
