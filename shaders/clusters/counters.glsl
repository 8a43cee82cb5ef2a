// How long the lists are.
#ifndef CLUSTERS_COUNTERS_GLSL
#define CLUSTERS_COUNTERS_GLSL

#include "clusters/lists.glsl"

layout(binding = BIND_COUNTERS) LISTS_ACCESS buffer Counters {
    uint counters[];
};

uint list_length(uint list) {
    return min(counters[list * COUNTER_STRIDE], list_capacity(list));
}

#endif
