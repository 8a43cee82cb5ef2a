scree_add_layer(scene
    SOURCES
        animation.c assets.c camera.c distortion.c instances.c joins.c lights.c materials.c meshes.c model_parts.c
        models.c pose.c scene.c shader_inputs.c slots.c
    LIBRARIES scree_asset)
target_sources(scree_scene PRIVATE maps.c)
