scree_add_layer(scene
    SOURCES camera.c instances.c scene.c
    LIBRARIES scree_asset)
