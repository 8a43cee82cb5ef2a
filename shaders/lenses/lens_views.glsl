// The lenses of this frame's views. A camera's axes are x right, y down and z forward.
#ifndef LENSES_LENS_VIEWS_GLSL
#define LENSES_LENS_VIEWS_GLSL

#include "render/lenses/layout.h"

layout(binding = BIND_LENS_VIEWS) uniform LensViews {
    LensView lens_views[MAX_LENS_VIEWS];
};

#define OPTICS(view) lens_views[view].optics

bool lens_is_wide(uint view) {
    return OPTICS(view).model >= LENS_FIRST_WIDE;
}

ivec2 lens_image_size(uint view) {
    return ivec2(OPTICS(view).width, OPTICS(view).height);
}

vec2 lens_focal(uint view) {
    return vec2(OPTICS(view).focal_x, OPTICS(view).focal_y);
}

vec2 lens_center(uint view) {
    return vec2(OPTICS(view).center_x, OPTICS(view).center_y);
}

// `precise`, so that every triangle meets the same ray.
vec3 camera_to_world(uint view, vec3 v) {
    precise vec3 world = fma(lens_views[view].right.xyz, v.xxx,
                             fma(lens_views[view].down.xyz, v.yyy, lens_views[view].forward.xyz * v.z));
    return world;
}

vec3 world_to_camera(uint view, vec3 v) {
    return v * mat3(lens_views[view].right.xyz, lens_views[view].down.xyz, lens_views[view].forward.xyz);
}

#endif
