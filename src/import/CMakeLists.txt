scree_add_layer(import
    SOURCES source.c chunks.c cleanup.c decimal.cpp extent.c gather.c pieces.c window.c
            image.c image_channels.c image_jpeg.c image_pixels.c image_png.c image_tiff.c image_webp.c
            color_range.c coloring.c companion.c names.c text.c textures.c triangulate.c udim.c
            faces.c normal_sums.c origin.c polygon_batch.c polygon_chunks.c polygons.c reassign.c smoothing.c
            vertex_rows.c
            mtl.c mtl_library.c mtl_material.c mtl_statements.c obj.c obj_piece.c objects.c
            ply.c ply_colors.c ply_faces.c ply_header.c ply_names.c ply_pieces.c ply_rows.c ply_vertices.c stl.c
    LIBRARIES scree_asset)

pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(image_codecs REQUIRED IMPORTED_TARGET libpng libtiff-4>=4.5 libjpeg>=3.1 libwebp)
find_package(FastFloat CONFIG REQUIRED)
target_link_libraries(scree_import PRIVATE FastFloat::fast_float PkgConfig::image_codecs PkgConfig::xxhash)

# objcopy cannot make GCC's unique symbols local, so the static library would export fast_float's tables.
target_compile_options(scree_import PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-gnu-unique>)

add_subdirectory(files)
add_subdirectory(gltf)
add_subdirectory(poses)
