// Which pixels a triangle may cover through a lens, where its edges are curves. A small triangle is projected. Any
// other is tested against the bounds of the rays, which needs no care for poles, seams or what lies behind the eye.
#ifndef LENSES_FOOTPRINT_GLSL
#define LENSES_FOOTPRINT_GLSL

#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_samplerless_texture_functions : require

#include "lenses/models.glsl"
#include "view.glsl"

layout(binding = BIND_LENS_BOUNDS) uniform texture2DArray lens_bounds;

struct LensVertex {
    vec3 direction; // a unit vector in the camera's axes
    vec2 position;  // from lens_project
};

// From `low` to `high`, inclusive. It is empty if `low` is greater on either axis.
struct PixelRect {
    ivec2 low, high;
};

// `point` is relative to the eye, in the world.
vec3 lens_direction(uint view, vec3 point) {
    return world_to_camera(view, point) * inversesqrt(max(dot(point, point), 1e-36));
}

LensVertex lens_vertex(uint view, vec3 point) {
    vec3 direction = lens_direction(view, point);
    return LensVertex(direction, lens_project(view, direction));
}

// About the angle that the triangle spans.
float longest_chord(mat3 directions) {
    vec3 ab = directions[1] - directions[0], bc = directions[2] - directions[1], ca = directions[0] - directions[2];
    return sqrt(max(dot(ab, ab), max(dot(bc, bc), dot(ca, ca))));
}

// True only if none of the lens's rays can hit the triangle.
bool is_outside_lens(uint view, mat3 directions) {
    return distance_from_cone(view, directions[0].z, length(directions[0].xy)) > longest_chord(directions) + 1e-5;
}

// ---- By projection ----

// False if the triangle is too large to trust its projection, or reaches past the lens's edge. Each edge is close to
// the quadratic Bézier curve through its ends and its midpoint, which lies within its control points.
bool project_footprint(uint view, LensVertex a, LensVertex b, LensVertex c, out PixelRect rect) {
    const float MAX_ANGLE = 0.25, STRAIGHT_ANGLE = 1.0 / 128, MARGIN_PX = 1.0 / 16, MARGIN_PER_PX = 1.0 / 32;
    mat3 directions = mat3(a.direction, b.direction, c.direction);
    mat3x2 positions = mat3x2(a.position, b.position, c.position);
    vec2 low = min(a.position, min(b.position, c.position)), high = max(a.position, max(b.position, c.position));
    vec2 size_px = max(high - low, longest_chord(directions) * lens_focal(view));
    float longest_px = max(size_px.x, size_px.y);
    rect = PixelRect(ivec2(0), ivec2(-1));
    if (low.x == BEYOND_LENS.x || !all(lessThan(size_px, MAX_ANGLE * lens_focal(view))))
        return false;
    if (any(greaterThan(size_px, max(STRAIGHT_ANGLE * lens_focal(view), 1)))) { // else the margin covers the bend
        [[dont_unroll]] for (uint edge = 0; edge < 3; edge++) {
            vec2 control = 2 * lens_project(view, directions[0] + directions[1]) - (positions[0] + positions[1]) / 2;
            low = min(low, control);
            high = max(high, control);
            directions = mat3(directions[1], directions[2], directions[0]);
            positions = mat3x2(positions[1], positions[2], positions[0]);
        }
    }
    float margin = MARGIN_PX + MARGIN_PER_PX * longest_px;
    vec2 size = vec2(lens_image_size(view));
    rect = PixelRect(ivec2(ceil(clamp(low - margin - 0.5, vec2(0), size))),
                     ivec2(floor(clamp(high + margin - 0.5, vec2(-1), size - 1))));
    return true;
}

// The same from the corners, relative to the eye. It also gives their directions.
bool project_triangle(uint view, mat3 corners, out mat3 directions, out PixelRect rect) {
    // Not a loop: lavapipe crashes when the lens's buffer is first read inside one, in a group without work.
    LensVertex a = lens_vertex(view, corners[0]), b = lens_vertex(view, corners[1]), c = lens_vertex(view, corners[2]);
    directions = mat3(a.direction, b.direction, c.direction);
    return project_footprint(view, a, b, c, rect);
}

// ---- By the bounds of the rays ----

// The rays that hit a triangle: those inside three planes through the eye, whose tips are also in a sphere.
struct RayWedge {
    mat3 normals;
    vec3 normal_lengths;
    vec4 sphere;
};

// `winding` is RayTriangle's.
RayWedge ray_wedge(mat3 directions, float winding) {
    const float MAX_CONVEX_CHORD = 1.3; // a wider cap may not hold all that lies between its points
    vec3 a = directions[0], b = directions[1], c = directions[2];
    mat3 normals = mat3(cross(a, b - a), cross(b, c - b), cross(c, a - c)) * winding;
    vec3 center = (a + b + c) / max(length(a + b + c), 1e-18);
    float radius = max(distance(a, center), max(distance(b, center), distance(c, center)));
    bool is_convex = radius < MAX_CONVEX_CHORD && dot(center, center) > 0.5;
    return RayWedge(normals, vec3(length(normals[0]), length(normals[1]), length(normals[2])),
                    vec4(center, is_convex ? radius : 4));
}

ivec2 lens_block_counts(uint view) {
    return (lens_image_size(view) + int(LENS_BLOCK) - 1) / int(LENS_BLOCK);
}

bool wedge_touches_tile(RayWedge wedge, uint view, ivec2 tile) {
    const float ROUNDING = 2e-6;
    vec4 rays = texelFetch(lens_bounds, ivec3(tile, lens_views[view].layer), 0);
    return rays.w >= 0 && distance(rays.xyz, wedge.sphere.xyz) <= rays.w + wedge.sphere.w + ROUNDING &&
           all(greaterThanEqual(rays.xyz * wedge.normals + rays.w * wedge.normal_lengths, vec3(-ROUNDING)));
}

bool wedge_touches_block(RayWedge wedge, uint view, ivec2 block) {
    return wedge_touches_tile(wedge, view, block + ivec2(0, lens_block_counts(view).y * int(LENS_TILE)));
}

#endif
