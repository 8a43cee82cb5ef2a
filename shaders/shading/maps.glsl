// Samples a material's maps, which are virtual textures. Only shaders built with TEXTURED can; in others, no map has
// any texels.
//
// The hardware filters bilinearly within a tile, and this file does the rest: wrapping, the choice of mips, and
// anisotropic filtering as a row of trilinear probes along the footprint's major axis (McCormack and others, "Feline:
// Fast Elliptical Lines for Anisotropic Texture Mapping", 1999).
#ifndef SHADING_MAPS_GLSL
#define SHADING_MAPS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "render/core/layout.h"

// Coordinates in a map, and how they change from one pixel to the next.
struct MapPoint {
    vec2 uv, dx, dy;
};

// Set it before sampling: the camera whose image is incomplete if a tile is missing.
uint sampling_camera;

#ifdef TEXTURED
#include "shading/tiles.glsl"

layout(binding = BIND_TILE_POOL) uniform texture2DArray tile_pool;
layout(binding = BIND_TILE_POOL_SRGB) uniform texture2DArray tile_pool_srgb;
layout(binding = BIND_TILE_SAMPLER) uniform sampler tile_sampler;

// The samples that filter one pixel's footprint.
struct Probes {
    vec2 first, step; // in the map's coordinates
    uint count;       // in each mip
    uint mip;
    float coarser_weight; // of the mip after that
    bool is_nearest;
};

// To the precision of the hardware's filter. Sums of such values are exact, so a sample is the same in any slot.
vec2 in_256ths(vec2 value) {
    return floor(value * 256 + 0.5) / 256;
}

Probes choose_probes(MaterialMap map, MapPoint at) {
    // The footprint is an ellipse. The squares of its axes, in texels, are the eigenvalues of this matrix.
    vec2 size = vec2(map.width, map.height), dx = clamp(at.dx * size, -1e8, 1e8), dy = clamp(at.dy * size, -1e8, 1e8);
    vec2 diagonal = dx * dx + dy * dy;
    float skew = dx.x * dx.y + dy.x * dy.y, half_gap = (diagonal.x - diagonal.y) / 2;
    float radius = length(vec2(half_gap, skew)), major = (diagonal.x + diagonal.y) / 2 + radius, minor = major;
    if ((map.flags & MAP_ANISOTROPIC) != 0)
        minor = max(major - 2 * radius, major / (MAX_ANISOTROPY * MAX_ANISOTROPY));
    minor = max(minor, 1);

    Probes probes;
    probes.is_nearest = (map.flags & (major > 1 ? MAP_NEAREST_MIN : MAP_NEAREST_MAG)) != 0;
    float level = log2(minor) / 2;
    level = (map.flags & MAP_NEAREST_MIP) != 0 ? floor(level + 0.5) : in_256ths(vec2(level)).x;
    probes.mip = min(uint(level), map.last_mip);
    probes.coarser_weight = probes.mip < map.last_mip ? fract(level) : 0;

    // The spacing gives the probes the footprint's variance, so nothing jumps where their number changes.
    float count = clamp(ceil(sqrt(major / minor) - 0.05), 1, MAX_ANISOTROPY);
    vec2 axis = half_gap > 0 ? vec2(radius + half_gap, skew) : vec2(skew, radius - half_gap);
    probes.step = count > 1 ? normalize(axis) * sqrt((major - minor) / (count * count - 1)) / size : vec2(0);
    probes.first = at.uv - probes.step * ((count - 1) / 2);
    probes.count = clamp(uint(count), 1, MAX_ANISOTROPY);
    return probes;
}

// Consecutive probes that lie in one tile. Positions are in texels from the centre of its first.
struct Run {
    uvec2 tile;
    vec2 first, step;
    uint count;
};

