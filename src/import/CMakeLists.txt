scree_add_layer(import
    SOURCES source.c cleanup.c text.c polygons.c triangulate.c ply.c ply_header.c
    LIBRARIES scree_asset)
