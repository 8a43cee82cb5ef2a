add_library(scene_puppet STATIC puppet.c)
target_link_libraries(scene_puppet PUBLIC test_support scree_cook scree_scene)

scree_add_test(scene_animation SOURCES test_animation.c LIBRARIES scene_puppet)
scree_add_test(scene_editing SOURCES test_editing.c LIBRARIES scene_puppet test_heap)
scree_add_test(scene_posing SOURCES test_posing.c skeleton.c LIBRARIES scene_puppet)
