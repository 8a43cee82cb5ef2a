#version 460
#extension GL_EXT_samplerless_texture_functions : require
layout(local_size_x = 1) in;
layout(binding = 0) writeonly buffer Results {
    uint results[];
};
layout(binding = 1) uniform texture2D fetched;
layout(binding = 2) uniform texture2D compared;
layout(binding = 3) uniform samplerShadow comparing;

uint passes(float depth) {
    return uint(textureLod(sampler2DShadow(compared, comparing), vec3(0.5, 0.5, depth), 0));
}

void main() {
    results[0] = uint(texelFetch(fetched, ivec2(0), 0).r * 100);
    results[1] = passes(0.125);
    results[2] = passes(0.5);
}
