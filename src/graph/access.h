/* What the graph needs to know about kinds of access. */
#ifndef SCREE_GRAPH_ACCESS_H
#define SCREE_GRAPH_ACCESS_H

#include <scree/rhi.h>

enum {
    ACCESS_BIT_COUNT = 17
};

static inline bool graph_access_writes(ScreeAccess access) {
    return access & (SCREE_ACCESS_COMPUTE_WRITE | SCREE_ACCESS_GRAPHICS_WRITE | SCREE_ACCESS_COLOR_TARGET |
                     SCREE_ACCESS_DEPTH_TARGET | SCREE_ACCESS_COPY_WRITE);
}

/* Whether a buffer, or one mip of a texture, can be ready for all of `access` at once. */
bool graph_access_is_possible(bool is_texture, ScreeAccess access);

/* The ScreeBufferUsage or ScreeTextureUsage that `access` needs. */
uint32_t graph_access_usage(bool is_texture, ScreeAccess access);

const char *graph_access_name(uint32_t bit_index);

#endif
