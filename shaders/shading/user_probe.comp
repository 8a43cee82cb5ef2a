#version 460
// Never runs: cmake/ShaderAnalysis.cmake compiles it to learn what a user's shader calls. It has what the material pass
// offers such a shader, and none of the pass's own code.

#define TEXTURED
#include "shading/fragment_built_ins.glsl"
#include "shading/show.glsl"
#include "shading/user_shader.glsl"

void main() {
    Surface surface;
    MeshPoint point;
    run_user_shader(surface, point, vec3(0));
}
