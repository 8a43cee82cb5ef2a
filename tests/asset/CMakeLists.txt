add_library(asset_sample STATIC quadtree.c sample.c)
target_link_libraries(asset_sample PUBLIC scree_asset test_support)

add_executable(write_sample write_sample.c)
target_link_libraries(write_sample PRIVATE asset_sample)

scree_add_test(asset_pages SOURCES test_pages.c LIBRARIES asset_sample)
scree_add_test(asset_file SOURCES test_file.c LIBRARIES asset_sample)
target_link_options(test_asset_file PRIVATE LINKER:--wrap=calloc,--wrap=realloc)
scree_add_test(asset_node_pages SOURCES test_node_pages.c LIBRARIES asset_sample -Wl,--wrap=file_reader_read)
scree_add_test(asset_names SOURCES test_names.c LIBRARIES asset_sample)
scree_add_test(asset_bad_files SOURCES test_bad_files.c LIBRARIES asset_sample)
scree_add_test(asset_baked_colors SOURCES test_baked_colors.c LIBRARIES asset_sample)
