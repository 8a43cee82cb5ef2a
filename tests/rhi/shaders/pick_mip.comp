#version 460
layout(local_size_x = 2) in;
layout(binding = 3, r32ui) writeonly uniform uimage2D mips[2];

void main() {
    imageStore(mips[gl_WorkGroupID.x], ivec2(0), uvec4(1));
}
