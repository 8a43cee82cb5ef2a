scree_add_layer(import
    SOURCES source.c cleanup.c image.c text.c polygons.c triangulate.c ply.c ply_header.c
    LIBRARIES scree_asset)

pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET libpng libturbojpeg libwebp)
target_link_libraries(scree_import PRIVATE PkgConfig::image_codecs)

add_subdirectory(gltf)
