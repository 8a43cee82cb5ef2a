// The scene's own lights, and the grid that finds those near a point.
#ifndef SHADING_LIGHTS_GLSL
#define SHADING_LIGHTS_GLSL

#include "shading/sky.glsl"

// The masks, and then the Lights.
layout(binding = BIND_LIGHTS) restrict readonly buffer Lights {
    uvec4 light_masks[];
};

// Where the masks of a point's column, row and slice begin.
uvec3 light_masks_at(vec3 position) {
    LightGrid grid = lighting.grid;
    float distance = dot(position, lighting.forward.xyz);
    vec2 across = vec4(position, 1) * mat2x4(grid.column, grid.row) / (grid.is_orthographic != 0 ? 1 : distance);
    vec3 cell = clamp(vec3(across, log2(distance) * grid.slice_scale + grid.slice_offset), 0, LIGHT_CELLS - 1);
    return (uvec3(cell) + uvec3(0, 1, 2) * LIGHT_CELLS) * grid.mask_length;
}

Light light_numbered(uint index) {
    uint at = 3 * (lighting.grid.mask_length * LIGHT_CELLS + index);
    return Light(uintBitsToFloat(light_masks[at]), uintBitsToFloat(light_masks[at + 1]),
                 uintBitsToFloat(light_masks[at + 2]));
}

// On a surface that faces the light, with the falloffs that KHR_lights_punctual recommends.
vec3 light_irradiance(Light light, vec3 position, out vec3 to_light) {
    to_light = light.position.xyz;
    if (light.position.w == 0)
        return light.color.rgb;
    to_light -= position;
    float squared = max(dot(to_light, to_light), 1e-12), reach = squared * light.position.w;
    to_light *= inversesqrt(squared);
    float cone = clamp(light.color.w - dot(light.cone.xyz, to_light), 0, 1);
    return light.color.rgb * (max(1 - reach * reach, 0) * cone * cone / squared);
}

#endif
