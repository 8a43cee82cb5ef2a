#version 460
// Gives each of a phase's visible clusters its canonical slot; clusters/layout.h explains why.

#define APPENDS
#include "clusters/cluster.glsl"
#include "clusters/counters.glsl"
#include "clusters/pass_constants.glsl"
#include "meshes.glsl"

layout(local_size_x = LINEAR_GROUP) in;

layout(binding = BIND_LEVELS) restrict readonly buffer Levels {
    Level levels[];
};

layout(binding = BIND_INPUT) restrict readonly buffer FirstNumbers {
    uint first_numbers[]; // of each instance's clusters
};

// The two clamps matter only for damaged files.
uint cluster_number(uint instance, uint id) {
    Mesh mesh = meshes[instance_mesh(read_instance(instance))];
    Level level = levels[mesh.first_level + min(id >> CLUSTER_LEVEL_SHIFT, mesh.level_count - 1)];
    return first_numbers[instance] + min(level.first_number + id % (1u << CLUSTER_LEVEL_SHIFT), level.last_number);
}

void main() {
    for (uint kind = LIST_COMPUTE; kind <= LIST_HARDWARE; kind++) {
        uint list = LIST(kind, pass_constants.phase), length = list_length(list);
        for (uint i = gl_GlobalInvocationID.x; i < length; i += gl_NumWorkGroups.x * LINEAR_GROUP) {
            uint slot = list_first(list) + i;
            uvec2 item = items[slot];
            uint canonical = setup.canonical_count - 1 - cluster_number(instance_of(item.x), CLUSTER_HEADER(item.y).id);
            items[setup.first_canonical + canonical] = uvec2(instance_of(item.x) << view_bits(), item.y);
            items[setup.first_renumbered + slot].x = canonical;
        }
    }
}
