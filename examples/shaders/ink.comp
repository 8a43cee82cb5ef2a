#version 460

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform image2D color;
layout(binding = 1, r32f) uniform readonly image2D depth;

// It runs evenly across a flat face, and is 0 in the background.
float nearness(ivec2 pixel) {
    float distance = imageLoad(depth, clamp(pixel, ivec2(0), imageSize(depth) - 1)).r;
    return distance > 0 ? 1 / distance : 0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), x = ivec2(1, 0), y = ivec2(0, 1);
    if (any(greaterThanEqual(pixel, imageSize(color))))
        return;
    float here = nearness(pixel);
    float around = (nearness(pixel - x) + nearness(pixel + x) + nearness(pixel - y) + nearness(pixel + y)) / 4;
    if (abs(here - around) > 0.002 * here)
        imageStore(color, pixel, imageLoad(color, pixel) * vec4(vec3(0.05), 1));
}
