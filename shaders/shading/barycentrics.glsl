// Perspective-correct barycentrics and their analytic screen-space derivatives. They come from intersecting the pixel's
// ray with the triangle, by the triple products of Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle
// Intersection" (1997). Nothing is projected, so triangles that cross the near plane need no special care.
#ifndef SHADING_BARYCENTRICS_GLSL
#define SHADING_BARYCENTRICS_GLSL

#include "view.glsl"

// The weights of corners 1 and 2 are xy / z of a vector that is linear in the pixel position.
struct WeightPlanes {
    vec3 value, dx, dy;
};

// The weights of the three corners, and how they change from one pixel to the next.
struct Weights {
    vec3 value, dx, dy;
};

// `corner` is corner 0 relative to the eye; the edges lead from it to the others.
WeightPlanes weight_planes(uint view, vec2 position, vec3 corner, vec3 edge_1, vec3 edge_2) {
    Ray ray = view_ray(view, position);
    vec3 to_start = ray.start - corner;
    mat2x3 steps = view_ray_steps(view, position);
    mat3 per_direction = mat3(cross(edge_2, to_start), cross(to_start, edge_1), cross(edge_2, edge_1));
    mat3 per_step = per_direction;
    if (VIEW(view, is_orthographic) != 0)
        per_step = mat3(cross(ray.direction, edge_2), cross(edge_1, ray.direction), vec3(0));
    return WeightPlanes(ray.direction * per_direction, steps[0] * per_step, steps[1] * per_step);
}

// `offset` is in pixels from the position that the planes were made at.
Weights weights_at(WeightPlanes planes, vec2 offset) {
    vec3 here = planes.value + offset.x * planes.dx + offset.y * planes.dy;
    float inverse = here.z != 0 ? 1 / here.z : 0;
    vec2 value = here.xy * inverse;
    vec2 dx = (planes.dx.xy - value * planes.dx.z) * inverse, dy = (planes.dy.xy - value * planes.dy.z) * inverse;
    // Clamps to the triangle: after snapping, a sliver can cover a pixel whose ray misses it by many times its width.
    vec3 inside = max(vec3(1 - value.x - value.y, value), 0);
    return Weights(inside / (inside.x + inside.y + inside.z), vec3(-dx.x - dx.y, dx), vec3(-dy.x - dy.y, dy));
}

#endif
