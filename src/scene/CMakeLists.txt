scree_add_layer(scene
    SOURCES
        animation.c assets.c camera.c deformation.c distortion.c instances.c joins.c joints.c lights.c materials.c
        meshes.c model_parts.c models.c pending_poses.c pose.c posing.c rig.c scene.c shader_inputs.c slots.c
    LIBRARIES scree_asset)
target_sources(scree_scene PRIVATE maps.c)
# Functions that pass 32-byte vectors are always inlined, so their calling convention does not matter.
set_source_files_properties(animation.c deformation.c pose.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
