// The depth channel's values. Rasterizers snap vertices to 1/256 pixel, which shows in depths where they change fast:
// by percents near a horizon. There the depth comes from the triangle's plane instead.
#ifndef OUTPUTS_DEPTH_GLSL
#define OUTPUTS_DEPTH_GLSL

#include "outputs/channel.glsl"
#include "visibility.glsl"

bool has_steep_depth(uint view, uvec2 pixel, float depth) {
#ifdef LENS // nothing is snapped
    return false;
#else
    const float MAX_CHANGE_PER_PX = 1.0 / 8;
    uvec2 beside = min(uvec2(abs(ivec2(pixel) - 1)), view_size(view) - 1);
    vec2 others = vec2(scene_depth(view, uvec2(beside.x, pixel.y)), scene_depth(view, uvec2(pixel.x, beside.y)));
    float offset = VIEW(view, depth_offset), whole = VIEW(view, is_orthographic) != 0 ? offset - depth : offset + depth;
    return any(greaterThan(abs(others - depth), vec2(whole * MAX_CHANGE_PER_PX)));
#endif
}

float corrected_distance(float rasterized, float on_plane) {
    const float MAX_CORRECTION = 0.25; // more means that the triangle is edge on
    return abs(on_plane - rasterized) < MAX_CORRECTION * rasterized ? on_plane : rasterized;
}

// Converts a view distance to what the frame's depths measure.
uvec3 depth_words(uint view, uvec2 pixel, float distance) {
#ifdef LENS
    if (constants.depth_along == DEPTH_AXIS || (constants.depth_along == DEPTH_AUTO && !lens_is_wide(view)))
        distance *= dot(lens_ray(view, ivec2(pixel)), VIEW(view, forward).xyz);
#else
    if (constants.depth_along == DEPTH_RAY)
        distance *= length(view_ray(view, vec2(pixel) + 0.5).direction);
#endif
    return uvec3(floatBitsToUint(distance));
}

#endif
