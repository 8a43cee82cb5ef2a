#version 460
layout(location = 0) flat in vec4 color;
layout(binding = 0) buffer Count {
    uint fragments;
};

void main() {
    atomicAdd(fragments, uint(color.a));
}
