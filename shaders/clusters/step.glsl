// What a pass of the cluster pipeline is to do.
#ifndef CLUSTERS_STEP_GLSL
#define CLUSTERS_STEP_GLSL

#include "render/clusters/layout.h"

layout(push_constant) uniform Push {
    ClusterStep stage;
};

#endif
