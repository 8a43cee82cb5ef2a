// Samples the baked colours that a coarse triangle has in place of its base colour map; asset/layout.h gives the
// format.
#ifndef SHADING_BAKED_COLORS_GLSL
#define SHADING_BAKED_COLORS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "clusters/attributes.glsl"
#include "shading/barycentrics.glsl"

struct BakedTriangle {
    uint palette, grid; // its header; a grid of 0 if it is not baked
    uint samples;       // the first word of its cluster's samples
};

const BakedTriangle NOT_BAKED = BakedTriangle(0, 0, 0);

bool is_baked(BakedTriangle t) {
    return t.grid != 0;
}

uint baked_rows(BakedTriangle t) {
    return low_bits(t.grid >> BAKED_ROWS_SHIFT, BAKED_ROWS_BITS);
}

uint baked_aspect(BakedTriangle t) {
    return low_bits(t.grid >> BAKED_ASPECT_SHIFT, BAKED_ASPECT_BITS);
}

// One row without width, as a flake of foliage has.
bool is_flake(BakedTriangle t) {
    return t.grid >> BAKED_ROWS_SHIFT == 1;
}

// A flake keeps the UVs of one of its leaves, which serve an instance that cannot use baked colours.
BakedTriangle cluster_baked_triangle(ClusterData data, VertexLayout at, uint triangle, Instance instance) {
    if (!cluster_has(data, CLUSTER_HAS_BAKED_COLORS))
        return NOT_BAKED;
    uint headers = data.attributes + words_for(data.vertex_count * at.stride);
    uint header = headers + BAKED_HEADER_WORDS * triangle;
    BakedTriangle t = BakedTriangle(pool[header], pool[header + 1], headers + BAKED_HEADER_WORDS * data.triangle_count);
    bool uses_uvs = is_flake(t) && (instance.mesh & INSTANCE_UNBAKED) != 0;
    t.grid = baked_rows(t) != 0 && !uses_uvs ? t.grid : 0;
    return t;
}

// The linear colour of the sample in the low bits. `steps` are those of luma and chroma.
vec3 baked_sample(uint bits, vec3 mean, vec2 steps) {
    const uint SIZE = 1u << BAKED_CHANNEL_BITS;
    uvec3 codes = uvec3(bits, bits >> BAKED_CHANNEL_BITS, bits >> 2 * BAKED_CHANNEL_BITS) % SIZE;
    vec3 d = (vec3(codes) - float(SIZE / 2)) * steps.xyy;
    vec3 root = clamp(mean + vec3(d.x + d.y - d.z, d.x + d.z, d.x - d.y - d.z), 0, 1);
    return root * root;
}

// The first of two neighbours among evenly spaced samples, and the share of the second.
struct Pair {
    uint first;
    float share;
};

// `place` runs from 0 to 1 over all their cells. Even a NaN gives a sample that exists.
Pair find_pair(float place, uint count) {
    place = clamp(place * float(count) - 0.5, 0, float(count - 1));
    uint first = min(uint(place), count - 1);
    return Pair(first, place - float(first));
}

// Interpolates along one row. x runs from 0 to 1 along the base edge, and the apex is above x = `apex`.
vec3 baked_row_color(BakedTriangle t, uint row, float x, float apex, vec3 mean, vec2 steps) {
    uint rows = baked_rows(t);
    uvec2 r = uvec2(row, row + 1);
    uvec2 span =
        baked_aspect(t) * r * (2 * rows - r) + (1u << BAKED_ASPECT_FRACTION_BITS - 1) >> BAKED_ASPECT_FRACTION_BITS;
    uint count = max(span.y - span.x, 1);
    float y = (float(row) + 0.5) / float(rows);
    Pair columns = find_pair((x - apex * y) / (1 - y), count);
    uint first = low_bits(t.grid, BAKED_FIRST_BITS) + span.x + columns.first;
    uint bits = pool_bits(t.samples, first * BAKED_SAMPLE_BITS);
    return mix(baked_sample(bits, mean, steps), baked_sample(bits >> BAKED_SAMPLE_BITS, mean, steps), columns.share);
}

// The linear colour, filtered over a pixel. `shape` is from triangle_from_eye.
//
// Level of detail keeps the samples about a pixel apart, so one bilinear tap is enough from the front. A slanted pixel
// takes up to four, on a rotated grid. One that is too long even for those fades to the triangle's mean.
vec3 baked_color(BakedTriangle t, mat3 shape, Weights weights) {
    vec3 mean = unpackUnorm4x8(t.palette).rgb;
    if (is_flake(t))
        return mean * mean;
    uint edge = t.grid >> BAKED_EDGE_SHIFT;
    vec3 to_end = vec3(edge == 2, edge == 0, edge == 1), to_apex = to_end.zxy, to_start = to_end.yzx;
    mat2x3 edges = mat2x3(shape[1], shape[2]);
    vec3 base = edges * (to_end - to_start).yz, side = edges * (to_apex - to_start).yz;
    float apex = clamp(dot(side, base) / max(dot(base, base), 1e-36), 0, 1);
    mat2x3 to_grid = mat2x3(to_end + apex * to_apex, to_apex);
    vec2 center = weights.value * to_grid, dx = weights.dx * to_grid, dy = weights.dy * to_grid;

    uint last_row = baked_rows(t) - 1;
    vec2 size = float(last_row + 1) * vec2(float(baked_aspect(t)) * 2 / float(1u << BAKED_ASPECT_FRACTION_BITS), 1);
    vec2 lengths_squared =
        vec2(dot(dx * size, dx * size), dot(dy * size, dy * size)); // of the pixel's sides, in samples
    vec2 spread = sqrt(max(1 - 1.5 / max(lengths_squared, 1), 0));  // what a bilinear tap does not cover
    uint tap_count = max(spread.x, spread.y) > 0 ? 4 : 1;

    vec3 sum = vec3(0);
    uvec2 codes = uvec2(low_bits(t.palette >> BAKED_STEPS_SHIFT, BAKED_STEP_BITS),
                        t.palette >> BAKED_STEPS_SHIFT + BAKED_STEP_BITS);
    vec2 steps = exp2(vec2(codes) / 2) * BAKED_FINEST_STEP, offset = vec2(0.375, 0.125);
    [[dont_unroll]] for (uint tap = 0; tap < tap_count; tap++) {
        vec2 at = center + mat2(dx, dy) * (offset * spread);
        Pair rows = find_pair(at.y, last_row + 1);
        sum += mix(baked_row_color(t, rows.first, at.x, apex, mean, steps),
                   baked_row_color(t, min(rows.first + 1, last_row), at.x, apex, mean, steps), rows.share);
        offset = vec2(-offset.y, offset.x);
    }
    float fade = clamp(sqrt(max(lengths_squared.x, lengths_squared.y)) / 8 - 1, 0, 1);
    return mix(sum / float(tap_count), mean * mean, fade);
}

#endif
