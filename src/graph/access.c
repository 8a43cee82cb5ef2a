#include "graph/access.h"

enum {
    SAMPLE = SCREE_ACCESS_COMPUTE_SAMPLE | SCREE_ACCESS_GRAPHICS_SAMPLE,
    STORAGE = SCREE_ACCESS_COMPUTE_READ | SCREE_ACCESS_COMPUTE_WRITE | SCREE_ACCESS_GRAPHICS_READ |
              SCREE_ACCESS_GRAPHICS_WRITE,
    TARGET = SCREE_ACCESS_COLOR_TARGET | SCREE_ACCESS_DEPTH_TARGET | SCREE_ACCESS_DEPTH_READ,
    ANY_BUFFER = STORAGE | SCREE_ACCESS_INDIRECT | SCREE_ACCESS_INDEX | SCREE_ACCESS_VERTEX | SCREE_ACCESS_UNIFORM |
                 SCREE_ACCESS_COPY_READ | SCREE_ACCESS_COPY_WRITE | SCREE_ACCESS_HOST_READ,
};

static bool is_within(ScreeAccess access, ScreeAccess allowed) {
    return !(access & ~allowed);
}

bool graph_access_is_possible(bool is_texture, ScreeAccess access) {
    if (!is_texture)
        return is_within(access, ANY_BUFFER);
    return is_within(access, SAMPLE | SCREE_ACCESS_DEPTH_READ) || is_within(access, STORAGE) ||
           access == SCREE_ACCESS_COLOR_TARGET || access == SCREE_ACCESS_DEPTH_TARGET ||
           access == SCREE_ACCESS_COPY_READ || access == SCREE_ACCESS_COPY_WRITE || access == SCREE_ACCESS_PRESENT;
}

uint32_t graph_access_usage(bool is_texture, ScreeAccess access) {
    if (is_texture)
        return (access & SAMPLE ? SCREE_TEXTURE_SAMPLED : 0u) | (access & STORAGE ? SCREE_TEXTURE_STORAGE : 0u) |
               (access & TARGET ? SCREE_TEXTURE_TARGET : 0u);
    return (access & STORAGE ? SCREE_BUFFER_STORAGE : 0u) |
           (access & SCREE_ACCESS_UNIFORM ? SCREE_BUFFER_UNIFORM : 0u) |
           (access & SCREE_ACCESS_VERTEX ? SCREE_BUFFER_VERTEX : 0u) |
           (access & SCREE_ACCESS_INDEX ? SCREE_BUFFER_INDEX : 0u) |
           (access & SCREE_ACCESS_INDIRECT ? SCREE_BUFFER_INDIRECT : 0u) |
           (access & SCREE_ACCESS_HOST_READ ? SCREE_BUFFER_READBACK : 0u);
}

const char *graph_access_name(uint32_t bit_index) {
    static const char *const names[ACCESS_BIT_COUNT] = {
        "indirect",      "index",           "vertex",        "uniform",        "compute sample", "compute read",
        "compute write", "graphics sample", "graphics read", "graphics write", "color target",   "depth target",
        "depth read",    "copy read",       "copy write",    "host read",      "present",
    };
    return names[bit_index];
}
