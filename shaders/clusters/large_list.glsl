// Enqueues triangles that are too large for one thread. Define APPENDS first.
#ifndef CLUSTERS_LARGE_LIST_GLSL
#define CLUSTERS_LARGE_LIST_GLSL

#include "clusters/counters.glsl"
#include "clusters/material_passes.glsl"

void enqueue_triangle(uint id, uint parts) {
    if (!IS_FIRST_RASTER_PASS) // the list has it already
        return;
    uint list = LIST(LIST_LARGE, pass_constants.phase), place = atomicAdd(counters[list * COUNTER_STRIDE], parts);
    for (uint part = 0; part < parts; part++)
        list_write(list, place + part, uvec2(id, parts << 16 | part));
}

#endif
