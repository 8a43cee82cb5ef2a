scree_add_layer(asset
    SOURCES mesh.c stage.c
    LIBRARIES scree_base)
