// Appending to the cluster pipeline's lists, with one atomic for a whole subgroup. The list or counter must be the same
// for all threads that make a call together.
#ifndef CLUSTERS_APPEND_GLSL
#define CLUSTERS_APPEND_GLSL

#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require

#define APPENDS
#include "clusters/lists.glsl"

void counter_add(uint counter, uint amount) {
    uint total = subgroupAdd(amount);
    if (subgroupElect() && total != 0)
        atomicAdd(counters[counter * COUNTER_STRIDE], total);
}

// The first of `count` places for this thread.
uint list_reserve(uint list, uint count) {
    uint total = subgroupAdd(count), first = 0;
    if (subgroupElect() && total != 0)
        first = atomicAdd(counters[list * COUNTER_STRIDE], total);
    return subgroupBroadcastFirst(first) + subgroupExclusiveAdd(count);
}

// What does not fit is dropped; the counter tells the CPU, which makes the list longer.
void list_write(uint list, uint place, uvec2 item) {
    if (place < list_capacity(list))
        items[list_first(list) + place] = item;
}

void list_append_if(bool wanted, uint list, uvec2 item) {
    uvec4 ballot = subgroupBallot(wanted);
    uint total = subgroupBallotBitCount(ballot), first = 0;
    if (total == 0)
        return;
    if (subgroupElect())
        first = atomicAdd(counters[list * COUNTER_STRIDE], total);
    uint place = subgroupBroadcastFirst(first) + subgroupBallotExclusiveBitCount(ballot);
    if (wanted)
        list_write(list, place, item);
}

uint runs_for(uint count) {
    return (count + RUN_LENGTH - 1) / RUN_LENGTH;
}

uint make_run(uint first, uint count) {
    return first << RUN_BITS | (count - 1);
}

// Writes runs_for(count) items, and returns the place after them.
uint list_write_runs(uint list, uint place, uint subject, uint first, uint count) {
    for (uint done = 0; done < count; done += RUN_LENGTH)
        list_write(list, place++, uvec2(subject, make_run(first + done, min(count - done, RUN_LENGTH))));
    return place;
}

// What thread `thread` tests in a list of runs. False if its run is shorter, or the list is.
bool list_read_run(uint list, uint length, uint thread, out uint subject, out uint index) {
    bool listed = thread / RUN_LENGTH < length;
    uvec2 item = listed ? items[list_first(list) + thread / RUN_LENGTH] : uvec2(0);
    subject = item.x;
    index = (item.y >> RUN_BITS) + thread % RUN_LENGTH;
    return listed && thread % RUN_LENGTH <= item.y % RUN_LENGTH;
}

#endif
