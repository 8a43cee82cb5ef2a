#version 460

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform writeonly image2D result;

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 light = vec3(0);
    for (int i = 0; i < 3; i++) {
        vec2 center = vec2(imageSize(result)) / 2 + 75 * vec2(sin(2.094 * i), 0.25 - cos(2.094 * i));
        float from_ring = abs(distance(vec2(pixel), center) - 120);
        light += (6 * mat3(1)[i] + 0.6) * (1 - smoothstep(1, 3, from_ring));
    }
    imageStore(result, pixel, vec4(light, 1));
}
