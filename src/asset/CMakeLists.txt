pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(jpeg REQUIRED IMPORTED_TARGET libjpeg>=3.1) # libjpeg-turbo's

scree_add_layer(asset
    SOURCES archive.c asset.c channel.c check.c check_hierarchy.c cluster.c cluster_coder.c cluster_positions.c
            cluster_deformation.c baked_coder.c baked_colors.c compress.c connectivity.c
            container.c deferred.c mesh.c mesh_blob.c open.c page.c part_section.c part_tree.c parts.c save.c sections.c description.c
            migrate.c node_pages.c node_pages_build.c page_data.c page_records.c
            jpeg_errors.c texel_cache.c texture_table.c tile_codec.c tile_jpeg.c tile_store.c
    LIBRARIES scree_base PkgConfig::zstd PkgConfig::xxhash PkgConfig::jpeg)
