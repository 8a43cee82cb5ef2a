#version 460
#include "rect.glsl"
layout(location = 0) flat out vec4 color;

void main() {
    gl_Position = corner_position(gl_VertexIndex, gl_InstanceIndex);
    color = unpackUnorm4x8(packed_color);
}
