#version 460
#include "rhi/table.glsl"
layout(local_size_x = 8) in;
layout(binding = 0) buffer Slots {
    uint values[];
}; // a slot goes in, and its colour comes out
layout(push_constant) uniform Push {
    uint sampler_slot;
};

void main() {
    uint slot = values[gl_GlobalInvocationID.x];
    vec3 color = textureLod(TABLE_SAMPLER2D(slot, sampler_slot), vec2(1.25, 0.5), 0).rgb;
    values[gl_GlobalInvocationID.x] = packUnorm4x8(vec4(color, table_has_texture(slot)));
}
