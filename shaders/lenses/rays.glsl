// Reads the rays that find_rays.comp stored.
#ifndef LENSES_RAYS_GLSL
#define LENSES_RAYS_GLSL

#extension GL_EXT_samplerless_texture_functions : require

#include "lenses/lens_views.glsl"

layout(binding = BIND_LENS_RAYS) uniform texture2DArray lens_rays;

// A unit vector in the world; zero if the pixel has no ray or is outside the image.
vec3 lens_ray(uint view, ivec2 pixel) {
    ivec2 inside = clamp(pixel, ivec2(0), lens_image_size(view) - 1);
    vec3 ray = texelFetch(lens_rays, ivec3(inside, lens_views[view].layer), 0).xyz;
    return inside == pixel ? camera_to_world(view, ray) : vec3(0);
}

// How the ray changes from the pixel to its neighbour at `offset`.
vec3 lens_ray_step(uint view, ivec2 pixel, ivec2 offset) {
    vec3 here = lens_ray(view, pixel), next = lens_ray(view, pixel + offset);
    if (next != vec3(0))
        return next - here;
    vec3 previous = lens_ray(view, pixel - offset);
    return previous != vec3(0) ? here - previous : vec3(0);
}

#endif
