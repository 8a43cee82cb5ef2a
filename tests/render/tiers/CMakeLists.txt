# test_tiers needs no cooker and no full tier: it reads what make_tier_files has left in a folder. A cross build can add
# this directory alone, and name the folder of a native build.
set(SCREE_TIER_FILES ${CMAKE_CURRENT_BINARY_DIR}/files CACHE PATH "The folder that make_tier_files fills")

scree_add_test(render_tiers SOURCES test_tiers.c tier_fixture.c ../likeness.c LIBRARIES scree scree_render)
target_compile_definitions(test_render_tiers PRIVATE TIER_FILES="${SCREE_TIER_FILES}")

if(NOT CMAKE_CROSSCOMPILING)
    file(MAKE_DIRECTORY ${SCREE_TIER_FILES})
    add_executable(make_tier_files make_files.c tier_fixture.c)
    target_link_libraries(make_tier_files PRIVATE render_sheets)
    target_compile_definitions(make_tier_files PRIVATE TIER_FILES="${SCREE_TIER_FILES}")
    add_test(NAME render_tier_files COMMAND make_tier_files)
    set_tests_properties(render_tier_files PROPERTIES FIXTURES_SETUP tier_files)

    scree_add_test(render_tier_lens_shading SOURCES test_lens_shading.c tier_fixture.c ../lens_rays.c ../likeness.c
        LIBRARIES scree)
    scree_add_material_shader(test_render_tier_lens_shading wavy_green wavy_green.glsl)
    target_compile_definitions(test_render_tier_lens_shading PRIVATE TIER_FILES="${SCREE_TIER_FILES}")
    set_tests_properties(render_tiers render_tier_lens_shading PROPERTIES FIXTURES_REQUIRED tier_files)
endif()
