#version 460
layout(location = 0) in uvec2 cell;
layout(location = 1) in int height;

void main() {
    gl_Position = vec4(cell, height, 1);
}
