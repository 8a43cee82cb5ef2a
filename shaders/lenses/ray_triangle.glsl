// Intersects a lens's rays with a triangle, without cracks. As in Woop, Benthin and Wald, "Watertight Ray/Triangle
// Intersection" (2013), each vertex is first projected along the ray, to the same point for every triangle that has it.
#ifndef LENSES_RAY_TRIANGLE_GLSL
#define LENSES_RAY_TRIANGLE_GLSL

#include "lenses/lens_views.glsl"
#include "triangle_plane.glsl"

// An opaque triangle grows by its corners' rounding error, as a share of their distance. That closes T-junctions. A
// blended one must not overlap its neighbours.
const float OPAQUE_MARGIN = 2.5e-7, NO_MARGIN = 0;

struct RayTriangle {
    mat3 corners;  // relative to the eye, in the world
    vec3 margins;  // of each corner
    vec4 plane;    // its points p have dot(xyz, p) = w
    float winding; // as the eye sees it: 1 if clockwise, -1 if counter-clockwise, 0 if it shows nothing
};

// A needle that is thinner than the margin has no plane to trust, so it is left to its neighbours.
RayTriangle ray_triangle(mat3 corners, float margin) {
    const float NEEDLE_ASPECT = 256;
    vec3 distances = vec3(length(corners[0]), length(corners[1]), length(corners[2]));
    TrianglePlane plane = triangle_plane(corners);
    float offset = plane.height < min(margin / 2, plane.long_edge / NEEDLE_ASPECT) ? 0 : dot(plane.normal, plane.point);
    return RayTriangle(corners, distances * margin, vec4(plane.normal, offset), sign(offset));
}

// Along two axes that are square to the ray (Duff and others, "Building an Orthonormal Basis, Revisited", 2017).
vec2 across_ray(vec3 ray, vec3 point) {
    float side = ray.z < 0 ? -1.0 : 1.0;
    precise float along = fma(fma(ray.x, point.x, ray.y * point.y), 1 / (1 + abs(ray.z)), side * point.z);
    precise vec2 across = fma(-ray.xy, vec2(along), point.xy);
    return vec2(across.x, side * across.y);
}

// It compares the two products, as a fused subtraction would round differently for the edge's other triangle. A ray
// that meets the edge exactly goes to one of the two. The ends have their margins in z.
bool is_inside_edge(vec3 from, vec3 to, float winding) {
    vec3 a = winding > 0 ? from : to, b = winding > 0 ? to : from;
    float margin = a.z * (abs(b.x) + abs(b.y)) + b.z * (abs(a.x) + abs(a.y));
    float first = a.x * b.y, second = a.y * b.x;
    return first > second - margin || (first == second && (b.y > a.y || (b.y == a.y && b.x > a.x)));
}

bool ray_is_inside(RayTriangle triangle, vec3 ray) {
    vec3 a = vec3(across_ray(ray, triangle.corners[0]), triangle.margins.x),
         b = vec3(across_ray(ray, triangle.corners[1]), triangle.margins.y),
         c = vec3(across_ray(ray, triangle.corners[2]), triangle.margins.z);
    vec2 gap = max(min(a.xy, min(b.xy, c.xy)), -max(a.xy, max(b.xy, c.xy))); // margins would lengthen a sharp corner
    return max(gap.x, gap.y) <= max(a.z, max(b.z, c.z)) && is_inside_edge(a, b, triangle.winding) &&
           is_inside_edge(b, c, triangle.winding) && is_inside_edge(c, a, triangle.winding);
}

// The depth for the visibility buffer, or 0 if the unit ray misses, or hits outside the camera's range.
float ray_depth(RayTriangle triangle, uint view, vec3 ray) {
    if (ray == vec3(0) || !ray_is_inside(triangle, ray))
        return 0;
    // The plane is exact for large triangles, and the corners hold a sliver's in range.
    vec3 reach = ray * triangle.corners;
    float slope = max(dot(triangle.plane.xyz, ray) * triangle.winding, 1e-36);
    float distance =
        clamp(abs(triangle.plane.w) / slope, min(reach.x, min(reach.y, reach.z)), max(reach.x, max(reach.y, reach.z)));
    float clipped = lens_is_wide(view) ? distance : distance * dot(ray, lens_views[view].forward.xyz);
    float near = lens_views[view].near_distance;
    return clipped >= near && clipped < lens_views[view].far_distance ? min(near / distance, 1) : 0;
}

#endif