Run find_run(MaterialMap map, uint mip, vec2 uv, vec2 uv_step) {
    uvec2 texels = max(uvec2(map.width, map.height) >> mip, 1);
    vec2 size = vec2(texels), step = uv_step * size, folded = fract(uv / 2) * 2;
    bvec2 repeats = notEqual(map.flags & uvec2(MAP_REPEATS_U, MAP_REPEATS_V), uvec2(0));
    bvec2 mirrors = notEqual(map.flags & uvec2(MAP_MIRRORS_U, MAP_MIRRORS_V), uvec2(0));
    step = mix(step, mix(step, -step, greaterThan(folded, vec2(1))), mirrors);
    vec2 unclamped = mix(mix(uv, 1 - abs(folded - 1), mirrors) * size - 0.5, fract(uv - 0.5 / size) * size, repeats);
    vec2 last = mix(size - 1, size, repeats), position = clamp(unclamped, vec2(0), last);

    Run run;
    run.tile = min(uvec2(position), texels - 1) >> TILE_BITS;
    vec2 corner = vec2(run.tile << TILE_BITS);
    run.first = in_256ths(position - corner);
    run.step = in_256ths(step);
    vec2 room = mix(run.first, min(last - corner, TILE_SIZE) - run.first, greaterThan(run.step, vec2(0)));
    vec2 steps = (room + 1.0 / 512) / max(abs(run.step), 1e-6);
    run.count = position == unclamped ? uint(clamp(min(steps.x, steps.y), 0, MAX_ANISOTROPY)) + 1 : 1;
    return run;
}

vec4 sum_run(MaterialMap map, Run run, uvec3 corner) {
    vec2 scale = uintBitsToFloat(0x7F000000 - floatBitsToUint(vec2(textureSize(tile_pool, 0).xy))); // exactly 1 / size
    vec3 at = vec3((vec2(corner.xy) + 0.5 + run.first) * scale, corner.z);
    vec4 sum = vec4(0);
    [[dont_unroll]] for (uint i = 0; i < run.count; i++, at.xy += run.step * scale) {
        if ((map.flags & MAP_SRGB) != 0)
            sum += textureLod(sampler2DArray(tile_pool_srgb, tile_sampler), at, 0);
        else
            sum += textureLod(sampler2DArray(tile_pool, tile_sampler), at, 0);
    }
    return sum;
}

// The only way to read a texture. It requests the tiles that it needs, and uses coarser ones until they come. Returns
// false if the map has no texture, or not even its mip tail yet.
bool map_sample(MaterialMap map, MapPoint at, out vec4 value) {
    value = vec4(0);
    if (map.first_key == 0)
        return false;
    Probes probes = choose_probes(map, at);
    uint total = probes.coarser_weight > 0 ? 2 * probes.count : probes.count, done = 0, mips_missing = 0;
    bool has_texels = true;
    [[dont_unroll]] while (done < total && has_texels) {
        bool is_coarser = done >= probes.count;
        uint probe = is_coarser ? done - probes.count : done, mip = probes.mip + uint(is_coarser) + mips_missing;
        Run run = find_run(map, mip, probes.first + probes.step * probe, probes.step);
        uint place;
        if (find_tile(tile_key(map, mip, run.tile), mips_missing == 0, sampling_camera, place)) {
            run.count = min(run.count, probes.count - probe);
            run.first = probes.is_nearest ? floor(run.first + 0.5) : run.first;
            float weight = is_coarser ? probes.coarser_weight : 1 - probes.coarser_weight;
            value += sum_run(map, run, mip_corner(map, mip, place)) * weight;
            done += run.count;
            mips_missing = 0;
        } else {
            has_texels = mip < tail_mip(map);
            mips_missing++;
        }
    }
    // Rounding must not take an opaque texel's alpha below a cutoff of 1.
    value = min(value * ((1 + 1e-6) / probes.count), 1);
    return has_texels;
}
#else
bool map_sample(MaterialMap map, MapPoint at, out vec4 value) {
    value = vec4(0);
    return false;
}
#endif

#endif
