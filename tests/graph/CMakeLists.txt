# The linker sends these calls through fixture.c, so tests see the graph from outside, as the RHI does.
set(watched scree_cmd_barriers scree_heap_create scree_buffer_create scree_texture_create scree_timer_create
    malloc calloc realloc)
list(TRANSFORM watched PREPEND LINKER:--wrap=)

add_library(graph_test_support OBJECT fixture.c random_graph.c)
target_link_libraries(graph_test_support PUBLIC test_support scree_graph)
target_link_options(graph_test_support PUBLIC ${watched})

foreach(topic IN ITEMS errors gpu plans property reuse table)
    scree_add_test(graph_${topic} SOURCES ${topic}.c LIBRARIES graph_test_support)
endforeach()

scree_add_shader(test_graph_gpu fill_buffer_shader fill.comp)
scree_add_shader(test_graph_gpu fill_texture_shader fill.comp DEFINES TEXTURE)
scree_add_shader(test_graph_gpu probe_buffer_shader probe.comp)
scree_add_shader(test_graph_gpu probe_storage_shader probe.comp DEFINES STORAGE)
scree_add_shader(test_graph_gpu probe_sampled_shader probe.comp DEFINES SAMPLED)
scree_add_shader(test_graph_gpu reduce_shader reduce.comp)
scree_add_shader(test_graph_table table_shader table.comp)
