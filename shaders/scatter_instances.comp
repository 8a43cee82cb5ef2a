#version 460
// Scatters changed instances, or blocks of poses, from a staging buffer into the instance buffer.

#include "render/core/layout.h"

layout(local_size_x = LINEAR_GROUP) in;

// `count` blocks of four uvec4s each, then their numbers.
layout(binding = BIND_INPUT) restrict readonly buffer Changes {
    uvec4 changes[];
};
layout(binding = BIND_INSTANCES) restrict buffer Instances {
    uvec4 quarters[];
};
layout(push_constant) uniform Push {
    uint count;
};

void main() {
    uint thread = gl_GlobalInvocationID.x, change = thread / 4;
    if (change < count)
        quarters[4 * changes[4 * count + change / 4][change % 4] + thread % 4] = changes[thread];
}
