#version 460
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Colors {
    uint colors[];
};
layout(binding = 1) uniform texture2DArray layers;
layout(binding = 2) uniform sampler filtering;
layout(push_constant) uniform Push {
    vec3 position;
    float lod;
    uint index;
};

void main() {
    colors[index] = packUnorm4x8(textureLod(sampler2DArray(layers, filtering), position, lod));
}
