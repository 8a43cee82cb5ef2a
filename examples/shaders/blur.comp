#version 460

layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0, rgba16f) uniform writeonly image2D result;
layout(binding = 1, rgba16f) uniform readonly image2D source;
layout(push_constant) uniform Blur {
    ivec2 step_px;
};

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec4 sum = vec4(0);
    for (int i = -10; i <= 10; i++)
        sum += exp(-i * i / 24.0) * imageLoad(source, clamp(pixel + i * step_px, ivec2(0), imageSize(source) - 1));
    imageStore(result, pixel, sum / sum.a);
}
