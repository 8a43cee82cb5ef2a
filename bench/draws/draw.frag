#version 460

layout(set = MATERIAL_SET, binding = 0) readonly buffer Material {
    vec4 color;
};
layout(location = 0) out vec4 pixel;

void main() {
    pixel = color;
}
