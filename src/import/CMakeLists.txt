scree_add_layer(import
    SOURCES source.c cleanup.c decimal.cpp image.c image_tiff.c
            companion.c names.c polygons.c text.c textures.c triangulate.c
            mtl.c obj.c ply.c ply_header.c stl.c
    LIBRARIES scree_asset)

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET libpng libtiff-4>=4.5 libturbojpeg>=3.1 libwebp)
find_package(FastFloat CONFIG REQUIRED)
target_link_libraries(scree_import PRIVATE FastFloat::fast_float PkgConfig::image_codecs PkgConfig::xxhash)

# objcopy cannot make GCC's unique symbols local, so the static library would export fast_float's tables.
target_compile_options(scree_import PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)

add_subdirectory(gltf)
add_subdirectory(poses)
