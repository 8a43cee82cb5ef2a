scree_add_test(rhi
    SOURCES main.c fixture.c compute.c copies.c errors.c frames.c graphics.c table.c vulkan.c
    LIBRARIES scree_rhi)

foreach(shader IN ITEMS add.comp atomics.comp sample.comp mips.comp table_read.comp table_storage.comp
                        rect.vert rect.mesh attributes.vert color.frag count.frag pushed.frag)
    string(REPLACE . _ name ${shader})
    scree_add_shader(test_rhi ${name} shaders/${shader})
endforeach()
