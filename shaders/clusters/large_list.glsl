// Enqueues triangles that are too large for one thread. Define APPENDS first.
#ifndef CLUSTERS_LARGE_LIST_GLSL
#define CLUSTERS_LARGE_LIST_GLSL

#include "clusters/counters.glsl"
#include "clusters/pass_constants.glsl"
#ifdef BLENDED
#include "blending/fragments.glsl"
#endif

void enqueue_triangle(uint id, uint parts) {
#ifdef BLENDED
    if (a_buffer.slice != 0) // the list has it already
        return;
#elif !defined(FULL_TIER)
    if (pass_constants.draws_ids != 0) // the list has it already
        return;
#endif
    uint list = large_list(), place = atomicAdd(counters[list * COUNTER_STRIDE], parts);
    for (uint part = 0; part < parts; part++)
        list_write(list, place + part, uvec2(id, parts << 16 | part));
}

#endif
