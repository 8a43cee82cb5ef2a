// Writing the pyramid. pyramid_store_four takes an index that is a multiple of 4.
#ifndef CLUSTERS_PYRAMID_STORE_GLSL
#define CLUSTERS_PYRAMID_STORE_GLSL

#include "clusters/pyramid.glsl"

#ifdef FULL_TIER
layout(binding = BIND_PYRAMID) writeonly buffer Pyramid {
    float pyramid[];
};
layout(binding = BIND_PYRAMID) writeonly buffer PyramidQuads {
    vec4 pyramid_quads[];
};

void pyramid_store_four(uint index, vec4 depths) {
    pyramid_quads[index / 4] = depths;
}
#else
layout(binding = BIND_PYRAMID) restrict buffer Pyramid {
    float pyramid[];
};

void pyramid_store_four(uint index, vec4 depths) {
    for (uint i = 0; i < 4; i++)
        pyramid[index + i] = depths[i];
}
#endif

#endif
