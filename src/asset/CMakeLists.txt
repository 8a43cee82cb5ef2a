pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

scree_add_layer(asset
    SOURCES archive.c asset.c channel.c check.c check_hierarchy.c cluster.c cluster_coder.c cluster_positions.c
            compress.c connectivity.c
            container.c deferred.c mesh.c mesh_blob.c open.c page.c part_section.c part_tree.c parts.c save.c sections.c description.c
    LIBRARIES scree_base PkgConfig::zstd PkgConfig::xxhash)
