scree_add_layer(import
    SOURCES source.c cleanup.c image.c
            companion.c names.c polygons.c text.c textures.c triangulate.c
            mtl.c obj.c ply.c ply_header.c stl.c
    LIBRARIES scree_asset)

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET libpng libturbojpeg libwebp)
target_link_libraries(scree_import PRIVATE PkgConfig::image_codecs PkgConfig::xxhash)

add_subdirectory(gltf)
