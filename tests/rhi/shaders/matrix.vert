#version 460
#include "rect.glsl"
layout(location = 2) in mat2x4 colors;
layout(location = 0) flat out vec4 color;

void main() {
    gl_Position = corner_position(gl_VertexIndex, 0);
    color = max(colors[0], colors[1]);
}
