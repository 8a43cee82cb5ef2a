// Projection through a lens; scene/distortion.h explains the terms.
#ifndef LENSES_MODELS_GLSL
#define LENSES_MODELS_GLSL

#include "lenses/lens_views.glsl"
#include "lenses/trigonometry.glsl"

// What an ideal point is multiplied by. `squared` is its squared radius.
float radial_factor(uint view, float squared) {
    uint model = OPTICS(view).model;
    vec4 k = OPTICS(view).radial, d = OPTICS(view).divisor;
    if (model == LENS_DIVISION)
        return 2 / (1 + sqrt(max(1 - 4 * k.x * squared, 0)));
    if (model == LENS_FOV || model == LENS_EUCM) {
        float radius = sqrt(max(squared, 1e-20));
        vec2 turn = unit_circle(model == LENS_FOV ? k.x / 2 : radius);
        if (model == LENS_FOV)
            return angle_of(turn.x, 2 * radius * turn.y) / (k.x * radius);
        return turn.y / radius / (k.x * sqrt(k.y * turn.y * turn.y + turn.x * turn.x) + (1 - k.x) * turn.x);
    }
    float tail = k.w + squared * (OPTICS(view).radial_4 + squared * OPTICS(view).radial_5);
    return (1 + squared * (k.x + squared * (k.y + squared * (k.z + squared * tail)))) /
           (1 + squared * (d.x + squared * (d.y + squared * d.z)));
}

// From an ideal point to the image, in focal lengths from the principal point.
vec2 distort(uint view, vec2 ideal) {
    vec2 radial = ideal * radial_factor(view, dot(ideal, ideal));
    vec2 p = OPTICS(view).model == LENS_RAD_TAN_THIN_PRISM_FISHEYE ? radial : ideal;
    vec2 tangential = vec2(OPTICS(view).tangential_1, OPTICS(view).tangential_0);
    float squared = dot(p, p);
    return radial + 2 * dot(tangential, p) * p +
           squared * (tangential + OPTICS(view).prism.xz + squared * OPTICS(view).prism.yw);
}

const vec2 BEYOND_LENS = vec2(-1e30);

// A direction's position in pixels from the image's top left corner, or BEYOND_LENS.
vec2 lens_project(uint view, vec3 direction) {
    if (OPTICS(view).model == LENS_EQUIRECTANGULAR) {
        vec2 angles = vec2(angle_of(direction.z, direction.x), angle_of(length(direction.xz), direction.y));
        vec2 position = angles * lens_focal(view) + lens_center(view);
        float width = OPTICS(view).width;
        return vec2(position.x - width * floor(position.x / width), position.y);
    }
    float across = max(length(direction.xy), 1e-18);
    float radius = lens_is_wide(view) ? angle_of(direction.z, across) : across / max(direction.z, 1e-30);
    if (!(radius <= OPTICS(view).max_radius))
        return BEYOND_LENS;
    return distort(view, direction.xy * (radius / across)) * lens_focal(view) + lens_center(view);
}

#endif
