// Intersects a lens's rays with a triangle, without cracks. As in Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection" (2013), each vertex is first projected along the ray, to the same point for every triangle that has it.
#ifndef LENSES_RAY_TRIANGLE_GLSL
#define LENSES_RAY_TRIANGLE_GLSL

#include "lenses/lens_views.glsl"

struct RayTriangle {
    mat3 corners; // relative to the eye, in the world
    vec3 normal;
    float winding; // as the eye sees it: 1 if clockwise, -1 if counter-clockwise, 0 if edge on
};

RayTriangle ray_triangle(vec3 a, vec3 b, vec3 c) {
    float scale = inversesqrt(max(dot(a, a) + dot(b, b), 1e-36)); // keeps products in range at any size
    vec3 normal = cross((b - a) * scale, (c - a) * scale);
    return RayTriangle(mat3(a, b, c), normal, sign(dot(normal, a)));
}

// Along two axes that are square to the ray (Duff and others, "Building an Orthonormal Basis, Revisited", 2017).
vec2 across_ray(vec3 ray, vec3 point) {
    float side = ray.z < 0 ? -1.0 : 1.0;
    precise float along = fma(fma(ray.x, point.x, ray.y * point.y), 1 / (1 + abs(ray.z)), side * point.z);
    precise vec2 across = fma(-ray.xy, vec2(along), point.xy);
    return vec2(across.x, side * across.y);
}

// It compares the two products, as a fused subtraction would round differently for the edge's other triangle. A ray
// that meets the edge exactly goes to one of the two.
bool is_inside_edge(vec2 from, vec2 to, float winding) {
    vec2 a = winding > 0 ? from : to, b = winding > 0 ? to : from;
    float first = a.x * b.y, second = a.y * b.x;
    return first > second || (first == second && (b.y > a.y || (b.y == a.y && b.x > a.x)));
}

// The depth for the visibility buffer, or 0 if the unit ray misses, or hits outside the camera's range.
float ray_depth(RayTriangle triangle, uint view, vec3 ray) {
    vec2 a = across_ray(ray, triangle.corners[0]), b = across_ray(ray, triangle.corners[1]),
         c = across_ray(ray, triangle.corners[2]);
    if (ray == vec3(0) || !is_inside_edge(a, b, triangle.winding) || !is_inside_edge(b, c, triangle.winding) ||
        !is_inside_edge(c, a, triangle.winding))
        return 0;
    // The plane is exact for large triangles, and the corners hold a sliver's in range.
    vec3 reach = ray * triangle.corners;
    float slope = max(dot(triangle.normal, ray) * triangle.winding, 1e-36);
    float distance = clamp(abs(dot(triangle.normal, triangle.corners[0])) / slope, min(reach.x, min(reach.y, reach.z)),
                           max(reach.x, max(reach.y, reach.z)));
    float clipped = lens_is_wide(view) ? distance : distance * dot(ray, lens_views[view].forward.xyz);
    float near = lens_views[view].near_distance;
    return clipped >= near && clipped < lens_views[view].far_distance ? min(near / distance, 1) : 0;
}

#endif
