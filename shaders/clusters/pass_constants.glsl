// The push constants of the cluster passes.
#ifndef CLUSTERS_PASS_CONSTANTS_GLSL
#define CLUSTERS_PASS_CONSTANTS_GLSL

#include "render/clusters/layout.h"

layout(push_constant) uniform Push {
    ClusterPassConstants pass_constants;
};

// Where the small rasterizer enqueues triangles for the large one.
uint large_list() {
#ifdef BLENDED
    return LIST_BLENDED_LARGE;
#else
    return LIST(LIST_LARGE, pass_constants.phase);
#endif
}

#endif
