add_executable(bench_import import.c)
target_link_libraries(bench_import PRIVATE scree_import)

add_executable(bench_cook cook.c)
target_link_libraries(bench_cook PRIVATE scree_cook)

add_executable(bench_pages pages.c)
target_link_libraries(bench_pages PRIVATE scree_asset)

add_subdirectory(draws)
