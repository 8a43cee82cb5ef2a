// What a user's material shader may call; docs/material-shaders.md describes it. The user's code itself comes at the
// very end of each program, through user_source.glsl.
#ifndef SHADING_USER_SHADER_GLSL
#define SHADING_USER_SHADER_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "shading/material_surface.glsl"

layout(binding = BIND_SHADER_INPUTS) uniform utexture2D shader_inputs;

struct ShaderContext {
    uint material, instance;
    mat3 on_grid; // the point before any deformation, and its two derivatives
};

// Set it before run_user_shader.
ShaderContext shader_context;

void run_user_shader(inout Surface surface, MeshPoint point, vec3 eye);

vec4 instance_input(uint texel) {
    uint index = 1 + shader_context.instance * texelFetch(shader_inputs, ivec2(0), 0).y + texel;
    return uintBitsToFloat(texelFetch(shader_inputs, ivec2(index % SHADER_INPUT_ROW, index / SHADER_INPUT_ROW), 0));
}

vec3 grid_to_mesh(vec3 on_grid, float w) {
    return vec4(on_grid, w) * mat3x4(instance_input(1), instance_input(2), instance_input(3));
}

float scree_time() {
    return uintBitsToFloat(texelFetch(shader_inputs, ivec2(0), 0).x);
}

vec4 scree_parameters(uint index) {
    return materials[shader_context.material].parameters[min(index, 3)];
}

vec4 scree_sample(uint index, vec2 uv, vec2 uv_dx, vec2 uv_dy) {
    MaterialMap map = materials[shader_context.material].maps[min(FIRST_CUSTOM_MAP + index, MATERIAL_MAP_COUNT - 1)];
    MapSample sampled = map_sample(map, map_transform(map, MapPoint(uv, uv_dx, uv_dy)));
    return sampled.exists ? sampled.value : vec4(1);
}

vec4 scree_sample(uint index, MeshPoint point) {
    uint flags = materials[shader_context.material].maps[min(FIRST_CUSTOM_MAP + index, MATERIAL_MAP_COUNT - 1)].flags;
    MapPoint at = uv_set_point(point.uvs, (flags & MAP_SECOND_UV_SET) != 0);
    return scree_sample(index, at.uv, at.dx, at.dy);
}

uint scree_instance() {
    return shader_context.instance;
}

vec4 scree_instance_data() {
    return instance_input(0);
}

vec3 scree_mesh_position() {
    return grid_to_mesh(shader_context.on_grid[0], 1);
}

vec3 scree_mesh_position_dx() {
    return grid_to_mesh(shader_context.on_grid[1], 0);
}

vec3 scree_mesh_position_dy() {
    return grid_to_mesh(shader_context.on_grid[2], 0);
}

#endif
