#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Results {
    uint64_t largest;
    uint sum;
};

void main() {
    uint id = gl_GlobalInvocationID.x;
    atomicMax(largest, uint64_t(id) << 32 | uint64_t(1000 - id));
    uint part = subgroupAdd(id);
    if (subgroupElect())
        atomicAdd(sum, part);
}
