add_executable(bench_import import.c)
target_link_libraries(bench_import PRIVATE scree_import)

add_executable(bench_cook cook.c)
target_link_libraries(bench_cook PRIVATE scree_cook)

add_executable(bench_pages pages.c)
target_link_libraries(bench_pages PRIVATE scree_asset)

add_executable(bench_tiles tiles.c)
target_link_libraries(bench_tiles PRIVATE scree_cook)

add_subdirectory(draws)
add_subdirectory(soak)

foreach(name IN ITEMS blending crowd cull_and_sort flight foliage record_draws scene_edits views)
    add_executable(bench_${name} ${name}.c)
    target_link_libraries(bench_${name} PRIVATE scree_render scree_cook)
endforeach()
target_compile_definitions(bench_views PRIVATE _XOPEN_SOURCE=700)

add_executable(bench_deviation deviation.c)
target_link_libraries(bench_deviation PRIVATE scree_cook)

pkg_check_modules(bench_png REQUIRED IMPORTED_TARGET libpng)
add_executable(bench_fidelity fidelity.c)
target_link_libraries(bench_fidelity PRIVATE fidelity_measure scree PkgConfig::bench_png)
add_subdirectory(material_shaders)

add_library(bench_frame_times STATIC frame_times.c)
target_link_libraries(bench_frame_times PUBLIC scree_render scree_cook)
add_executable(bench_workloads workloads.c)
target_link_libraries(bench_workloads PRIVATE bench_frame_times)
target_link_libraries(bench_blending PRIVATE bench_frame_times)
