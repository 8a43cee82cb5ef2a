pkg_check_modules(soak_png REQUIRED IMPORTED_TARGET libpng)

add_executable(bench_soak files.c gauges.c gauges_renderer.c main.c world.c)
target_link_libraries(bench_soak PRIVATE scree_render scree_cook PkgConfig::soak_png)
target_include_directories(bench_soak SYSTEM PRIVATE ${SCREE_VULKAN_HEADERS} ${SCREE_VMA_HEADERS})
target_compile_definitions(bench_soak PRIVATE _GNU_SOURCE)

add_test(NAME soak COMMAND bench_soak --frames 100 --size 48x32 --validate)
