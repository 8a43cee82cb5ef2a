pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

scree_add_layer(asset
    SOURCES asset.c cluster.c mesh.c page.c stage.c
    LIBRARIES scree_base PkgConfig::zstd PkgConfig::xxhash)
