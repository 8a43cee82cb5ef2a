#version 460
#include "rect.glsl"
layout(location = 0) flat in vec4 color;
layout(location = 0) out vec4 pixel;

void main() {
    pixel = color * unpackUnorm4x8(packed_color);
}
