#version 460

// SDL has no push constants: what is pushed arrives in a uniform buffer.
#ifdef SDL
#define PUSHED set = 1, binding = 0
#else
#define PUSHED push_constant
#endif

layout(PUSHED) uniform Draw {
    mat4 transform;
};
layout(location = 0) in vec3 position;

void main() {
    gl_Position = transform * vec4(position, 1);
}
