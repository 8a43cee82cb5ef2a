#version 460
// Inverts a lens at each pixel's centre, and stores the unit ray in the camera's axes, or zero if it has none.
// Bisection on the radial part picks the solution nearest the axis, and Newton's method on the whole model refines it.

#extension GL_EXT_control_flow_attributes : require

#include "lenses/models.glsl"

layout(local_size_x = SCREEN_GROUP_X, local_size_y = SCREEN_GROUP_Y) in;

layout(binding = BIND_OUTPUT, rgba32f) uniform restrict writeonly image2DArray rays;

const uint BISECTIONS = 10, MAX_NEWTON_STEPS = 16;
const float EXACT_PX = 1.0 / 4096, MAX_MISS_PX = 1.0 / 32;

// Bisects the tangent of half the angle, which is bounded also where the plane's radius is not.
vec2 radial_guess(uint view, vec2 target) {
    float goal = length(target), limit = OPTICS(view).max_radius, radius = 0;
    float low = 0, high = lens_is_wide(view) ? limit : limit / (1 + sqrt(1 + limit * limit));
    [[dont_unroll]] for (uint i = 0; i < BISECTIONS; i++) {
        float middle = (low + high) / 2;
        radius = lens_is_wide(view) ? middle : 2 * middle / (1 - middle * middle);
        if (radius * radial_factor(view, radius * radius) < goal)
            low = middle;
        else
            high = middle;
    }
    return target * (radius / max(goal, 1e-20));
}

// The Jacobian comes from differences, taken towards the axis, where the model holds.
vec2 newton_step(uint view, vec2 ideal, vec2 here, vec2 miss) {
    vec2 nudge = mix(vec2(1), vec2(-1), greaterThan(ideal, vec2(0))) * max(length(ideal), 1e-3) / 2048;
    vec2 dx = distort(view, ideal + vec2(nudge.x, 0)) - here, dy = distort(view, ideal + vec2(0, nudge.y)) - here;
    vec2 next = ideal + nudge * vec2(miss.x * dy.y - miss.y * dy.x, dx.x * miss.y - dx.y * miss.x) /
                            (dx.x * dy.y - dx.y * dy.x);
    return next * min(OPTICS(view).max_radius * 0.999999 / max(length(next), 1e-20), 1);
}

bool undistort(uint view, vec2 target, out vec2 best) {
    vec2 ideal = radial_guess(view, target);
    float best_px = 1e30;
    best = ideal;
    [[dont_unroll]] for (uint i = 0; i < MAX_NEWTON_STEPS; i++) {
        vec2 here = distort(view, ideal);
        float miss_px = length((target - here) * lens_focal(view));
        bool is_rounding = miss_px > best_px / 2 && best_px < MAX_MISS_PX / 8;
        if (miss_px < best_px) {
            best_px = miss_px;
            best = ideal;
        }
        if (best_px < EXACT_PX || is_rounding)
            break;
        ideal = newton_step(view, ideal, here, target - here);
    }
    return best_px < MAX_MISS_PX;
}

vec3 pixel_ray(uint view, vec2 position) {
    vec2 target = (position - lens_center(view)) / lens_focal(view), ideal;
    if (OPTICS(view).model == LENS_EQUIRECTANGULAR) {
        vec2 longitude = unit_circle(target.x - 2 * HALF_TURN * round(target.x / (2 * HALF_TURN)));
        vec2 latitude = unit_circle(target.y);
        return abs(target.y) <= HALF_TURN / 2 ? vec3(latitude.x * longitude.y, latitude.y, latitude.x * longitude.x)
                                              : vec3(0);
    }
    if (!undistort(view, target, ideal))
        return vec3(0);
    if (!lens_is_wide(view))
        return normalize(vec3(ideal, 1));
    float angle = max(length(ideal), 1e-18);
    vec2 turn = unit_circle(angle);
    return vec3(ideal * (turn.y / angle), turn.x);
}

void main() {
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    uint view = lens_views[texel.z].layer_owner;
    if (all(lessThan(texel.xy, lens_image_size(view))))
        imageStore(rays, texel, vec4(pixel_ray(view, vec2(texel.xy) + 0.5), 0));
}
