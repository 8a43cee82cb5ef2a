// Punctual lights, and the lookup in the clustered light grid; see lighting/light_grid.h.
#ifndef SHADING_LIGHTS_GLSL
#define SHADING_LIGHTS_GLSL

#include "shading/sky.glsl"
#include "view.glsl"

layout(binding = BIND_LIGHTS) restrict readonly buffer Lights {
    uvec4 light_quads[];
};

// Offsets into the light buffer for one point.
struct LightMasks {
    uvec3 firsts; // of the masks of its column, row and slice
    uint quad_count, first_light;
};

LightMasks light_masks_at(uint camera, vec3 position) {
    uint first = camera * lighting.light_stride;
    uvec4 last = light_quads[first + 2];
    LightGrid grid = LightGrid(uintBitsToFloat(light_quads[first]), uintBitsToFloat(light_quads[first + 1]),
                               uintBitsToFloat(last.x), uintBitsToFloat(last.y), last.z, last.w);
    float distance = view_distance_to(camera, position);
    vec2 across = vec4(position, 1) * mat2x4(grid.column, grid.row) / (grid.is_orthographic != 0 ? 1 : distance);
#ifdef LENS
    across += LIGHT_CELLS / 2;
#endif
    vec3 cell = clamp(vec3(across, log2(distance) * grid.slice_scale + grid.slice_offset), 0, LIGHT_CELLS - 1);
    first += LIGHT_GRID_QUADS;
    return LightMasks(first + (uvec3(cell) + uvec3(0, 1, 2) * LIGHT_CELLS) * grid.mask_length, grid.mask_length,
                      first + 3 * LIGHT_CELLS * grid.mask_length);
}

// A bitmask of the lights that may reach the point, starting at light LIGHTS_PER_MASK * i.
uvec4 near_lights(LightMasks masks, uint i) {
    return light_quads[masks.firsts.x + i] & light_quads[masks.firsts.y + i] & light_quads[masks.firsts.z + i];
}

Light light_numbered(LightMasks masks, uint index) {
    uint at = masks.first_light + 3 * index;
    return Light(uintBitsToFloat(light_quads[at]), uintBitsToFloat(light_quads[at + 1]),
                 uintBitsToFloat(light_quads[at + 2]));
}

// Irradiance on a surface that faces the light, with the falloffs that KHR_lights_punctual recommends.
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
