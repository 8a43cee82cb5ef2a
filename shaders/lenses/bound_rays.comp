#version 460
// Bounds the tips of the unit rays by spheres: a thread those of a tile, and its group those of a block. A sphere
// without rays has a negative radius.

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#include "render/lenses/layout.h"

layout(local_size_x = LENS_TILE, local_size_y = LENS_TILE) in;

layout(binding = BIND_LENS_RAYS) uniform texture2DArray lens_rays;
layout(binding = BIND_OUTPUT, rgba32f) uniform restrict writeonly image2DArray bounds;

const uint PARTS = LENS_TILE * LENS_TILE;
const vec4 NO_SPHERE = vec4(0, 0, 0, -1);

shared vec4 tiles[PARTS];

// A ray of the thread's tile, or a tile of the group's block.
vec4 part_sphere(bool of_block, uint index) {
    if (of_block)
        return tiles[index];
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy * LENS_TILE + uvec2(index % LENS_TILE, index / LENS_TILE));
    ivec2 size = textureSize(lens_rays, 0).xy;
    vec3 ray = texelFetch(lens_rays, ivec3(min(pixel, size - 1), gl_WorkGroupID.z), 0).xyz;
    return all(lessThan(pixel, size)) && ray != vec3(0) ? vec4(ray, 0) : NO_SPHERE;
}

vec4 enclose_parts(bool of_block) {
    vec4 sum = vec4(0);
    [[dont_unroll]] for (uint i = 0; i < PARTS; i++) {
        vec4 part = part_sphere(of_block, i);
        sum += part.w >= 0 ? vec4(part.xyz, 1) : vec4(0);
    }
    vec4 sphere = vec4(sum.xyz / max(sum.w, 1), -1);
    [[dont_unroll]] for (uint i = 0; i < PARTS; i++) {
        vec4 part = part_sphere(of_block, i);
        sphere.w = max(sphere.w, part.w >= 0 ? distance(part.xyz, sphere.xyz) + part.w : -1);
    }
    return sphere;
}

void main() {
    vec4 tile = enclose_parts(false);
    imageStore(bounds, ivec3(gl_GlobalInvocationID), tile);
    tiles[gl_LocalInvocationIndex] = tile;
    barrier();
    if (gl_LocalInvocationIndex == 0) {
        uint first_row = imageSize(bounds).y / (LENS_TILE + 1) * LENS_TILE;
        imageStore(bounds, ivec3(gl_WorkGroupID + uvec3(0, first_row, 0)), enclose_parts(true));
    }
}
