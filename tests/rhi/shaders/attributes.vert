#version 460
layout(location = 0) in vec2 position;
layout(location = 3) in vec4 tint;
layout(location = 0) flat out vec4 color;

void main() {
    gl_Position = vec4(position, 0, 1);
    color = tint;
}
