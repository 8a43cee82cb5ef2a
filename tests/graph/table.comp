#version 460
#include "rhi/table.glsl"
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Colors {
    uint colors[];
};
layout(push_constant) uniform Push {
    uint slot, index;
};

void main() {
    colors[index] = packUnorm4x8(texelFetch(TABLE_TEXTURE(slot), ivec2(0), 0));
}
