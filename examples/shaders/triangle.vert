#version 460

layout(location = 0) out vec3 color;

const vec2 corners[3] = {vec2(-0.7, -0.7), vec2(0.7, -0.7), vec2(0, 0.7)};

void main() {
    color = mat3(1)[gl_VertexIndex];
    gl_Position = vec4(corners[gl_VertexIndex], 0, 1);
}
