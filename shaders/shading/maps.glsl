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
#include "variant.glsl"

// Coordinates in a map, and how they change from one pixel to the next.
struct MapPoint {
    vec2 uv, dx, dy;
};

struct MapSample {
    vec4 value;
    bool exists; // not if the map has no texture, or not even its mip tail yet
};

// Set it before sampling: the camera whose image is incomplete if a tile is missing.
uint sampling_camera;

// To save builds, a shader with OPTIONAL_MAPS also serves scenes without textures, which bind placeholders.
bool has_maps() {
#ifdef OPTIONAL_MAPS
    return (VARIANT & VARIANT_NO_MAPS) == 0;
#else
    return true;
#endif
}

#ifdef TEXTURED
#include "shading/tiles.glsl"

layout(binding = BIND_TILE_POOL) uniform texture2DArray tile_pool;
layout(binding = BIND_TILE_POOL_SRGB) uniform texture2DArray tile_pool_srgb;
layout(binding = BIND_TILE_SAMPLER) uniform sampler tile_sampler;

// A pixel's footprint, and the mips that filter it.
struct Footprint {
    vec2 axis;  // the major one, in the map's coordinates: of a length that gives probes on it the ellipse's variance
    uint count; // of probes in the finer mip
    uint mip;
    float coarser_weight; // of the mip after that
    bool is_nearest;
};

Footprint find_footprint(MaterialMap map, MapPoint at) {
    // It is an ellipse. The squares of its axes, in texels, are the eigenvalues of this matrix.
    vec2 size = vec2(map.width, map.height), dx = clamp(at.dx * size, -1e8, 1e8), dy = clamp(at.dy * size, -1e8, 1e8);
    vec2 diagonal = dx * dx + dy * dy;
    float skew = dx.x * dx.y + dy.x * dy.y, half_gap = (diagonal.x - diagonal.y) / 2;
    float radius = length(vec2(half_gap, skew)), major = (diagonal.x + diagonal.y) / 2 + radius, minor = major;
    if ((map.flags & MAP_ANISOTROPIC) != 0)
        minor = max(major - 2 * radius, major / (MAX_ANISOTROPY * MAX_ANISOTROPY));
    minor = max(minor, 1);

    Footprint footprint;
    footprint.is_nearest = (map.flags & (major > 1 ? MAP_NEAREST_MIN : MAP_NEAREST_MAG)) != 0;
    uint level = uint(log2(minor) * 128 + 0.5); // in 256ths
    level = min((map.flags & MAP_NEAREST_MIP) != 0 ? level + 128 & ~255u : level, map.last_mip << 8);
    footprint.mip = level >> 8;
    footprint.coarser_weight = float(level & 255) / 256;
    footprint.count = min(uint(max(major * inversesqrt(major * minor + 1e-9) + 0.95, 1)), MAX_ANISOTROPY);
    vec2 axis = half_gap > 0 ? vec2(radius + half_gap, skew) : vec2(skew, radius - half_gap);
    footprint.axis = footprint.count > 1 ? axis * inversesqrt(dot(axis, axis) / (major - minor)) / size : vec2(0);
    return footprint;
}

// Positions are whole 256ths of a texel, as in the hardware's filter, so that a sample is the same in any slot.
const int SUBTEXEL_BITS = 8, SUBTEXELS = 256;

// Consecutive probes that lie in one tile. Positions are from the centre of its first texel.
struct Run {
    uvec2 tile;
    ivec2 first, step;
    uint count;
};

