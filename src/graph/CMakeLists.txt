scree_add_layer(graph
    SOURCES access.c barriers.c cache.c compile.c dot.c execute.c graph.c order.c passes.c place.c resources.c timing.c
    LIBRARIES scree_base scree_rhi)
