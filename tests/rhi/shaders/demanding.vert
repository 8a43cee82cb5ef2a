#version 460
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 0) buffer Sizes {
    uint size;
};

void main() {
    size = gl_SubgroupSize;
    gl_Position = vec4(0);
}