// Takes as many of the next `count` probes as it can.
Run find_run(MaterialMap map, uint mip, vec2 uv, vec2 uv_step, uint count) {
    if ((map.flags & (MAP_MIRRORS_U | MAP_MIRRORS_V)) != 0) {
        bvec2 mirrors = notEqual(map.flags & uvec2(MAP_MIRRORS_U, MAP_MIRRORS_V), uvec2(0));
        vec2 folded = fract(uv / 2) * 2 - 1;
        uv = mix(uv, 1 - abs(folded), mirrors);
        uv_step = mix(uv_step, mix(uv_step, -uv_step, greaterThan(folded, vec2(0))), mirrors);
    }
    ivec2 repeats = -ivec2(notEqual(map.flags & uvec2(MAP_REPEATS_U, MAP_REPEATS_V), uvec2(0))); // as masks
    ivec2 size = ivec2(max(uvec2(map.width, map.height) >> mip, 1)) << SUBTEXEL_BITS;
    ivec2 reach = ivec2(greaterThan(size, ivec2(TILE_SIZE / 2 * SUBTEXELS))) * int((TILE_BORDER - 1) * SUBTEXELS);
    ivec2 last = size - SUBTEXELS + (reach + SUBTEXELS & repeats);

    uv = clamp(mix(uv, fract(uv), notEqual(repeats, ivec2(0))), 0, 1);
    ivec2 unclamped = ivec2(uv * vec2(size) + 0.5) - SUBTEXELS / 2;
    unclamped += unclamped >> 31 & size & repeats;
    ivec2 position = clamp(unclamped, ivec2(0), min(last, size - 1));

    // Only the sides after a tile have borders, so the tile is that of the probes' lowest corner.
    Run run;
    run.step = ivec2(roundEven(clamp(uv_step * vec2(size), -1e6, 1e6)));
    ivec2 span = run.step * int(count - 1);
    run.tile = uvec2(max(position + clamp(span, -reach, ivec2(0)), 0)) >> TILE_BITS + SUBTEXEL_BITS;
    ivec2 corner = ivec2(run.tile << TILE_BITS + SUBTEXEL_BITS);
    run.first = position - corner;
    last = min(last - corner, int(TILE_SIZE * SUBTEXELS) + reach);
    run.count = position == unclamped ? count : 1;
    if (any(greaterThan(uvec2(run.first + span), uvec2(last)))) {
        vec2 room = mix(vec2(run.first), vec2(last - run.first), greaterThan(run.step, ivec2(0)));
        vec2 steps = (room + 0.5) / max(vec2(abs(run.step)), 0.01);
        run.count = min(uint(min(steps.x, steps.y)) + 1, run.count);
    }
    return run;
}

void add_run(MaterialMap map, Run run, uvec3 corner, uint pool_sides, float weight, inout vec4 value) {
    vec2 pool_size = vec2(uvec2(pool_sides & 0xFFFF, pool_sides >> 16) << SUBTEXEL_BITS);
    vec2 scale = uintBitsToFloat(0x7F000000 - floatBitsToUint(pool_size)); // exactly 1 / pool_size
    vec3 at = vec3(vec2((ivec2(corner.xy) << SUBTEXEL_BITS) + SUBTEXELS / 2 + run.first) * scale, corner.z);
    vec3 step = vec3(vec2(run.step) * scale, 0);
    [[dont_unroll]] for (uint i = 0; i < run.count; i++, at += step) {
        if ((map.flags & MAP_SRGB) != 0)
            value += textureLod(sampler2DArray(tile_pool_srgb, tile_sampler), at, 0) * weight;
        else
            value += textureLod(sampler2DArray(tile_pool, tile_sampler), at, 0) * weight;
    }
}

// The only way to read a texture. It requests the tiles that it needs, and uses coarser ones until they come.
MapSample map_sample(MaterialMap map, MapPoint at) {
    if (!has_maps())
        return MapSample(vec4(0), false);
    uvec2 header = table_header();
    uint entries = header.x;
    vec4 value = vec4(0);
    Footprint footprint = find_footprint(map, at);
    uint mip = footprint.mip, count = footprint.count, left = count, mips_missing = 0;
    float weight = 1 - footprint.coarser_weight;
    bool has_texels = map.first_key != 0;
    [[dont_unroll]] while (left != 0 && has_texels) {
        // This spacing keeps the variance, so nothing jumps where the number of probes changes.
        vec2 step = footprint.axis * inversesqrt(max(float(count * count - 1), 1));
        vec2 uv = at.uv + step * (float(count + 1) / 2 - float(left));
        Run run = find_run(map, mip + mips_missing, uv, step, left);
        uint key = tile_key(map, mip + mips_missing, run.tile);
        TileSearch search = find_tile(key, entries);
        if (mips_missing == 0)
            write_feedback(search.index, key);
        if (search.is_resident) {
            run.first = footprint.is_nearest ? run.first + SUBTEXELS / 2 & -SUBTEXELS : run.first;
            // The factor keeps rounding from taking an opaque texel's alpha below a cutoff of 1.
            add_run(map, run, mip_corner(map, mip + mips_missing, search.place), header.y,
                    weight * (1 + 1e-6) / float(count), value);
            left -= run.count;
            mips_missing = 0;
        } else {
            write_feedback(entries + sampling_camera, 1);
            has_texels = mip + mips_missing++ < tail_mip(map);
        }
        if (left == 0 && footprint.coarser_weight > 0) {
            mip++;
            left = count = min(count, MAX_ANISOTROPY / 2); // its texels are twice as far apart
            weight = footprint.coarser_weight;
            footprint.coarser_weight = 0;
        }
    }
    return MapSample(min(value, 1), has_texels);
}
#else
MapSample map_sample(MaterialMap map, MapPoint at) {
    return MapSample(vec4(0), false);
}
#endif

#endif
