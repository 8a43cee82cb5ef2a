#version 460
layout(local_size_x = 2, local_size_y = 2) in;
layout(binding = 3, r32ui) writeonly uniform uimage2D mips[2];

void main() {
    imageStore(mips[0], ivec2(gl_LocalInvocationID), uvec4(gl_LocalInvocationIndex));
    if (gl_LocalInvocationIndex == 0)
        imageStore(mips[1], ivec2(0), uvec4(77));
}
