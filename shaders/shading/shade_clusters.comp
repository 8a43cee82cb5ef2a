#version 460
// Shades each pixel of the visibility buffer once.

#include "shading/cluster_surface.glsl"
#include "shading/lighting.glsl"
#include "shading/show.glsl"
#include "variant.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

#define SHOW (VARIANT & SHOW_MASK)

layout(push_constant) uniform Push {
    uint view, bin;
};
layout(binding = BIND_OUTPUT, rgba16f) uniform restrict writeonly image2D scene_color;

vec3 false_color(Hit hit) {
    uint id = CLUSTER_HEADER(hit.cluster).id, cluster = scramble(scramble(hit.instance) + id);
    if (SHOW == SHOW_LOD)
        return color_of_level(id >> CLUSTER_LEVEL_SHIFT);
    return color_of_id(SHOW == SHOW_TRIANGLES ? cluster + hit.triangle : cluster);
}

vec3 shade(uvec2 pixel) {
    if (SHOW == SHOW_OVERDRAW)
        return color_of_count(read_overdraw(view, pixel));
    vec2 position = vec2(pixel) + 0.5;
    vec3 to_eye = -normalize(view_ray(view, position).direction);
    Hit hit = read_hit(view, pixel);
    if (hit.depth == 0)
        return background(-to_eye);
    Surface surface = cluster_surface(hit, view, position);
    return SHOW == SHOW_SHADED ? light_surface(surface, to_eye) : shown_color(SHOW, surface, to_eye, false_color(hit));
}

void main() {
    uvec2 pixel = gl_GlobalInvocationID.xy;
    if (all(lessThan(pixel, view_size(view))) && pixel_is_in_bin(pixel, bin))
        imageStore(scene_color, ivec2(pixel), vec4(min(shade(pixel), HALF_MAX), 1));
}
