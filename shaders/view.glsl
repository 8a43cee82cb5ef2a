// The views of this frame.
#ifndef VIEW_GLSL
#define VIEW_GLSL

#include "render/core/layout.h"
#include "variant.glsl"

layout(binding = BIND_VIEWS) uniform Views {
    View uniform_views[MAX_UNIFORM_VIEWS];
};

// A uniform buffer is faster, and a storage buffer holds more. Shaders that serve both tiers, or share a pipeline with
// one that does, use only the uniform buffer.
#if defined(FULL_TIER) && !defined(UNIFORM_VIEWS)
layout(binding = BIND_MANY_VIEWS) restrict readonly buffer ManyViews {
    View many_views[];
};
#define VIEW(view, field) ((VARIANT & VARIANT_MANY_VIEWS) != 0 ? many_views[view].field : uniform_views[view].field)
#else
#define VIEW(view, field) uniform_views[view].field
#endif

// Relative to the eye. One unit of `direction` is one unit of view distance: along the view axis or, with a lens, along
// the ray itself.
struct Ray {
    vec3 start, direction;
};

#ifdef LENS
#include "lenses/rays.glsl"

// `position` is a pixel's centre. The direction is zero if that pixel has no ray.
Ray view_ray(uint view, vec2 position) {
    return Ray(vec3(0), lens_ray(view, ivec2(position)));
}

mat2x3 view_ray_steps(uint view, vec2 position) {
    return mat2x3(lens_ray_step(view, ivec2(position), ivec2(1, 0)), lens_ray_step(view, ivec2(position), ivec2(0, 1)));
}

float view_distance_to(uint view, vec3 point) {
    return length(point);
}
#else
// `position` is in pixels from the top left corner.
Ray view_ray(uint view, vec2 position) {
    vec3 varying_part = VIEW(view, ray).xyz + position.x * VIEW(view, ray_dx).xyz + position.y * VIEW(view, ray_dy).xyz;
    return VIEW(view, is_orthographic) != 0 ? Ray(varying_part, VIEW(view, forward).xyz) : Ray(vec3(0), varying_part);
}

// How the ray's direction, or an orthographic ray's start, changes from one pixel to the next in x and in y.
mat2x3 view_ray_steps(uint view, vec2 position) {
    return mat2x3(VIEW(view, ray_dx).xyz, VIEW(view, ray_dy).xyz);
}

// `point` is relative to the eye.
float view_distance_to(uint view, vec3 point) {
    return dot(point, VIEW(view, forward).xyz);
}
#endif

// Along a pixel's ray. `point` is relative to the eye.
float view_distance_to_plane(uint view, vec2 position, vec3 point, vec3 normal) {
    Ray ray = view_ray(view, position);
    return dot(normal, point - ray.start) / dot(normal, ray.direction);
}

// A lower bound on how far a point is outside the cone of a lens's rays, from its distances along and from the axis.
float distance_from_cone(uint view, float along, float across) {
    return across * VIEW(view, cone_cosine) - along * VIEW(view, cone_sine);
}

float view_distance(uint view, float depth) {
    float scale = VIEW(view, depth_scale), offset = VIEW(view, depth_offset);
    return VIEW(view, is_orthographic) != 0 ? (offset - depth) / scale : scale / (depth + offset);
}

uvec2 view_size(uint view) {
    return uvec2(VIEW(view, width), VIEW(view, height));
}

vec2 view_half_size(uint view) {
    return vec2(VIEW(view, half_width), VIEW(view, half_height));
}

uint view_pixel_index(uint view, uvec2 pixel) {
    return VIEW(view, first_pixel) + pixel.y * VIEW(view, pitch) + pixel.x;
}

#endif
